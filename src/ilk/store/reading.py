"""The work that workers do: read a batch of parts, or of stored items, into segments."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from msgspec import Struct, field
from xxhash import xxh3_64_intdigest

from ilk.errors import DamagedError, SourceError
from ilk.sources.base import Part, Report
from ilk.store.files import write_atomically
from ilk.store.manifest import SEGMENTS, WORK, SegmentEntry
from ilk.store.segment import Segment
from ilk.store.segment_building import Sourced, write_segments


@dataclass(frozen=True)
class Reading:
    source: str
    part: Part
    size: int
    # A file of the sorted stamps that the index holds for the source, if it holds any.
    known: Path | None


@dataclass(frozen=True)
class Batch:
    """`name` is the same only for the same work on the same index, so finished work is reused."""

    folder: Path
    name: str
    readings: list[Reading]


class Outcome(Struct):
    source: str
    size: int
    report: Report = field(default_factory=Report)
    kept: list[int] = []
    error: str = ""


class Built(Struct):
    segments: list[SegmentEntry]
    outcomes: list[Outcome]


def read_batch(batch: Batch) -> Built:
    receipt = batch.folder / WORK / batch.name
    with suppress(FileNotFoundError, msgspec.DecodeError):
        built = msgspec.msgpack.decode(receipt.read_bytes(), type=Built)
        if all((batch.folder / SEGMENTS / entry.name).exists() for entry in built.segments):
            return built
    outcomes = [Outcome(reading.source, reading.size) for reading in batch.readings]
    contents = (c for pair in zip(batch.readings, outcomes, strict=True) for c in _changed(*pair))
    with _no_collection():
        built = Built(write_segments(batch.folder / SEGMENTS, batch.name, contents), outcomes)
    if not any(outcome.error for outcome in outcomes):
        write_atomically(receipt, [msgspec.msgpack.encode(built)])
    return built


def _changed(reading: Reading, outcome: Outcome) -> Iterator[Sourced]:
    known = np.zeros(0, np.uint64) if reading.known is None else np.load(reading.known)
    encode = msgspec.msgpack.Encoder().encode
    try:
        for content in reading.part.read(outcome.report):
            content.stamp = stamp = content.stamp or xxh3_64_intdigest(encode(content))
            place = known.searchsorted(np.uint64(stamp)) if len(known) else 0
            if place < len(known) and known[place] == stamp:
                outcome.kept.append(stamp)
            else:
                yield reading.source, content
    except SourceError as error:
        outcome.error = str(error)


@dataclass(frozen=True)
class Rewrite:
    folder: Path
    name: str
    segments: list[SegmentEntry]


def rewrite(job: Rewrite) -> list[SegmentEntry]:
    """Merge segments, leaving out their dead items."""
    contents = (c for entry in job.segments for c in _stored(Segment(job.folder, entry)))
    with _no_collection():
        return write_segments(job.folder / SEGMENTS, job.name, contents)


def _stored(segment: Segment) -> Iterator[Sourced]:
    if not segment.file.is_intact():
        raise DamagedError(str(segment.path), "has been altered")
    sources, numbers = segment.names("source"), segment.file["source"].tolist()
    for item in np.flatnonzero(segment.given).tolist():
        yield sources[numbers[item]], segment.content(item)


@contextmanager
def _no_collection() -> Iterator[None]:
    """A batch is many small objects and no cycles, which the collector would scan in vain."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
