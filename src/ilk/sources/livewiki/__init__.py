"""Wikis that are read through MediaWiki's action API."""
