"""All that is known of the families before any weight is applied."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial

import numpy as np

from ilk.arrays import Array, Ragged
from ilk.families.copies import Copies
from ilk.families.figures import FIGURES, SHARED_FIGURES
from ilk.families.grouping import Groups, group_copies
from ilk.families.marks import mark_forks, mark_nested, row_marks
from ilk.families.priority import percentiles
from ilk.families.references import choose_references
from ilk.families.scope import Scope
from ilk.families.standing import Standing
from ilk.families.versions import Versions
from ilk.store.snapshot import Snapshot
from ilk.store.workers import Workers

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
    def surplus(self) -> Array:
        """By family: how many members a merge would remove."""
        surplus: Array = np.maximum(self.copies.total(self.copies.counted) - 1, 0)
        return surplus.astype(np.int64)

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
    def family_percentiles(self) -> Array:
        """Among the families that have something to merge; a column for each figure."""
        copies, figures = self.copies, dict(self.family_figures)
        for name in SHARED_FIGURES:
            # A member whose share is unknown is taken to be like the others of its family.
            typical = self.copies.mean(self.standing.comparable[name][copies.rows])
            figures[name] = typical * copies.total(copies.counted)
        return np.column_stack([percentiles(known, self.surplus > 0) for known in figures.values()])

    @cached_property
    def coverage(self) -> Array:
        """In the same shape: the share of the members that count whose figure is known."""
        whole = np.ones(len(self.copies.sizes))
        known = {n: self.copies.mean(~np.isnan(v)) for n, v in self.member_figures.items()}
        return np.column_stack([np.nan_to_num(known.get(n, whole)) for n in self.family_figures])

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
        return self.copies.first_of(self.copies.best(self.copies.namesakes))

    @cached_property
    def nearest(self) -> tuple[Array, Array]:
        return self.copies.groups.nearest(self.copies.units[self.copies.offsets[:-1]])

    def text(self, place: int) -> tuple[str, int]:
        """A member's text, and the number of its first line."""
        units, unit = self.copies.groups.units, self.copies.units[place]
        text = self.snapshot.text(self.copies.rows[place])
        first, last = int(units.first_lines[unit]), int(units.last_lines[unit])
        return ("\n".join(text.split("\n")[first - 1 : last]), first) if first else (text, 1)

    def _lines_saved(self) -> Array:
        """The lines that each further copy has in common with the reference."""
        copies = self.copies
        references = copies.offsets[:-1]
        ours, theirs = self.lines, self.lines[references][copies.family]
        # A score is the common part over the union.
        common = (ours + theirs) * self.scores / (1 + self.scores)
        common = np.minimum(common, np.minimum(ours, theirs))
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


def _kept[T](snapshot: Snapshot, compute: Callable[[Snapshot, Scope], T], scope: Scope) -> T:
    recent = snapshot.memo(compute, lambda: lru_cache(SURVEYS_KEPT)(partial(compute, snapshot)))
    return recent(scope)


def _survey(snapshot: Snapshot, scope: Scope) -> Survey:
    allowed, held = scope.rows(snapshot), scope.holds(snapshot)
    groups = _kept(snapshot, _group, scope.grouped)
    units = groups.members.values
    copies = _copies(snapshot, groups, units[allowed[groups.units.rows[units]]])
    wanted = (copies.sizes > 1) & (copies.total(held[copies.rows]) > 0)
    copies = mark_nested(mark_forks(snapshot, copies.take(wanted[copies.family]), scope.deep))
    return _arranged(snapshot, scope, copies)


def _group(snapshot: Snapshot, scope: Scope) -> Groups:
    with Workers(scope.workers, scope.cluster) as pool:
        map = pool.map if scope.workers or scope.cluster else None
        return group_copies(snapshot, scope.rows(snapshot), scope.threshold, scope.unit, map)


def _copies(snapshot: Snapshot, groups: Groups, units: Array) -> Copies:
    rows = groups.units.rows[units]
    columns = (snapshot.labels("origin").numbers, snapshot.column("key_hash"), row_marks(snapshot))
    return Copies(groups, units, *(column[rows] for column in columns))


def _arranged(snapshot: Snapshot, scope: Scope, copies: Copies) -> Survey:
    everything = Scope.of(kind=scope.filters.kinds, deep=scope.deep)
    standing = _kept(snapshot, Standing.of, replace(everything, usage=scope.usage))
    references = copies.units[choose_references(snapshot, copies, standing.figures)][copies.family]
    examples = np.zeros(copies.versions.max(initial=-1) + 1, np.int64)
    examples[copies.versions] = np.arange(len(references))
    of_versions = copies.groups.scores(copies.units[examples], references[examples])
    scores = of_versions.astype(np.float64)[copies.versions]
    order = np.lexsort((~copies.counted, -scores, copies.units != references, copies.family))
    return Survey(snapshot, scope, copies.take(order), scores[order], standing)
