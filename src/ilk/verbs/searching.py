"""Verbs that find items by their words and their meaning."""

import logging
from typing import Unpack

from ilk.items import Hit
from ilk.meaning.results import Concept, RelatedTerm
from ilk.search.results import Page
from ilk.store.filters import FilterArguments, Filters
from ilk.verbs.base import Base, check_count


class Searching(Base):
    def search(
        self,
        query: str,
        n: int = 10,
        *,
        explain: bool = False,
        correct: bool = True,
        **filters: Unpack[FilterArguments],
    ) -> list[Hit]:
        """The best `n` items (0 for all) for words, "quoted phrases" and -exclusions.

        A word that matches nothing is corrected, unless `correct` is false, and the `ilk` logger
        is told. With `explain`, each hit has each feature's share of its score.
        """
        from ilk.search.searching import search

        check_count(n)
        only = Filters.of(**filters)
        page = search(self.snapshot(), query, only, n, explain=explain, correct=correct)
        if page.corrected:
            logging.getLogger("ilk").info("corrected the query to: %s", page.corrected)
        return page.hits

    def search_page(
        self,
        query: str,
        n: int = 10,
        *,
        offset: int = 0,
        explain: bool = False,
        correct: bool = True,
        **filters: Unpack[FilterArguments],
    ) -> Page:
        """The hits of `search` after the first `offset`, with a total, facets and any correction."""
        from ilk.search.searching import search

        check_count(n)
        check_count(offset, "offset")
        snapshot, only = self.snapshot(), Filters.of(**filters)
        return search(
            snapshot, query, only, n, offset, explain=explain, correct=correct, counted=True
        )

    def concepts(self, term: str = "", n: int = 10) -> list[Concept] | list[RelatedTerm]:
        """The index's `n` strongest concepts (0 for all), or the terms most related to `term`."""
        from ilk.meaning.concepts import named_concepts, related_terms

        check_count(n)
        snapshot = self.snapshot()
        return related_terms(snapshot, term, n) if term.strip() else named_concepts(snapshot, n)
