"""Rewrite segments that hold too many dead items, and merge small ones as they pile up."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set

from ilk import progress
from ilk.sources.base import PART_BYTES
from ilk.store.manifest import SegmentEntry
from ilk.store.reading import Rewrite, rewrite
from ilk.store.segment_building import MOST_ITEMS
from ilk.store.snapshot import Snapshot
from ilk.store.workers import Workers

# Segments of one size class merge when there are this many, so an item is rewritten only a
# few times on its way to a full segment.
_PILE = 6
# Below this size a rewrite is too quick to put off, and all segments are one class.
_TINY_BYTES = 1 << 20
_MOST_DEAD = 0.3


def compact(
    old: Snapshot, segments: list[SegmentEntry], erased: Set[str], workers: Workers
) -> list[SegmentEntry]:
    """The segments after rewriting. No text of the `erased` sources is left in any."""
    segments = [entry for entry in segments if _dead_share(entry) < 1]
    chosen = {entry.name for entry in _piled_up(segments)} | {
        entry.name
        for entry in segments
        if _is_wasteful(entry) or not erased.isdisjoint(entry.sources)
    }
    if not chosen:
        return segments
    groups = _full_groups(entry for entry in segments if entry.name in chosen)
    jobs = [Rewrite(old.folder, f"{old.fingerprint}-m{n}", group) for n, group in enumerate(groups)]
    segments = [entry for entry in segments if entry.name not in chosen]
    with progress.task("Merging segments", len(jobs)) as advance:
        for written in workers.map(rewrite, jobs):
            segments += written
            advance(1)
    return segments


def _dead_share(entry: SegmentEntry) -> float:
    return len(entry.dead) / 2 / entry.items


def _is_wasteful(entry: SegmentEntry) -> bool:
    return _dead_share(entry) > (0 if entry.text_bytes < _TINY_BYTES else _MOST_DEAD)


def _fullness(entry: SegmentEntry) -> float:
    return max(entry.text_bytes / PART_BYTES, entry.items / MOST_ITEMS) * (1 - _dead_share(entry))


def _piled_up(segments: list[SegmentEntry]) -> list[SegmentEntry]:
    classes = defaultdict(list)
    for entry in segments:
        if _fullness(entry) < 1 / 3:
            size = max(1, _fullness(entry) * PART_BYTES / _TINY_BYTES)
            classes[math.ceil(math.log(size, _PILE))].append(entry)
    return [entry for pile in classes.values() if len(pile) >= _PILE for entry in pile]


def _full_groups(segments: Iterable[SegmentEntry]) -> Iterator[list[SegmentEntry]]:
    group: list[SegmentEntry] = []
    for entry in segments:
        if group and sum(map(_fullness, (*group, entry))) > 1:
            yield group
            group = []
        group.append(entry)
    yield group
