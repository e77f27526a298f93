"""All that is known of the families before any weight is applied."""

from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from pathlib import Path

import numpy as np

from ilk.arrays import Array
from ilk.families.copies import Copies
from ilk.families.figures import FIGURES, SHARED_FIGURES, Figures, gather_figures
from ilk.families.grouping import Groups, group_copies
from ilk.families.history import read_history
from ilk.families.marks import BITS, row_marks
from ilk.families.priority import percentiles, shares
from ilk.families.references import choose_references
from ilk.families.scope import Scope
from ilk.store.filters import Filters, select
from ilk.store.snapshot import Snapshot

# A server keeps the last few that were asked for. One of 300,000 modules takes about 60 MB.
SURVEYS_KEPT = 6


@dataclass(frozen=True)
class Survey:
    """In `copies`, each family has its reference first, then the rest by falling `scores`."""

    snapshot: Snapshot
    scope: Scope
    copies: Copies
    scores: Array
    figures: Figures

    @cached_property
    def lines(self) -> Array:
        copies, units = self.copies, self.copies.groups.units
        first, last = units.first_lines[copies.units], units.last_lines[copies.units]
        lines = np.where(first > 0, last - first + 1, self.snapshot.column("lines")[copies.rows])
        return lines.astype(np.int64)

    @cached_property
    def can_merge(self) -> Array:
        """By family: whether two of its members count."""
        return self.copies.total(self.copies.counted) > 1

    @cached_property
    def member_figures(self) -> dict[str, Array]:
        """A function has its file's figures, and its part of the file's length."""
        rows = self.copies.rows
        figures = {name: self.figures.values[name][rows] for name in FIGURES}
        part = self.lines / np.maximum(self.snapshot.column("lines")[rows], 1)
        return figures | {"length": np.round(figures["length"] * part)}

    @cached_property
    def member_percentiles(self) -> dict[str, Array]:
        """Among all unmarked items, in a family or not."""
        among, rows = self._unmarked_rows, self.copies.rows
        places = {name: percentiles(self._comparable[name], among)[rows] for name in FIGURES}
        return {name: np.where(self.copies.counted, places[name], np.nan) for name in FIGURES}

    @cached_property
    def family_figures(self) -> dict[str, Array]:
        """What is known of the members that count: sums of uses and edits, means of the rest."""
        copies = self.copies
        return {
            "origins": copies.origins_holding(copies.family, copies.counted).astype(np.float64),
            "lines_saved": self._lines_saved(),
            **{name: self._combined(name, self.member_figures[name]) for name in FIGURES},
        }

    @cached_property
    def family_percentiles(self) -> dict[str, Array]:
        copies, figures = self.copies, dict(self.family_figures)
        for name in SHARED_FIGURES:
            # A member whose share is unknown is taken to be like the others of its family.
            typical = self._mean(self._comparable[name][copies.rows])
            figures[name] = typical * copies.total(copies.counted)
        return {name: percentiles(values, self.can_merge) for name, values in figures.items()}

    def _lines_saved(self) -> Array:
        """The lines that each further copy has in common with the reference."""
        copies = self.copies
        references = copies.offsets[:-1]
        common = np.minimum(self.lines, self.lines[references][copies.family]) * self.scores
        common[references] = 0
        return np.round(copies.total(common * copies.counted))

    def _combined(self, name: str, values: Array) -> Array:
        counted = np.where(self.copies.counted, values, np.nan)
        if name == "language_links":  # the copies' links are links to each other
            return self.copies.highest(counted)
        known = self.copies.total(~np.isnan(counted))
        return np.round(self._mean(values) * (known if name in SHARED_FIGURES else 1), 4)

    def _mean(self, values: Array) -> Array:
        known = self.copies.counted & ~np.isnan(values)
        counts = self.copies.total(known)
        sums = self.copies.total(np.where(known, values, 0))
        means: Array = sums / np.where(counts > 0, counts, np.nan)
        return means

    @cached_property
    def _unmarked_rows(self) -> Array:
        unmarked: Array = _grouped_rows(self.snapshot, self.scope) & (row_marks(self.snapshot) == 0)
        return unmarked

    @cached_property
    def _comparable(self) -> dict[str, Array]:
        origins, values = self.snapshot.labels("origin").numbers, self.figures.values
        shared = {name: shares(values[name], origins, self._unmarked_rows) for name in SHARED_FIGURES}
        return values | shared


def survey_of(snapshot: Snapshot, scope: Scope) -> Survey:
    kept = snapshot.memo("surveys", lambda: lru_cache(SURVEYS_KEPT)(partial(_survey, snapshot)))
    # A user's table can change at any time.
    return _survey(snapshot, scope) if scope.usage else kept(scope)


def _survey(snapshot: Snapshot, scope: Scope) -> Survey:
    """Group everything and filter afterwards, so that no filter changes what belongs together."""
    groups = group_copies(snapshot, _grouped_rows(snapshot, scope), scope.threshold, scope.unit)
    copies = _mark_forks(snapshot, scope, _copies_in_scope(snapshot, scope, groups))
    figures = gather_figures(snapshot, Path(scope.usage) if scope.usage else None, deep=scope.deep)
    references = copies.units[choose_references(copies, figures)][copies.family]
    scores = groups.scores(copies.units, references).astype(np.float64)
    order = np.lexsort((~copies.counted, -scores, copies.units != references, copies.family))
    return Survey(snapshot, scope, copies.take(order), scores[order], figures)


def _grouped_rows(snapshot: Snapshot, scope: Scope) -> Array:
    return select(snapshot, Filters(kinds=scope.filters.kinds))


def _copies_in_scope(snapshot: Snapshot, scope: Scope, groups: Groups) -> Copies:
    units = np.flatnonzero((groups.family >= 0) & scope.rows(snapshot)[groups.units.rows])
    units = units[np.argsort(groups.family[units], kind="stable")]
    rows = groups.units.rows[units]
    origins = snapshot.labels("origin").numbers[rows]
    copies = Copies(groups, units, origins, row_marks(snapshot)[rows])
    wanted = (copies.sizes > 1) & (copies.total(scope.holds(snapshot)[rows]) > 0)
    return copies.take(wanted[copies.family])


def _mark_forks(snapshot: Snapshot, scope: Scope, copies: Copies) -> Copies:
    """A fork's file is marked where the family also has the file of a senior fork."""
    history = read_history(snapshot, deep=scope.deep)
    if history is None:
        return copies
    lineage = copies.pairs_with(history.lineage[copies.rows])
    seniority = history.seniority[copies.rows]
    most_senior = np.full(len(lineage), seniority.max(initial=0))
    np.minimum.at(most_senior, lineage, seniority)
    forks = (seniority > most_senior[lineage]) * BITS["fork"]
    return Copies(copies.groups, copies.units, copies.origins, copies.marks | forks)
