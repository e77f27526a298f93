"""The distinct versions of every family, and which origins hold each."""

from typing import NamedTuple

import numpy as np

from ilk.arrays import Array, Ragged, offsets_of
from ilk.families.copies import Copies


class Versions(NamedTuple):
    """One entry a version, family after family: the reference's, then the most copied first.

    `examples` are places in the copies. `numbers` alone is by member, from 1 within each family.
    """

    examples: Array
    sizes: Array
    origins: Ragged
    offsets: Array
    numbers: Array

    @classmethod
    def of(cls, copies: Copies) -> Versions:
        _, examples, sizes = np.unique(copies.versions, return_index=True, return_counts=True)
        family = copies.family[examples]
        order = np.lexsort((examples, -sizes, examples != copies.offsets[family], family))
        entries = np.argsort(order)[copies.versions]
        offsets = offsets_of(np.bincount(family))
        numbers = entries - offsets[copies.family] + 1
        return cls(examples[order], sizes[order], copies.origins_of(entries), offsets, numbers)
