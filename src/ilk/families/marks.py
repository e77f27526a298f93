"""Copies that nobody should merge: sandboxes, tests, vendored and generated files, forks, stubs.

Marks are bits, in the order of MARKS.
"""

from dataclasses import replace
from functools import cache
from typing import get_args

import numpy as np

from ilk.arrays import Array
from ilk.families.copies import Copies
from ilk.families.history import read_history
from ilk.families.results import Mark
from ilk.store.arrayfile import ArrayFile
from ilk.store.derived import derived
from ilk.store.snapshot import Snapshot
from ilk.text.paths import roles_by_path
from ilk.text.shapes import DATA, GENERATED, REDIRECT

MARKS: tuple[Mark, ...] = get_args(Mark)
BITS = {mark: np.uint8(1 << place) for place, mark in enumerate(MARKS)}

# People rarely write lines of a third of this on average. Minifiers write thousands.
MINIFIED_LINE_BYTES = 500
MINIFIED_FILE_BYTES = 2000


def row_marks(snapshot: Snapshot) -> Array:
    """The marks that a row has by itself, which is all but `fork` and `nested`."""
    return derived(snapshot, "marks", lambda: ArrayFile.of({"marks": _mark(snapshot)}))["marks"]


def mark_forks(snapshot: Snapshot, copies: Copies, deep: bool) -> Copies:
    """A fork's file is marked where the family also has the file of a senior fork."""
    history = read_history(snapshot, deep=deep)
    if history is None:
        return copies
    lineage, seniority = history.lineage[copies.rows], history.seniority[copies.rows]
    return _mark_juniors(copies, lineage, seniority, "fork")


def mark_nested(copies: Copies) -> Copies:
    """An inner function is marked where it goes with a merge of the function around it."""
    units = copies.groups.units
    if not units.first_lines.any():
        return copies
    ends = (np.cumsum(np.diff(units.rows, prepend=0) != 0) << 32) + units.last_lines
    reach = np.maximum.accumulate(ends)
    outer = reach.searchsorted(reach)[copies.units]
    outer_family = np.where(outer != copies.units, copies.groups.family[outer], -1)
    # Nothing is around the functions of one minified line, or of a file with a syntax error.
    is_inside = (units.first_lines[outer] < units.last_lines[outer]) & (
        units.encoded_names.lengths[outer] > 0
    )
    return _mark_juniors(copies, np.where(is_inside, outer_family, -1), outer, "nested")


def _mark_juniors(copies: Copies, kin: Array, seniority: Array, mark: Mark) -> Copies:
    """Of a family's unmarked members with one `kin` (-1 is none), mark all but the most senior."""
    related = copies.pairs_with(kin)
    most_senior = np.full(len(related), seniority.max(initial=0))
    np.minimum.at(most_senior, related[copies.counted], seniority[copies.counted])
    juniors = (kin >= 0) & (seniority > most_senior[related])
    return replace(copies, marks=copies.marks | juniors * BITS[mark])


def is_data(snapshot: Snapshot) -> Array:
    found: Array = snapshot.column("shape") & DATA != 0
    return found


@cache
def mark_names(bits: int) -> tuple[Mark, ...]:
    return tuple(mark for mark in MARKS if bits & BITS[mark])


def _mark(snapshot: Snapshot) -> Array:
    shapes, sizes = snapshot.column("shape"), snapshot.column("bytes")
    long_lines = sizes / np.maximum(snapshot.column("lines"), 1) > MINIFIED_LINE_BYTES
    minified = long_lines & (sizes > MINIFIED_FILE_BYTES) & ~is_data(snapshot)
    marks: Array = _marks_by_key(snapshot)
    marks[minified | (shapes & GENERATED != 0)] |= BITS["generated"]
    marks[shapes & REDIRECT != 0] |= BITS["redirect"]
    return marks


def _marks_by_key(snapshot: Snapshot) -> Array:
    _, rows, key_of_row = np.unique(
        snapshot.column("key_hash"), return_index=True, return_inverse=True
    )
    keys = snapshot.strings("key", rows)
    found = roles_by_path(keys)
    marks = np.zeros(len(keys), np.uint8)
    for role, places in found.items():
        marks[list(places)] |= BITS[role]
    return marks[key_of_row]
