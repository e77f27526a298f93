"""Finding items by their words."""
