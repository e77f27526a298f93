"""Every title in sorted order, to find those that begin with what was typed."""

from bisect import bisect_left

import numpy as np

from ilk.arrays import Array, best_first
from ilk.store.arrayfile import ArrayFile
from ilk.store.derived import derived
from ilk.store.snapshot import Snapshot
from ilk.text.terms import fold

_LAST_CHARACTER = chr(0x10FFFF)
# The best title of each block is noted, so that "how to" need not rank a fifth of the index.
_BLOCK = 256


def titles_starting_with(snapshot: Snapshot, prefix: str, count: int) -> list[str]:
    """Distinct titles (all for 0): the most viewed first, then the shortest."""
    file = derived(snapshot, "titles", lambda: _build(snapshot))
    rows, merits = file["rows"], file["merits"]

    def title_at(row: int) -> str:
        segment, item = snapshot.locate(row)
        return " ".join(segment.string("title", item).split())

    wanted = _sort_key(prefix) + " " * prefix[-1:].isspace()
    start = bisect_left(rows, wanted, key=lambda row: fold(title_at(row)))
    stop = bisect_left(rows, wanted + _LAST_CHARACTER, start, key=lambda row: fold(title_at(row)))
    floor = _floor(file["block_merits"][start // _BLOCK + 1 : stop // _BLOCK], count)
    places = start + np.flatnonzero(merits[start:stop] >= floor)
    chosen = places[best_first(merits[places], count)]
    return [title_at(row) for row in rows[chosen].tolist()]


def _floor(block_merits: Array, count: int) -> int:
    return int(np.sort(block_merits)[-count]) if 0 < count <= len(block_merits) else 0


def _sort_key(title: str) -> str:
    return fold(" ".join(title.split()))


def _build(snapshot: Snapshot) -> ArrayFile:
    rows = np.flatnonzero(snapshot.live)
    views = np.nan_to_num(snapshot.figure("views")[rows])
    sizes = np.concatenate([[], *(s.file.ragged("title").lengths for s in snapshot.segments)])
    # Worst first, so that of equal titles the best is the one that stays.
    rows = rows[np.lexsort((snapshot.id_hashes[rows], -sizes[rows], views))]
    merit_of: dict[str, int] = {}
    for start in range(0, len(rows), 1 << 16):
        titles = snapshot.strings("title", rows[start : start + (1 << 16)])
        merit_of.update(zip(map(_sort_key, titles), range(start, len(rows)), strict=False))
    merit_of.pop("", None)
    merits = np.array([merit_of[key] for key in sorted(merit_of)], np.uint32)
    columns = {
        "rows": rows[merits].astype(np.uint32),
        "merits": merits,
        "block_merits": np.maximum.reduceat(merits, np.arange(0, len(merits), _BLOCK)),
    }
    return ArrayFile.of(columns)
