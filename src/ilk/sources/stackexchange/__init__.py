"""Stack Exchange dumps: each question with its answers and comments is one item."""

from ilk.sources.stackexchange.dump import post_links, recognise

__all__ = ["post_links", "recognise"]
