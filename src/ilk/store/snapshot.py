"""One committed state of the index, as arrays over all its segments.

Items are numbered by row, segment after segment. Rows include items that were replaced or
removed, so start from `live` or from `filters.select`. Rows mean nothing in another snapshot,
and their order depends on history: break ties by id.
"""

import itertools
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from threading import RLock
from typing import Any, NamedTuple

import numpy as np
from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest

from ilk.arrays import Array, Ragged, offsets_of
from ilk.errors import DamagedError
from ilk.items import Content
from ilk.store.arrayfile import ArrayFile
from ilk.store.manifest import NOTES, Manifest, SourceEntry, read_manifest
from ilk.store.notes import read_notes
from ilk.store.segment import Segment

Rows = Array | Sequence[int]
# So few are quicker one at a time than as arrays.
_FEW_ROWS = 16


class Labels(NamedTuple):
    """Row i has the label `names[numbers[i]]`. Names are sorted."""

    numbers: Array
    names: list[str]


class LabelSets(NamedTuple):
    numbers: Ragged
    names: list[str]


class Snapshot:
    def __init__(self, folder: Path, manifest: Manifest, *, may_cache: bool = True) -> None:
        self.folder, self.manifest, self.may_cache = folder, manifest, may_cache
        # Every file is mapped now, so that a writer may delete it at any time after.
        self.segments = [Segment(folder, entry) for entry in manifest.segments]
        noted = (source.notes for source in manifest.sources.values() if source.notes)
        self._notes = {name: ArrayFile.open(folder / NOTES / name) for name in noted}
        self.starts = offsets_of(entry.items for entry in manifest.segments)
        self._bounds: list[int] = self.starts.tolist()
        self.size = self._bounds[-1]
        # The store knows no model: whoever opens a snapshot may lend it one.
        self.predict_tags: Callable[[Snapshot, Array], LabelSets] | None = None
        self._memo: dict[Hashable, Any] = {}
        self._computing: dict[Hashable, RLock] = {}

    @classmethod
    def open(cls, folder: Path, *, may_cache: bool = True) -> Snapshot:
        manifest = read_manifest(folder)
        while True:
            try:
                return cls(folder, manifest, may_cache=may_cache)
            except FileNotFoundError as error:
                # A commit may have come between reading the manifest and opening its files.
                previous, manifest = manifest, read_manifest(folder)
                if manifest == previous:
                    raise DamagedError(error.filename, "is missing") from error

    def memo[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute a value once for this snapshot, in memory. Other threads wait for it."""
        if key not in self._memo:
            with self._computing.setdefault(key, RLock()):
                if key not in self._memo:
                    self._memo[key] = compute()
        value: T = self._memo[key]
        return value

    @cached_property
    def fingerprint(self) -> str:
        return xxh3_64_hexdigest(self.manifest.encoded())

    @cached_property
    def live(self) -> Array:
        return _joined([segment.live for segment in self.segments], np.bool_)

    @cached_property
    def live_count(self) -> int:
        return int(np.count_nonzero(self.live))

    @cached_property
    def given(self) -> Array:
        """The live rows, and those hidden only by a newer namesake."""
        return _joined([segment.given for segment in self.segments], np.bool_)

    @cached_property
    def id_hashes(self) -> Array:
        """64 bits for each row that depend on its id alone."""
        numbers, names = self.labels("origin")
        origins = np.array(
            [xxh3_64_intdigest(name.encode(), 1) for name in names] or [0], np.uint64
        )
        hashes: Array = self.column("key_hash").astype(np.uint64) + origins[numbers]
        return hashes

    def column(self, name: str) -> Array:
        """A column with one value, or one row of values, for every row."""
        return self.memo(("column", name), lambda: _joined([s.file[name] for s in self.segments]))

    def figure(self, name: str) -> Array:
        """A figure for every row, NaN where its source gave none."""

        def of(segment: Segment) -> Array:
            known = f"figure.{name}" in segment.file
            return segment.file[f"figure.{name}"] if known else np.full(segment.entry.items, np.nan)

        return self.memo(("figure", name), lambda: _joined([*map(of, self.segments)], np.float64))

    def ragged(self, name: str, rows: Rows) -> Ragged:
        """Some rows of a column whose rows differ in length, in the order given."""
        groups = list(self.by_segment(rows))
        if not groups:
            values = self.segments[0].file[name][:0] if self.segments else np.zeros(0, np.uint8)
            return Ragged(values, np.zeros(1, np.int64))
        parts = [segment.file.ragged(name).take(items) for segment, items, _ in groups]
        if len(parts) == 1:
            return parts[0]
        places = np.concatenate([places for _, _, places in groups])
        in_order = bool((places[1:] > places[:-1]).all())
        return Ragged.join(parts) if in_order else Ragged.join(parts).take(np.argsort(places))

    def strings(self, name: str, rows: Rows) -> list[str]:
        """The `key`, `title` or `url` of some rows."""
        if len(rows) <= _FEW_ROWS:
            return [segment.string(name, item) for segment, item in map(self.locate, rows)]
        values, offsets = self.ragged(name, rows)
        data, bounds = values.tobytes(), offsets.tolist()
        return [data[a:b].decode() for a, b in itertools.pairwise(bounds)]

    def labels(self, name: str) -> Labels:
        """The `origin`, `source`, `kind` or `language` of every row."""
        if name == "origin":
            return self.memo(("labels", name), self._origin_labels)
        return self.memo(("labels", name), lambda: self._renumbered(name))

    def label_sets(self, name: str) -> LabelSets:
        """The `tags` or `apis` of every row."""

        def compute() -> LabelSets:
            numbers, names = self._renumbered(name)
            lengths = _joined([s.file.ragged(name).lengths for s in self.segments])
            return LabelSets(Ragged(numbers, offsets_of(lengths)), names)

        return self.memo(("label sets", name), compute)

    def spans(self) -> Iterator[tuple[Segment, slice]]:
        """Each segment, and its rows."""
        rows = itertools.starmap(slice, itertools.pairwise(self._bounds))
        return zip(self.segments, rows, strict=True)

    def locate(self, row: int) -> tuple[Segment, int]:
        number = bisect_right(self._bounds, row := int(row)) - 1
        return self.segments[number], row - self._bounds[number]

    def by_segment(self, rows: Rows) -> Iterator[tuple[Segment, Array, Array]]:
        """Each segment that holds some of the rows, their item numbers, and their places."""
        rows = np.asarray(rows, np.int64)
        if len(self.segments) == 1 and len(rows):
            yield self.segments[0], rows, np.arange(len(rows))
            return
        numbers = self.starts.searchsorted(rows, "right") - 1
        order = np.argsort(numbers, kind="stable")
        bounds = numbers[order].searchsorted(np.arange(len(self.starts))).tolist()
        for number, segment in enumerate(self.segments):
            if bounds[number] < bounds[number + 1]:
                places = order[bounds[number] : bounds[number + 1]]
                yield segment, rows[places] - self.starts[number], places

    def content(self, row: int) -> Content:
        segment, item = self.locate(row)
        return segment.content(item)

    def text(self, row: int) -> str:
        """A file's or record's text; empty for a thread. Reading in row order is fastest."""
        segment, item = self.locate(row)
        return segment.text(item)

    @cached_property
    def origins(self) -> dict[str, list[SourceEntry]]:
        """The sources of each origin, by name."""
        origins = defaultdict(list)
        for source in self.manifest.sources.values():
            origins[source.origin].append(source)
        return {name: origins[name] for name in sorted(origins)}

    def about(self, origin: str) -> dict[str, str]:
        return {k: v for source in self.origins[origin] for k, v in source.about.items()}

    def notes(self, origin: str) -> dict[str, list[Any]]:
        """What the origin's sources noted, each topic's lists joined."""
        return read_notes(self._notes[s.notes] for s in self.origins[origin] if s.notes)

    def _renumbered(self, name: str) -> Labels:
        names = sorted({label for segment in self.segments for label in segment.names(name)})
        numbers = {label: number for number, label in enumerate(names)}
        parts = [
            np.array([numbers[label] for label in s.names(name)], np.int32).take(s.file[name])
            for s in self.segments
        ]
        return Labels(_joined(parts), names)

    def _origin_labels(self) -> Labels:
        sources = self.labels("source")
        numbers = {name: number for number, name in enumerate(self.origins)}
        known = self.manifest.sources
        # Only dead rows can have a source that the manifest no longer lists.
        of_source = [numbers[known[id].origin] if id in known else 0 for id in sources.names]
        return Labels(np.array(of_source, np.int32).take(sources.numbers), list(numbers))


def _joined(parts: Sequence[Array], dtype: Any = None) -> Array:
    return np.concatenate(parts, dtype=dtype) if parts else np.zeros(0, dtype or np.int64)
