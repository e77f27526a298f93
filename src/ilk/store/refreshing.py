"""Bring the index up to date with sources, reading only what changed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import structs
from xxhash import xxh3_64_hexdigest

from ilk import progress
from ilk.arrays import Array, Ragged, offsets_of
from ilk.errors import SourceError
from ilk.sources.base import PART_BYTES, Planning, Report, Source, SourceOptions
from ilk.sources.open import open_sources
from ilk.store.committing import Changes
from ilk.store.files import delete
from ilk.store.manifest import STATE, WORK, SegmentEntry, SourceEntry
from ilk.store.naming import OriginNames
from ilk.store.notes import write_notes
from ilk.store.reading import Batch, Built, Reading, read_batch
from ilk.store.snapshot import Snapshot
from ilk.store.workers import Workers


class Request(NamedTuple):
    location: str
    options: SourceOptions


@dataclass
class _Reread:
    """A source that has changed, or is new."""

    entry: SourceEntry
    report: Report = field(default_factory=Report)
    kept: list[int] = field(default_factory=list)


class Refresh:
    """One run over some sources. A source that fails keeps what it gave before."""

    def __init__(self, snapshot: Snapshot, workers: Workers) -> None:
        self.errors: dict[str, str] = {}
        self.report = Report()
        self.origins: dict[str, str] = {}
        self._snapshot, self._workers = snapshot, workers
        self._names = OriginNames(snapshot.manifest.sources.values())
        self._rereads: dict[str, _Reread] = {}
        self._segments: list[SegmentEntry] = []
        self._finished: set[str] = set()
        self._scratch, self._state = snapshot.folder / WORK / "scratch", snapshot.folder / STATE

    def run(self, requests: Iterable[Request]) -> Changes:
        delete([self._scratch])
        self._scratch.mkdir(mode=0o700, parents=True)
        try:
            with progress.task("Indexing") as advance:
                for built in self._workers.map(read_batch, self._batches(requests, advance)):
                    self._take(built)
                    advance(sum(outcome.size for outcome in built.outcomes))
        finally:
            delete([self._scratch])
        return self._changes()

    def _batches(self, requests: Iterable[Request], advance: progress.Advance) -> Iterator[Batch]:
        readings: list[Reading] = []
        identity, size = [self._snapshot.fingerprint], 0
        for source, options in self._sources(requests):
            for number, reading in enumerate(self._plan(source, options)):
                if readings and size + reading.size > PART_BYTES:
                    yield self._batch(identity, readings)
                    readings, identity, size = [], identity[:1], 0
                readings.append(reading)
                stamp = self._rereads[reading.source].entry.stamp
                identity.append(f"{reading.source} {stamp} {number} {reading.size}")
                size += reading.size
                advance(more=reading.size)
        if readings:
            yield self._batch(identity, readings)

    def _batch(self, identity: list[str], readings: list[Reading]) -> Batch:
        return Batch(
            self._snapshot.folder, xxh3_64_hexdigest("\n".join(identity).encode()), readings
        )

    def _sources(self, requests: Iterable[Request]) -> Iterator[tuple[Source, SourceOptions]]:
        for location, given in requests:
            try:
                for source in open_sources(location, given):
                    before = self._snapshot.manifest.sources.get(source_id(source.location))
                    options = _remembered(given, before)
                    if options != structs.replace(given, farm=False):
                        (source,) = open_sources(source.location, options)
                    yield source, options
            except SourceError as error:
                self.errors[location] = str(error)

    def _plan(self, source: Source, options: SourceOptions) -> Iterator[Reading]:
        if source.location in self.origins:
            return
        id = source_id(source.location)
        before = self._snapshot.manifest.sources.get(id)
        try:
            origin = self.origins[source.location] = self._names.settle(source, options, before)
            stamp = xxh3_64_hexdigest(repr((source.stamp(), options)).encode())
            if before and (before.stamp, before.origin) == (stamp, origin):
                return
            entry = SourceEntry(
                location=source.location,
                format=source.format,
                origin=origin,
                stamp=stamp,
                options=options,
                about=source.about,
            )
            self._rereads[id] = _Reread(entry)
            yield from self._readings(id, source)
        except SourceError as error:
            self.errors.setdefault(source.location, str(error))

    def _readings(self, id: str, source: Source) -> Iterator[Reading]:
        reread, stamps = self._rereads[id], self._snapshot.column("stamp")[self._rows_of(id)]
        known, known_file = set(stamps.tolist()), None

        def keep(stamp: int) -> bool:
            if stamp in known:
                reread.kept.append(stamp)
            return stamp in known

        folders = self._scratch / id, self._state / id
        planning = Planning(reread.report, keep, self._workers.map, *folders)
        for part in source.parts(planning):
            if known and known_file is None:
                np.save(known_file := self._scratch / f"{id}.npy", np.sort(stamps))
            yield Reading(id, part, part.size, known_file)

    def _take(self, built: Built) -> None:
        self._segments += built.segments
        for outcome in built.outcomes:
            reread = self._rereads[outcome.source]
            reread.report.absorb(outcome.report)
            reread.kept += outcome.kept
            if outcome.error:
                self.errors.setdefault(reread.entry.location, outcome.error)
        # Batches come in order, so only the last source can have more. The scratch files of a
        # hundred dumps would fill the disk if they all waited for the end.
        self._finished.update(outcome.source for outcome in built.outcomes)
        done = self._finished - {built.outcomes[-1].source}
        delete(path for path in self._scratch.iterdir() if path.stem in done)

    def _changes(self) -> Changes:
        snapshot = self._snapshot
        changes = Changes(dict(snapshot.manifest.sources), np.zeros(snapshot.size, np.bool_))
        changes.segments = self._segments
        for id, reread in self._rereads.items():
            if reread.entry.location in self.errors:
                changes.failed.add(id)
                continue
            reread.entry.notes = write_notes(snapshot.folder, reread.report.notes)
            changes.sources[id] = reread.entry
            self.report.absorb(Report(reread.report.left_out))
            if len(rows := self._rows_of(id)):
                kept = np.array(reread.kept, np.uint64)
                changes.dead[rows] = ~np.isin(snapshot.column("stamp")[rows], kept)
        return changes

    def _rows_of(self, id: str) -> Array:
        numbers, rows = self._rows_by_source
        return rows.row(numbers[id]) if id in numbers else rows.values[:0]

    @cached_property
    def _rows_by_source(self) -> tuple[dict[str, int], Ragged]:
        sources, ids = self._snapshot.labels("source")
        rows = np.flatnonzero(self._snapshot.given)
        offsets = offsets_of(np.bincount(sources[rows], minlength=len(ids)))
        ordered = rows[np.argsort(sources[rows], kind="stable")]
        return {id: number for number, id in enumerate(ids)}, Ragged(ordered, offsets)


def source_id(location: str) -> str:
    return xxh3_64_hexdigest(location.encode())


def _remembered(given: SourceOptions, before: SourceEntry | None) -> SourceOptions:
    """Options not given again stay as they were: an exclusion must not lapse unnoticed."""
    earlier = before.options if before else SourceOptions()
    return SourceOptions(
        name=given.name or earlier.name,
        base_url=given.base_url or earlier.base_url,
        exclude=tuple(filter(None, given.exclude or earlier.exclude)),
        contact=given.contact or earlier.contact,
    )
