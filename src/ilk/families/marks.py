"""Copies that nobody should merge: sandboxes, tests, vendored and generated files, forks, stubs.

Marks are bits, in the order of MARKS.
"""

from functools import cache
from typing import get_args

import numpy as np

from ilk.arrays import Array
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
    """The marks that a row has by itself, which is all but `fork`."""
    return derived(snapshot, "marks", lambda: ArrayFile.of({"marks": _mark(snapshot)}))["marks"]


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
