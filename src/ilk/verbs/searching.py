"""Verbs that find items by their words and their meaning."""

import logging
from pathlib import Path
from typing import Literal, Unpack

from ilk.errors import UsageError
from ilk.evaluation.results import Evaluation, Training
from ilk.items import Hit
from ilk.meaning.results import Concept, Embedded, RelatedTerm
from ilk.search.results import Page
from ilk.store.filters import FilterArguments, Filters, select
from ilk.verbs.base import Base, StrPath, check_count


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
        """The hits of `search` after the first `offset`, with a total, facets and correction."""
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

    def embed(self, model: str = "", *, workers: int = 0, cluster: str = "") -> Embedded:
        """Give transformer vectors to the items that lack them, for `search` and `similar`.

        `model` is a hub name or a folder; by default the index's own, else all-MiniLM-L6-v2.
        A run that is stopped keeps its work. Another model replaces all the vectors.
        """
        from ilk.meaning.embedding import embed

        check_count(workers, "workers")
        return embed(self._writable_path(), model, workers, cluster)

    def eval(
        self,
        judgements: StrPath | None = None,
        *,
        ranker: str = "current",
        against: str = "",
        k: int = 10,
        **filters: Unpack[FilterArguments],
    ) -> Evaluation:
        """Measure a ranker on a table of judgements, or else on the links of the index's dumps.

        A ranker is "current", "shipped", "no-vectors", "bm25" or a file. `against` names a second
        one to compare it with.
        """
        from ilk.evaluation.evaluating import evaluate
        from ilk.evaluation.judgements import judged_queries

        if k < 1:
            raise UsageError(f"k is {k}. Give 1 or more.")
        selected = select(snapshot := self.snapshot(), Filters.of(**filters))
        queries = judged_queries(snapshot, Path(judgements) if judgements else None, selected)
        return evaluate(snapshot, queries, selected, [ranker, *filter(None, [against])], k)

    def train_ranker(
        self,
        judgements: StrPath | None = None,
        *,
        method: Literal["pairwise", "ols"] = "pairwise",
        **filters: Unpack[FilterArguments],
    ) -> Training:
        """Fit the ranker to a table of judgements, or else to the links of the index's dumps.

        The old ranker stays unless cross-validation shows a gain.
        """
        from ilk.evaluation.training import train_ranker

        if method not in ("pairwise", "ols"):
            raise UsageError(f"there is no method {method!r}. Choose pairwise or ols.")
        self._writable_path()
        selected = select(snapshot := self.snapshot(), Filters.of(**filters))
        return train_ranker(snapshot, Path(judgements) if judgements else None, selected, method)
