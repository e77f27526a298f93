"""Text to words, terms, sketches and syntax trees. Nothing here knows of an index."""
