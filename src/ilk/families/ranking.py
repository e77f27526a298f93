"""A survey under one set of weights."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ilk.arrays import Array
from ilk.errors import NotFoundError
from ilk.families.figures import FIGURES, REMEDIES
from ilk.families.naming import id_numbers
from ilk.families.priority import contributions
from ilk.families.results import Gap, Overview
from ilk.families.scope import facts_of_origins
from ilk.families.survey import Survey, survey_alone, survey_of
from ilk.store.lookup import row_of

# Priorities crowd together at the top of a long list. Past these, only rounding errors differ.
DIGITS = 6


@dataclass(frozen=True)
class Ranking:
    survey: Survey
    weights: dict[str, float]

    @cached_property
    def contributions(self) -> Array:
        """A row for each family, with a column for each of the survey's `family_figures`."""
        survey = self.survey
        weights = np.array([self.weights[name] for name in survey.family_figures])
        return np.round(contributions(survey.family_percentiles, weights, survey.coverage), DIGITS)

    @cached_property
    def priorities(self) -> Array:
        totals: Array = np.minimum(np.nansum(self.contributions, axis=1), 1)
        return np.round(totals, DIGITS)

    @cached_property
    def order(self) -> Array:
        """The families, most worth merging first."""
        ties = self.survey.order_of_ties
        return ties[np.argsort(-self.priorities[ties], kind="stable")]

    @cached_property
    def ranks(self) -> Array:
        """From 1, and 0 for a unit that has no copy."""
        ranks = np.empty(len(self.order), np.int64)
        ranks[self.order] = np.arange(1, len(ranks) + 1)
        return ranks * (self.survey.copies.sizes > 1)

    def member_priorities(self, places: Array) -> Array:
        copies, weights = self.survey.copies, np.array([self.weights[name] for name in FIGURES])
        parts = contributions(self.survey.standing.percentiles[copies.rows[places]], weights)
        priorities: Array = np.nansum(parts, axis=1) * copies.counted[places]
        return priorities

    def overview(self) -> Overview:
        survey, snapshot, scope = self.survey, self.survey.snapshot, self.survey.scope
        lacking = {name: int(np.isnan(survey.member_figures[name]).sum()) for name in FIGURES}
        numbers, languages = snapshot.labels("language")
        present = np.flatnonzero(np.bincount(numbers[scope.grouped.rows(snapshot)])).tolist()
        return Overview(
            families=len(survey.surplus),
            members=len(survey.scores),
            copies=int(survey.surplus.sum()),
            lines_saved=int(survey.family_figures["lines_saved"].sum()),
            threshold=scope.threshold,
            unit=scope.unit,
            weights=self.weights,
            missing={name: Gap(count, REMEDIES[name]) for name, count in lacking.items() if count},
            projects=sorted(set(facts_of_origins(snapshot, "project")) - {""}),
            wiki_languages=sorted(set(facts_of_origins(snapshot, "language")) - {""}),
            languages=[languages[number] for number in present if languages[number]],
        )

    def find(self, id: str) -> tuple[Ranking, int]:
        """The family with an id, a rank or a member, even if the filters hide it."""
        snapshot, scope = self.survey.snapshot, self.survey.scope
        if id.isdecimal() and len(id) < 12 and 1 <= int(id) <= len(self.order):
            return self, int(self.order[int(id) - 1])
        unit = self._unit_named(id)
        for ranking in (self, Ranking(survey_of(snapshot, scope.grouped), self.weights)):
            if len(found := _families_with(ranking.survey, id, unit)):
                return ranking, int(found[0])
        if unit is None:
            raise NotFoundError(
                f"there is no family or item of code {id!r}. Give a rank or an id from "
                "`ilk families`, an item's ORIGIN:KEY, or a function's ORIGIN:KEY:LINE."
            )
        return Ranking(survey_alone(snapshot, scope, unit), self.weights), 0

    def _unit_named(self, id: str) -> int | None:
        """A file; the innermost function around a line; or else a file's first copied function."""
        snapshot, groups = self.survey.snapshot, self.survey.copies.groups
        row, (file, _, line) = row_of(snapshot, id), id.rpartition(":")
        if row is not None:
            units = np.flatnonzero(groups.units.rows == row)
            return int(units[np.argmax(groups.family[units] >= 0)]) if len(units) else None
        if not line.isdecimal() or len(line) > 9 or (row := row_of(snapshot, file)) is None:
            return None
        first, last = groups.units.first_lines, groups.units.last_lines
        around = (first == 0) | ((first <= int(line)) & (int(line) <= last))
        units = np.flatnonzero((groups.units.rows == row) & around)
        return int(units[-1]) if len(units) else None


def _families_with(survey: Survey, id: str, unit: int | None) -> Array:
    if unit is not None:
        families: Array = survey.copies.family[survey.copies.units == unit]
        return families
    is_id = len(id) == 12 and not id.strip("0123456789abcdef")
    return np.flatnonzero(id_numbers(survey) == int(id, 16)) if is_id else np.zeros(0, np.int64)
