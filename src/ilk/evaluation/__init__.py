"""Judging rankings."""
