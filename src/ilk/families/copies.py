"""The members of all families as flat arrays, so that every step on them is vectorised."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ilk.arrays import Array, Ragged, offsets_of
from ilk.families.grouping import Groups


@dataclass(frozen=True)
class Copies:
    """One entry a member, family after family. Families are numbered from 0, without gaps.

    `units` are numbers in `groups`, and `marks` the bits of the module of that name.
    """

    groups: Groups
    units: Array
    origins: Array
    marks: Array

    @cached_property
    def rows(self) -> Array:
        rows: Array = self.groups.units.rows[self.units]
        return rows

    @cached_property
    def versions(self) -> Array:
        """Equal within one version of one family, and numbered without gaps."""
        return self.pairs_with(self.groups.units.versions[self.units])

    @cached_property
    def family(self) -> Array:
        group = self.groups.family[self.units]
        return np.cumsum(np.diff(group, prepend=group[:1]) != 0)

    @cached_property
    def sizes(self) -> Array:
        return np.bincount(self.family)

    @cached_property
    def offsets(self) -> Array:
        return offsets_of(self.sizes)

    @cached_property
    def counted(self) -> Array:
        unmarked: Array = self.marks == 0
        return unmarked

    def take(self, places: Array) -> "Copies":
        """Some members, by mask or by place. Each family's must stay together."""
        return Copies(self.groups, self.units[places], self.origins[places], self.marks[places])

    def total(self, values: Array) -> Array:
        return np.bincount(self.family, values, len(self.sizes))

    def mean(self, values: Array) -> Array:
        """Each family's mean over the members that count and whose value is known, or NaN."""
        known = self.counted & ~np.isnan(values)
        counts = self.total(known)
        means: Array = self.total(np.where(known, values, 0)) / np.where(counts, counts, np.nan)
        return means

    def highest(self, values: Array) -> Array:
        """Each family's greatest value that is not NaN, if it has one."""
        highest: Array = np.fmax.reduceat(values, self.offsets[:-1])
        return highest

    def best(self, merit: Array, among: Array | bool = True) -> Array:
        """A mask of the members `among` that none of their family outdoes."""
        merit = np.where(among, merit, -np.inf)
        best: Array = merit == self.highest(merit)[self.family]
        return best

    def first_of(self, among: Array) -> Array:
        """Each family's first place in a mask that has one for each."""
        places = np.flatnonzero(among)
        return places[np.diff(self.family[places], prepend=-1) != 0]

    def pairs_with(self, labels: Array) -> Array:
        """A number for each distinct pair of a family and a label."""
        _, numbers = np.unique(labels, return_inverse=True)
        pairs = self.family * len(labels) + numbers
        return np.unique(pairs, return_inverse=True)[1]

    def origins_of(self, owners: Array, among: Array | slice = slice(None)) -> Ragged:
        """For each family or version in `owners`, the origins of its members `among`, sorted."""
        width = int(self.origins.max(initial=0)) + 1
        pairs = np.sort(owners[among] * width + self.origins[among])
        holders, origins = np.divmod(pairs[np.diff(pairs, prepend=-1) != 0], width)
        counts = np.bincount(holders, minlength=int(owners.max(initial=-1)) + 1)
        return Ragged(origins, offsets_of(counts))
