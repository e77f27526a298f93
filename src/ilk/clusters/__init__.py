"""Grouping items by any of many features and algorithms, and drawing the result."""
