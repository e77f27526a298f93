"""Words with counts, as arrays that can be added up without touching a string."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ilk.arrays import Array

# Nobody types a longer word.
WORD_BYTES = 32
WORD = np.dtype(f"S{WORD_BYTES}")
_MASKS = np.tri(WORD_BYTES + 1, WORD_BYTES, -1, np.uint8) * np.uint8(255)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_NEWLINE, _ZERO, _NINE = b"\n09"
# Adding up this many segments at a time bounds the memory.
_AT_ONCE = 12


class Tally(NamedTuple):
    words: Array
    hashes: Array
    counts: Array

    @classmethod
    def of(cls, words: Array, counts: Array) -> Tally:
        hashes = np.zeros(len(words), np.uint64)
        for column in words.view(np.uint64).reshape(-1, WORD_BYTES // 8).T:
            hashes = ((hashes ^ hashes >> 32) + column) * _MIXER
        return cls(words, hashes, counts.astype(np.int64))

    @classmethod
    def of_lines(cls, data: Array, counts: Array) -> Tally:
        """From UTF-8 with one form a line. Numbers and overlong forms are left out."""
        stops = np.append(np.flatnonzero(data == _NEWLINE), len(data))[: len(counts)]
        starts = np.append(0, stops + 1)[:-1]
        padded = np.append(data, np.zeros(WORD_BYTES, np.uint8))
        is_number = (padded[starts] >= _ZERO) & (padded[starts] <= _NINE)
        kept = np.flatnonzero((stops - starts <= WORD_BYTES) & ~is_number)
        letters = sliding_window_view(padded, WORD_BYTES)[starts[kept]]
        letters &= _MASKS.take((stops - starts)[kept], axis=0)
        return cls.of(letters.view(WORD).ravel(), counts[kept])

    def take(self, places: Array) -> Tally:
        return Tally(self.words[places], self.hashes[places], self.counts[places])


def total(tallies: Iterable[Tally]) -> Tally:
    """Each word once, in the order of the hashes."""
    so_far, rest = Tally.of(np.zeros(0, WORD), np.zeros(0)), iter(tallies)
    while some := list(islice(rest, _AT_ONCE)):
        so_far = _sum([so_far, *some])
    return so_far


def _sum(tallies: Sequence[Tally]) -> Tally:
    words, hashes, counts = map(np.concatenate, zip(*tallies, strict=True))
    order = np.argsort(hashes)
    hashes = hashes[order]
    firsts = np.flatnonzero(np.diff(hashes, prepend=~hashes[:1]))
    return Tally(words[order[firsts]], hashes[firsts], np.add.reduceat(counts[order], firsts))
