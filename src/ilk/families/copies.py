"""The members of all families as flat arrays, so that every step on them is vectorised."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ilk.arrays import Array, Ragged, offsets_of
from ilk.families.grouping import Groups

# Odd and large, so that one 64-bit sum stands for a family and a label, and one sort does.
_SPREAD = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Copies:
    """One entry a member, family after family. Families are numbered from 0, without gaps.

    `units` are numbers in `groups`, `keys` are hashes, and `marks` are bits.
    """

    groups: Groups
    units: Array
    origins: Array
    keys: Array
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

    @cached_property
    def namesakes(self) -> Array:
        """For each member, how many unmarked members of its family have its key."""
        keys = self.pairs_with(self.keys)
        counts: Array = np.bincount(keys, self.counted)[keys]
        return counts

    def take(self, places: Array) -> Copies:
        """Some members, by mask or by place. Each family's must stay together."""
        columns = (self.units, self.origins, self.keys, self.marks)
        return Copies(self.groups, *(column[places] for column in columns))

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
        return np.extract(np.diff(self.family[places], prepend=-1), places)

    def pairs_with(self, labels: Array) -> Array:
        """A number for each distinct pair of a family and a label."""
        order = np.argsort(labels.astype(np.uint64) + self.family.astype(np.uint64) * _SPREAD)
        labels, family = labels[order], self.family[order]
        numbers = np.zeros(len(order), np.int64)
        numbers[order[1:]] = np.cumsum((labels[1:] != labels[:-1]) | (family[1:] != family[:-1]))
        return numbers

    def origins_of(self, owners: Array, among: Array | slice = slice(None)) -> Ragged:
        """For each family or version in `owners`, the origins of its members `among`, sorted."""
        width = int(self.origins.max(initial=0)) + 1
        pairs = np.sort(owners[among] * width + self.origins[among])
        holders, origins = np.divmod(pairs[np.diff(pairs, prepend=-1) != 0], width)
        counts = np.bincount(holders, minlength=int(owners.max(initial=-1)) + 1)
        return Ragged(origins, offsets_of(counts))
