"""An item's gist: its weightiest terms, in the order in which they first occur.

Postings say which items hold a term. Ranking and meaning need the reverse, and all of it would
double the index. Weight is judged by the shipped lexicon, so a gist holds no corpus statistics.
"""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from xxhash import xxh32_intdigest

from ilk.arrays import Array
from ilk.compiled import kernel
from ilk.text.fields import LABELS, TITLE, field_counts
from ilk.text.lexicon import KEY_BITS, keys_of, lexicon

if TYPE_CHECKING:
    from ilk.store.segment import Segment
    from ilk.store.snapshot import Rows, Snapshot
    from ilk.text.counting import Counted

GIST_TERMS = 48
# An entry is a term's key above six bits of marks: two flags and a level of count. 0 is none.
MARK_BITS = 32 - KEY_BITS
MARKS = (1 << MARK_BITS) - 1
IN_TITLE, IN_LABELS = 1 << 5, 1 << 4
LEVEL_COUNTS = np.array(
    [0, 0.4, 0.8, 1, 1.4, 2, 2.6, 3.4, 4.5, 6, 8, 12, 18, 30, 60, 120], np.float32
)
# What an occurrence counts for, by field. Titles and labels have their flags instead.
_COUNTED = np.array([0, 0, 1, 0.5, 0.4], np.float32)
# A title's words are kept before all others, and labels before most.
_TITLE_GAIN, _LABEL_GAIN = 12, 2
# The first terms weigh double, and half of that gain is gone after this many.
_OPENING = 25
_GRADES, _GRADES_PER_UNIT = 256, 20


def gist_columns(counted: Counted, titles: Sequence[str]) -> dict[str, Array]:
    keys = keys_of(counted.hashes)
    weights = lexicon().weights[lexicon().find(keys)]
    gists = _choose(*counted.terms, counted.codes, keys << MARK_BITS, weights, *_by_code())
    return {"gist": gists, "title_hash": np.fromiter(map(title_hash, titles), np.uint32)}


def gists_at(snapshot: Snapshot, rows: Rows) -> Array:
    """(rows, GIST_TERMS) entries."""
    gists = np.empty((len(rows), GIST_TERMS), np.uint32)
    for segment, items, places in snapshot.by_segment(rows):
        gists[places] = segment.file["gist"].take(items, axis=0)
    return gists


def hashes_of_keys(segment: Segment, keys: Array, item: int) -> Array:
    """The whole hashes of the terms that the keys of an item's gist stand for."""
    known, shift = segment.file["term_hashes"], np.uint64(64 - KEY_BITS)
    lowest = keys.astype(np.uint64) << shift
    terms = known.searchsorted(lowest)
    stops = known.searchsorted(lowest | (np.uint64(1) << shift) - np.uint64(1), "right")
    for place in np.flatnonzero(stops - terms > 1).tolist():
        sharing = range(terms[place], stops[place])
        terms[place] = next(term for term in sharing if item in segment.postings.row(term))
    hashes: Array = known[terms]
    return hashes


def plain_title(title: str) -> str:
    """The same for titles that differ only in letter case, spacing or the closing mark."""
    return " ".join(title.casefold().split()).rstrip("?.! ")


def title_hash(title: str) -> int:
    return xxh32_intdigest(plain_title(title).encode(errors="replace"))


def marks_of(counts: Array) -> Array:
    """The marks for (..., fields) counts."""
    levels = LEVEL_COUNTS.searchsorted(counts @ _COUNTED + 0.01, "right") - 1
    flags = IN_TITLE * (counts[..., TITLE] > 0) + IN_LABELS * (counts[..., LABELS] > 0)
    marks: Array = (levels + flags).astype(np.uint32)
    return marks


def mark_weights(title: float, label: float) -> Array:
    """A weight for each value of the marks: the root of the count, plus these for the flags."""
    marks = np.arange(MARKS + 1)
    flags = title * (marks & IN_TITLE > 0) + label * (marks & IN_LABELS > 0)
    weights: Array = np.sqrt(LEVEL_COUNTS[marks % IN_LABELS]) + flags
    return weights.astype(np.float32)


@cache
def _by_code() -> tuple[Array, Array]:
    marks = marks_of(field_counts(np.arange(1 << 16)))
    return marks, mark_weights(_TITLE_GAIN, _LABEL_GAIN)[marks] * _GRADES_PER_UNIT


@kernel
def _choose(
    terms: Array,
    offsets: Array,
    codes: Array,
    entries: Array,
    weights: Array,
    marks: Array,
    gains: Array,
) -> Array:
    """Weights are rounded to a few grades, so that counting them finds the cut without a sort."""
    gists = np.zeros((len(offsets) - 1, GIST_TERMS), np.uint32)
    grades, tally = np.empty(len(terms), np.uint8), np.zeros(_GRADES, np.int64)
    for item in range(len(gists)):
        first, stop = offsets[item], offsets[item + 1]
        tally[:] = 0
        for at in range(first, stop):
            early = 1 + _OPENING / (_OPENING + at - first)
            grades[at] = int(min(weights[terms[at]] * gains[codes[at]] * early, _GRADES - 1))
            tally[grades[at]] += 1
        cut, room = _GRADES - 1, GIST_TERMS
        while cut > 0 and tally[cut] < room:
            room -= tally[cut]
            cut -= 1
        size = 0
        for at in range(first, stop):
            if grades[at] > cut or (grades[at] == cut and room > 0):
                room -= grades[at] == cut
                gists[item, size] = entries[terms[at]] | marks[codes[at]]
                size += 1
    return gists
