"""The views of the page. Each asks the index and fills a template."""
