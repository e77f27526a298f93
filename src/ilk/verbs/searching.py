"""Verbs that find items by their words."""

from typing import Unpack

from ilk.items import Hit
from ilk.store.filters import FilterArguments, Filters
from ilk.verbs.base import Base, check_count


class Searching(Base):
    def search(self, query: str, n: int = 10, **filters: Unpack[FilterArguments]) -> list[Hit]:
        """The best `n` items (0 for all) for words, "quoted phrases" and -exclusions."""
        from ilk.search.searching import search

        check_count(n)
        return search(self.snapshot(), query, Filters.of(**filters), n)
