"""Verbs that find APIs, and what explains them."""

from pathlib import Path
from typing import Unpack

from ilk.apis.results import ApiHit, Trained
from ilk.store.filters import FilterArguments, Filters
from ilk.verbs.base import Base, StrPath, check_count


class Apis(Base):
    def api(self, question: str, n: int = 10, **filters: Unpack[FilterArguments]) -> list[ApiHit]:
        """The best `n` (API, item) pairs (0 for all) for a question, or for an API's name.

        The first call after a commit links mentions to APIs, which takes a while.
        """
        from ilk.apis.guide import guide_of
        from ilk.apis.hits import Presenter
        from ilk.apis.matching import Match
        from ilk.apis.ranking import Pairs, rank_pairs

        check_count(n)
        snapshot, only = self.snapshot(), Filters.of(**filters)
        match = Match(guide_of(snapshot), question)
        numbers, scores = rank_pairs(snapshot, match, only)
        return Presenter(snapshot, match).hits(Pairs(numbers[: n or None], scores[: n or None]))

    def train_api(self, labels: StrPath) -> Trained:
        """Retrain the model that tells explanations from mentions, and keep it in the index.

        `labels` is a table with the columns `id` (an item's id or key), `api` and `relevant`.
        """
        from ilk.apis.training import train

        self._writable_path()
        return train(self.snapshot(), Path(labels).expanduser())
