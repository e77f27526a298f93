"""The things that are grouped: whole files, or the functions in them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ilk.arrays import Array, Ragged
from ilk.store.arrayfile import ArrayFile
from ilk.store.snapshot import Snapshot
from ilk.text.sketches import MOULD, SKETCH, VERSION

_NUMBER_COLUMNS = ("rows", "first_lines", "last_lines", "digests", "versions")


@dataclass(frozen=True)
class Units:
    """One entry a unit, in order of id and then of line. A whole file has lines 0 and no name.

    `digests` tell texts apart; `versions` ignore comments and layout.
    """

    rows: Array
    first_lines: Array
    last_lines: Array
    digests: Array
    versions: Array
    encoded_names: Ragged

    @classmethod
    def load(cls, file: ArrayFile) -> Units:
        return cls(
            **{name: file[name] for name in _NUMBER_COLUMNS}, encoded_names=file.ragged("names")
        )

    @property
    def columns(self) -> dict[str, Array | Ragged]:
        return {name: getattr(self, name) for name in _NUMBER_COLUMNS} | {
            "names": self.encoded_names
        }

    @cached_property
    def names(self) -> list[str]:
        data, bounds = self.encoded_names.values.tobytes(), self.encoded_names.offsets.tolist()
        return [data[a:b].decode() for a, b in pairwise(bounds)]

    def take(self, places: Array) -> Units:
        numbers = {name: getattr(self, name)[places] for name in _NUMBER_COLUMNS}
        return Units(**numbers, encoded_names=self.encoded_names.take(places))


class Sketched(NamedTuple):
    """Units, their moulds, and a way to get the stored sketches of some of them."""

    units: Units
    moulds: Array
    sketches: Callable[[Array], Ragged]


def whole_files(snapshot: Snapshot, rows: Array) -> Sketched:
    zeros = np.zeros(len(rows), np.uint32)
    nameless = Ragged(np.zeros(0, np.uint8), np.zeros(len(rows) + 1, np.int64))
    digests, versions = snapshot.column("digest")[rows], snapshot.column(VERSION)[rows]
    units = Units(rows, zeros, zeros, digests, versions, nameless)
    moulds = snapshot.column(MOULD)[rows]
    return Sketched(units, moulds, lambda places: snapshot.ragged(SKETCH, rows[places]))
