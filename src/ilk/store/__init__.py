"""Immutable segments behind one manifest: reading, building and committing them."""
