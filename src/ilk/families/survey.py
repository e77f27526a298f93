"""All that is known of the families before any weight is applied."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from typing import TypeVar

import numpy as np

from ilk.arrays import Array, Ragged
from ilk.families.copies import Copies
from ilk.families.figures import FIGURES, SHARED_FIGURES
from ilk.families.grouping import Groups, group_copies
from ilk.families.history import read_history
from ilk.families.marks import BITS, row_marks
from ilk.families.priority import percentiles
from ilk.families.references import choose_references
from ilk.families.scope import Scope
from ilk.families.standing import Standing
from ilk.families.versions import Versions
from ilk.store.snapshot import Snapshot
from ilk.store.workers import Workers

T = TypeVar("T")

# A server keeps the last few that were asked for. One of 300,000 modules takes about 60 MB.
SURVEYS_KEPT = 6


@dataclass(frozen=True)
class Survey:
    """In `copies`, each family has its reference first, then the rest by falling `scores`."""

    snapshot: Snapshot
    scope: Scope
    copies: Copies
    scores: Array
    standing: Standing

    @cached_property
    def lines(self) -> Array:
        copies, units = self.copies, self.copies.groups.units
        first, last = units.first_lines[copies.units], units.last_lines[copies.units]
        lines = np.where(first > 0, last - first + 1, self.snapshot.column("lines")[copies.rows])
        return lines.astype(np.int64)

    @cached_property
    def member_figures(self) -> dict[str, Array]:
        """A function has its file's figures, and its part of the file's length."""
        rows = self.copies.rows
        figures = {name: self.standing.figures.values[name][rows] for name in FIGURES}
        part = self.lines / np.maximum(self.snapshot.column("lines")[rows], 1)
        return figures | {"length": np.round(figures["length"] * part)}

    @cached_property
    def member_percentiles(self) -> dict[str, Array]:
        rows, counted = self.copies.rows, self.copies.counted
        places = self.standing.percentiles
        return {name: np.where(counted, places[name][rows], np.nan) for name in FIGURES}

    @cached_property
    def surplus(self) -> Array:
        """By family: how many members a merge would remove."""
        return np.maximum(self.copies.total(self.copies.counted) - 1, 0).astype(np.int64)

    @cached_property
    def family_figures(self) -> dict[str, Array]:
        """What is known of the members that count: sums of uses and edits, means of the rest."""
        copies = self.copies
        return {
            "origins": copies.origins_of(copies.family, copies.counted).lengths.astype(np.float64),
            "lines_saved": self._lines_saved(),
            **{name: self._combined(name, self.member_figures[name]) for name in FIGURES},
        }

    @cached_property
    def family_percentiles(self) -> dict[str, Array]:
        copies, figures = self.copies, dict(self.family_figures)
        for name in SHARED_FIGURES:
            # A member whose share is unknown is taken to be like the others of its family.
            typical = self.copies.mean(self.standing.comparable[name][copies.rows])
            figures[name] = typical * copies.total(copies.counted)
        return {name: percentiles(values, self.surplus > 0) for name, values in figures.items()}

    @cached_property
    def family_bounds(self) -> dict[str, Array]:
        """Whether a figure is only a lower bound: some member's is, or a sum lacks a member."""
        copies, bounds = self.copies, {}
        for name in FIGURES:
            partial = self.standing.figures.at_least[name][copies.rows]
            if name in SHARED_FIGURES:
                partial = partial | np.isnan(self.member_figures[name])
            known = ~np.isnan(self.family_figures[name])
            bounds[name] = known & (copies.total(partial & copies.counted) > 0)
        return bounds

    @cached_property
    def order_of_ties(self) -> Array:
        """Of equal priorities, the greater saving goes first, then the size, then the id."""
        references = self.copies.units[self.copies.offsets[:-1]]
        return np.lexsort((references, -self.copies.sizes, -self.family_figures["lines_saved"]))

    @cached_property
    def versions(self) -> Versions:
        return Versions.of(self.copies)

    @cached_property
    def origins(self) -> Ragged:
        return self.copies.origins_of(self.copies.family)

    @cached_property
    def namesakes(self) -> Array:
        """By family: the first member with the key that most of its unmarked members have."""
        copies = self.copies
        keys = copies.pairs_with(self.snapshot.column("key_hash")[copies.rows])
        return copies.first_of(copies.best(np.bincount(keys, copies.counted)[keys]))

    @cached_property
    def nearest(self) -> tuple[Array, Array]:
        return self.copies.groups.nearest(self.copies.units[self.copies.offsets[:-1]])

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
        return np.round(self.copies.mean(values) * (known if name in SHARED_FIGURES else 1), 4)


def survey_of(snapshot: Snapshot, scope: Scope) -> Survey:
    return _kept(snapshot, _survey, scope)


def survey_alone(snapshot: Snapshot, scope: Scope, unit: int) -> Survey:
    """A unit that has no copy, as a family of one."""
    groups = _kept(snapshot, _group, scope.grouped)
    return _arranged(snapshot, scope, _copies(snapshot, groups, np.array([unit])))


def _kept(snapshot: Snapshot, compute: Callable[[Snapshot, Scope], T], scope: Scope) -> T:
    recent = snapshot.memo(compute, lambda: lru_cache(SURVEYS_KEPT)(partial(compute, snapshot)))
    return recent(scope)


def _survey(snapshot: Snapshot, scope: Scope) -> Survey:
    allowed, held = scope.rows(snapshot), scope.holds(snapshot)
    groups = _kept(snapshot, _group, scope.grouped)
    units = groups.members.values
    copies = _copies(snapshot, groups, units[allowed[groups.units.rows[units]]])
    wanted = (copies.sizes > 1) & (copies.total(held[copies.rows]) > 0)
    return _arranged(
        snapshot, scope, _mark_forks(snapshot, scope, copies.take(wanted[copies.family]))
    )


def _group(snapshot: Snapshot, scope: Scope) -> Groups:
    with Workers(scope.workers, scope.cluster) as pool:
        map = pool.map if scope.workers or scope.cluster else None
        return group_copies(snapshot, scope.rows(snapshot), scope.threshold, scope.unit, map)


def _copies(snapshot: Snapshot, groups: Groups, units: Array) -> Copies:
    rows = groups.units.rows[units]
    return Copies(groups, units, snapshot.labels("origin").numbers[rows], row_marks(snapshot)[rows])


def _arranged(snapshot: Snapshot, scope: Scope, copies: Copies) -> Survey:
    everything = Scope.of(kind=scope.filters.kinds, deep=scope.deep)
    standing = _kept(snapshot, Standing.of, replace(everything, usage=scope.usage))
    references = copies.units[choose_references(copies, standing.figures)][copies.family]
    scores = copies.groups.scores(copies.units, references).astype(np.float64)
    order = np.lexsort((~copies.counted, -scores, copies.units != references, copies.family))
    return Survey(snapshot, scope, copies.take(order), scores[order], standing)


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
