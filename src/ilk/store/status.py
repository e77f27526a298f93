"""What the index holds, and how one state differs from another."""

import numpy as np
from msgspec import Struct

from ilk.arrays import Array
from ilk.items import KINDS
from ilk.sources.base import LeftOut
from ilk.store.filters import Filters, select
from ilk.store.snapshot import Snapshot


class Origin(Struct):
    name: str
    items: int
    format: str
    sources: list[str]


class Status(Struct):
    """A repository's own item is counted under `kinds` alone."""

    items: int
    origins: list[Origin]
    kinds: dict[str, int]
    path: str
    bytes: int
    segments: int
    format: int


class Failure(Struct):
    source: str
    error: str


class Summary(Struct):
    """What a write did. `items` counts the whole index; `origins` are those that were read."""

    items: int
    added: int
    updated: int
    removed: int
    origins: list[Origin] = []
    left_out: dict[str, LeftOut] = {}
    failed: list[Failure] = []


def status(snapshot: Snapshot) -> Status:
    kinds = {kind: int(select(snapshot, Filters(kinds=(kind,))).sum()) for kind in KINDS}
    return Status(
        items=int(select(snapshot, Filters()).sum()),
        origins=origins(snapshot),
        kinds={kind: count for kind, count in kinds.items() if count},
        path=str(snapshot.folder),
        bytes=sum(segment.file.size for segment in snapshot.segments),
        segments=len(snapshot.segments),
        format=snapshot.manifest.format,
    )


def origins(snapshot: Snapshot) -> list[Origin]:
    numbers, names = snapshot.labels("origin")
    counts = np.bincount(numbers[select(snapshot, Filters())], minlength=len(names)).tolist()
    return [
        Origin(name, count, sources[0].format, sorted(source.location for source in sources))
        for (name, sources), count in zip(snapshot.origins.items(), counts, strict=True)
    ]


def difference(old: Snapshot, new: Snapshot) -> Summary:
    items = int(select(new, Filters()).sum())
    if old is new:
        return Summary(items, 0, 0, 0)
    before, after = _not_in_place(old, new), _not_in_place(new, old)
    _, there, here = np.intersect1d(
        old.id_hashes[before], new.id_hashes[after], assume_unique=True, return_indices=True
    )
    changed = old.column("stamp")[before][there] != new.column("stamp")[after][here]
    added, removed = int(after.sum()) - len(here), int(before.sum()) - len(there)
    return Summary(items, added, int(changed.sum()), removed)


def _not_in_place(one: Snapshot, other: Snapshot) -> Array:
    """The items that the other lacks at the same place and id. Only these need comparing."""
    chosen = select(one, Filters()).copy()
    theirs = {segment.path: rows for segment, rows in other.spans()}
    for segment, rows in one.spans():
        if there := theirs.get(segment.path):
            # Renaming an origin changes its items' ids and leaves their segment as it is.
            chosen[rows] &= ~other.live[there] | (other.id_hashes[there] != one.id_hashes[rows])
    return chosen
