"""Turn changes into the next manifest, switch to it, and delete what it no longer lists."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from msgspec.structs import replace

from ilk.arrays import Array
from ilk.store.compaction import compact
from ilk.store.derived import delete_orphans
from ilk.store.files import UNFINISHED, delete
from ilk.store.manifest import (
    DERIVED,
    NOTES,
    SEGMENTS,
    STATE,
    WORK,
    Manifest,
    SegmentEntry,
    SourceEntry,
    read_manifest,
    write_manifest,
)
from ilk.store.segment import Segment
from ilk.store.snapshot import Snapshot
from ilk.store.workers import Workers

# Builds the caches that readers need, before any reader can see the new state.
Prepare = Callable[[Snapshot], None]


@dataclass
class Changes:
    sources: dict[str, SourceEntry]
    # A mask of the old rows that their sources no longer give.
    dead: Array
    segments: list[SegmentEntry] = field(default_factory=list)
    # Sources whose items in the new segments must not count.
    failed: set[str] = field(default_factory=set)


def commit(old: Snapshot, changes: Changes, workers: Workers, prepare: Prepare) -> Snapshot:
    removed = old.manifest.sources.keys() - changes.sources.keys()
    segments = _with_dead(old, changes)
    new = old
    if replace(old.manifest, sources=changes.sources, segments=segments) != read_manifest(
        old.folder
    ):
        segments = compact(
            old, segments, removed | (changes.failed - changes.sources.keys()), workers
        )
        manifest = Manifest(
            generation=old.manifest.generation + 1, sources=changes.sources, segments=segments
        )
        new = _with_shadows(Snapshot(old.folder, manifest))
    if removed:
        # Caches go twice: a crash must not leave them, nor a reader of the old state remake them.
        delete([old.folder / DERIVED])
        write_manifest(new.folder, new.manifest)
        delete([old.folder / DERIVED])
    prepare(new)
    if new is not old and not removed:
        write_manifest(new.folder, new.manifest)
    _clean_up(new, interrupted_sources=changes.failed)
    return new


def _with_dead(old: Snapshot, changes: Changes) -> list[SegmentEntry]:
    entries = [
        replace(segment.entry, dead=_numbers(~segment.given | changes.dead[start:stop]))
        for segment, start, stop in zip(old.segments, old.starts, old.starts[1:], strict=False)
    ]
    for entry in changes.segments:
        if changes.failed.intersection(entry.sources):
            failed = np.array([source in changes.failed for source in entry.sources])
            entry = replace(entry, dead=_numbers(failed[Segment(old.folder, entry).file["source"]]))
        entries.append(entry)
    return entries


def _with_shadows(snapshot: Snapshot) -> Snapshot:
    """Of the items that share an id, hide all but the newest."""
    rows = np.flatnonzero(snapshot.given)
    ids = snapshot.id_hashes[rows]
    ordered = np.sort(ids)
    rows = rows[np.isin(ids, ordered[1:][ordered[1:] == ordered[:-1]])]
    # Source and stamp break ties, so that the winner does not depend on the order of indexing.
    modified = np.nan_to_num(snapshot.figure("modified")[rows], nan=-np.inf)
    ties = snapshot.column("stamp")[rows], snapshot.labels("source").numbers[rows]
    rows = rows[np.lexsort((*ties, modified, snapshot.id_hashes[rows]))]
    shadowed = np.zeros(snapshot.size, np.bool_)
    shadowed[rows[:-1][snapshot.id_hashes[rows[:-1]] == snapshot.id_hashes[rows[1:]]]] = True
    manifest = snapshot.manifest
    segments = [
        replace(segment.entry, shadowed=_numbers(shadowed[span]))
        for segment, span in snapshot.spans()
    ]
    if segments == manifest.segments:
        return snapshot
    return Snapshot(snapshot.folder, replace(manifest, segments=segments))


def _numbers(mask: Array) -> bytes:
    return np.flatnonzero(mask).astype("<u2").tobytes()


def _clean_up(snapshot: Snapshot, interrupted_sources: set[str]) -> None:
    manifest, folder = snapshot.manifest, snapshot.folder
    listed = {
        SEGMENTS: {entry.name for entry in manifest.segments},
        NOTES: {source.notes for source in manifest.sources.values()},
        # A live wiki that failed half-way resumes from what it has fetched.
        STATE: manifest.sources.keys() | interrupted_sources,
    }
    for name, kept in listed.items():
        delete(path for path in (folder / name).glob("*") if path.name not in kept)
    delete([folder / WORK, *folder.glob(f"{UNFINISHED}*"), *folder.glob(f"*/{UNFINISHED}*")])
    delete_orphans(snapshot)
