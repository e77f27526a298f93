"""`ilk serve`: the page and REST, both thin over `ilk.Index`."""
