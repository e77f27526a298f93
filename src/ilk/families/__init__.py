"""Copies of code: finding them, grouping them, and saying what to merge first."""
