"""The first stage of search, which `similar` uses too."""
