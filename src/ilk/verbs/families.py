"""Verbs that say what has been copied, and what to merge first."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import numpy as np

from ilk.arrays import Array
from ilk.families.results import Family, Overview, ScopeArguments
from ilk.verbs.base import Base, StrPath, check_count

if TYPE_CHECKING:
    from ilk.families.ranking import Ranking


class Families(Base):
    def families(
        self,
        n: int = 0,
        *,
        offset: int = 0,
        members: int = 0,
        diffs: Collection[int] = (),
        words: bool = False,
        baseline: StrPath | None = None,
        weights: Mapping[str, float] | None = None,
        **scope: Unpack[ScopeArguments],
    ) -> list[Family]:
        """Group copies of the same code, most worth merging first: `n` of them, or all.

        `threshold` is the least similarity that joins, and `unit` is "file" or "function".
        The filters, with `data` ("include", "exclude" or "only"), `project` and `wiki_language`,
        choose the members; `holding` keeps the families that have a member in some origin.
        `usage` is a table of figures, and `deep` reads all git history and imports.
        `members` limits the members and versions that each family lists, and the versions whose
        numbers are in `diffs` come with their difference from the reference.
        With `words`, the first hundred families get telling words where they share a name.
        With a `baseline`, only families with `new` members are given, each with all its members.
        """
        for name, count in (("n", n), ("offset", offset), ("members", members)):
            check_count(count, name)
        ranking = self._ranking(weights, scope)
        page = slice(offset, offset + n if n else None)
        if baseline is None:
            numbers = ranking.order[page]
            found = _described(ranking, numbers, members)
        else:
            from ilk.families.baseline import Baseline

            accepted = Baseline(Path(baseline), ranking.survey.scope.unit)
            found = accepted.with_new_copies(_described(ranking, ranking.order))[page]
            numbers = ranking.order[[family.rank - 1 for family in found]]
        return _detailed(ranking, numbers, found, diffs, words)

    def family(
        self,
        id: str,
        *,
        members: int = 0,
        diffs: Collection[int] = (),
        weights: Mapping[str, float] | None = None,
        **scope: Unpack[ScopeArguments],
    ) -> Family:
        """Give one family by its id or rank, or by a member: ORIGIN:KEY, or ORIGIN:KEY:LINE.

        An item with no copy comes as a family of one, with rank 0 and its nearest families.
        """
        check_count(members, "members")
        ranking, number = self._ranking(weights, scope).find(id)
        numbers = np.array([number])
        return _detailed(ranking, numbers, _described(ranking, numbers, members), diffs, True)[0]

    def families_overview(
        self, *, weights: Mapping[str, float] | None = None, **scope: Unpack[ScopeArguments]
    ) -> Overview:
        """Give the totals of `families`, the figures that are missing, and the filters' values."""
        return self._ranking(weights, scope).overview()

    def write_baseline(self, path: StrPath, **scope: Unpack[ScopeArguments]) -> int:
        """Accept today's copies in a file for `families(baseline=...)`, and say how many."""
        from ilk.families.baseline import baseline_text

        found = self.families(**scope)
        Path(path).write_text(baseline_text(found), encoding="utf-8", newline="\n")
        return sum(family.copies for family in found)

    def _ranking(self, weights: Mapping[str, float] | None, scope: ScopeArguments) -> "Ranking":
        from ilk.families.priority import checked_weights
        from ilk.families.ranking import Ranking
        from ilk.families.scope import Scope
        from ilk.families.survey import survey_of

        checked, wanted = checked_weights(weights), Scope.of(**scope)
        return Ranking(survey_of(self.snapshot(), wanted), checked)


def _described(ranking: "Ranking", numbers: Array, members: int = 0) -> list[Family]:
    from ilk.families.describing import describe

    return describe(ranking, numbers, members) if len(numbers) else []


def _detailed(
    ranking: "Ranking", numbers: Array, found: list[Family], diffs: Collection[int], words: bool
) -> list[Family]:
    from ilk.families.differences import add_diffs
    from ilk.families.naming import add_words

    if diffs:
        add_diffs(ranking.survey, numbers, found, diffs)
    if words and found:
        add_words(ranking.survey, numbers, found)
    return found
