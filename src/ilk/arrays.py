"""Array types that every layer shares."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]


class Ragged(NamedTuple):
    """Rows of different lengths: row i is `values[offsets[i]:offsets[i + 1]]`."""

    values: Array
    offsets: Array

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]], dtype: DTypeLike) -> Ragged:
        offsets = offsets_of(map(len, rows))
        return cls(np.fromiter(chain.from_iterable(rows), dtype, offsets[-1]), offsets)

    @classmethod
    def of_bytes(cls, rows: Sequence[bytes]) -> Ragged:
        return cls(np.frombuffer(b"".join(rows), np.uint8), offsets_of(map(len, rows)))

    @classmethod
    def join(cls, parts: Sequence[Ragged]) -> Ragged:
        lengths = np.concatenate([part.lengths for part in parts])
        return cls(np.concatenate([part.values for part in parts]), offsets_of(lengths))

    @property
    def lengths(self) -> Array:
        return np.diff(self.offsets).astype(np.int64)

    @property
    def owners(self) -> Array:
        """The row of each value."""
        return np.repeat(np.arange(len(self.offsets) - 1), self.lengths)

    def row(self, number: int) -> Array:
        return self.values[self.offsets[number] : self.offsets[number + 1]]

    def take(self, rows: Array) -> Ragged:
        starts = self.offsets[rows].astype(np.int64)
        lengths = self.offsets[1:][rows] - starts
        offsets = offsets_of(lengths)
        places = np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])
        return Ragged(self.values[places], offsets)


def offsets_of(lengths: Iterable[int] | Array) -> Array:
    """Running totals from 0: n lengths give n + 1 offsets."""
    sizes = lengths if isinstance(lengths, np.ndarray) else np.fromiter(lengths, np.int64)
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


def best_first(scores: Array, count: int) -> Array:
    """Positions of the `count` highest scores (0 for all), with any that tie with the last.

    Callers break the ties by id and then cut, so that no result depends on storage order.
    """
    if 0 < count < len(scores):
        chosen = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
        return chosen[np.argsort(-scores[chosen], kind="stable")]
    return np.argsort(-scores, kind="stable")
