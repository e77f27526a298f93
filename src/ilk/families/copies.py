"""The members of all families as flat arrays, so that every step on them is vectorised."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ilk.arrays import Array, offsets_of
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

    def highest(self, values: Array) -> Array:
        """Each family's greatest value that is not NaN, if it has one."""
        highest: Array = np.fmax.reduceat(values, self.offsets[:-1])
        return highest

    def pairs_with(self, labels: Array) -> Array:
        """A number for each distinct pair of a family and a label."""
        _, numbers = np.unique(labels, return_inverse=True)
        pairs = self.family * len(labels) + numbers
        return np.unique(pairs, return_inverse=True)[1]

    def origins_holding(self, owners: Array, among: Array) -> Array:
        """For each family or version in `owners`, how many origins its members `among` span."""
        width = int(self.origins.max(initial=0)) + 1
        held = np.unique(owners[among] * width + self.origins[among], return_counts=True)[0]
        return np.bincount(held // width, minlength=int(owners.max(initial=-1)) + 1)
