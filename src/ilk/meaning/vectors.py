"""The transformer vectors that `embed` has stored, in immutable shards.

A vector is filed under a hash of its item's id and text, so it outlives commits and merges, and
an item that changes simply has none until `embed` runs again.
"""

import logging
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ilk.arrays import Array, best_first, offsets_of
from ilk.errors import DamagedError, IlkError, needs_extra
from ilk.store.arrayfile import ArrayFile
from ilk.store.derived import derived, model_path
from ilk.store.snapshot import Snapshot
from ilk.text.encoder import Encoder
from ilk.text.lexicon import places_of, unit

SHARD_PREFIX = "vectors-"
PARTS = ("headlines", "openings")
# Comparing with this many vectors takes about as long as walking a graph of them.
MOST_SCANNED = 16_384
_MOST_FETCHED = 2000
_ODD = np.uint64(0x9E3779B97F4A7C15)


class Shard:
    def __init__(self, path: Path) -> None:
        self.path, self.file = path, ArrayFile.open(path)
        self.model: str = self.file.meta["model"]
        self.origins: list[str] = self.file.meta["origins"]
        self.keys = self.file["keys"]

    def nearest(self, vector: Array, wanted: Array, count: int) -> Array:
        """About `count` places, among those of the mask, whose openings are closest."""
        places = np.flatnonzero(wanted)
        if "graph" not in self.file:
            return places[best_first((self._openings @ vector)[places], count)]
        if len(places) <= MOST_SCANNED:
            openings = unit(self.file["openings"][places].astype(np.float32))
            return places[best_first(openings @ vector, count)]
        fetched = min(count * len(wanted) // len(places), max(_MOST_FETCHED, count))
        found: Array = self._graph.search(quantised(vector), fetched, threads=1).keys
        return found[wanted[found]].astype(np.int64)

    @cached_property
    def _openings(self) -> Array:
        return unit(self.file["openings"].astype(np.float32))

    @cached_property
    def _graph(self) -> Any:
        with needs_extra("embed", "an index with vectors"):
            from usearch.index import Index

        return Index.restore(self.file["graph"].data, view=True)


class Vectors:
    def __init__(self, snapshot: Snapshot, shards: list[Shard]) -> None:
        self.shards, self.model = shards, shards[0].model
        self._starts = offsets_of(len(shard.keys) for shard in shards)
        key = " ".join([snapshot.fingerprint, *(shard.path.name for shard in shards)])
        mapping = derived(snapshot, "vector rows", lambda: _mapping(snapshot, shards), key)
        # Each row's place over all shards, and each place's row; -1 where there is none.
        self.places, self._rows = mapping["places"], mapping["rows"]

    def at(self, part: str, rows: Array) -> Array:
        """Unit vectors, and zeros for items that came or changed since `embed`."""
        places = self.places[rows]
        vectors = np.zeros((len(rows), self.shards[0].file[part].shape[1]), np.float32)
        for shard, start in zip(self.shards, self._starts.tolist(), strict=False):
            own = (places >= start) & (places < start + len(shard.keys))
            vectors[own] = shard.file[part][places[own] - start]
        return unit(vectors)

    def nearest(self, vector: Array, allowed: Array, count: int) -> tuple[Array, Array]:
        """The allowed rows whose openings are closest, and their cosines."""
        found = []
        for shard, rows in self.by_shard():
            found.append(rows[shard.nearest(vector, (rows >= 0) & allowed[rows], count)])
        rows = np.concatenate(found).astype(np.int64)
        cosines = self.at("openings", rows) @ vector
        best = best_first(cosines, count)[: 4 * count]
        return rows[best], cosines[best]

    def by_shard(self) -> Iterator[tuple[Shard, Array]]:
        """Each shard, with the row of each of its vectors or -1."""
        for shard, start in zip(self.shards, self._starts.tolist(), strict=False):
            yield shard, self._rows[start : start + len(shard.keys)]

    @cached_property
    def encoder(self) -> Encoder | None:
        """The model that made the vectors, if it is on this machine."""
        try:
            return loaded_encoder(self.model, for_queries=True)
        except IlkError as error:
            logging.getLogger("ilk").warning("ranking without the embedded vectors: %s", error)
            return None


def stored_vectors(snapshot: Snapshot) -> Vectors | None:
    """None until `embed` has run. It makes no commit, so the shards are listed each time."""
    names = _shard_names(snapshot)
    latest: dict[tuple[str, ...], Vectors | None] = snapshot.memo("vectors", dict)
    with suppress(KeyError):
        return latest[names]
    shards = open_shards(snapshot)
    vectors = Vectors(snapshot, shards) if shards and snapshot.size else None
    latest.clear()
    latest[names] = vectors
    return vectors


def open_shards(snapshot: Snapshot) -> list[Shard]:
    """A shard that is damaged, or was merged away just now, only leaves items without vectors."""
    shards = []
    for name in _shard_names(snapshot):
        with suppress(FileNotFoundError, DamagedError):
            shards.append(Shard(model_path(snapshot, name)))
    return shards


def vector_keys(snapshot: Snapshot) -> Array:
    def compute() -> Array:
        keys: Array = (snapshot.id_hashes * _ODD + snapshot.column("digest")) * _ODD
        return keys + snapshot.column("title_hash")

    return snapshot.memo("vector keys", compute)


def quantised(vectors: Array) -> Array:
    """Only directions count, so each vector may use the whole range of a byte."""
    largest = np.maximum(np.abs(vectors).max(axis=-1, keepdims=True), 1e-12)
    whole: Array = np.rint(vectors * (127 / largest)).astype(np.int8)
    return whole


@lru_cache(maxsize=2)
def loaded_encoder(model: str, *, for_queries: bool = False) -> Encoder:
    """A query never waits for a download, nor for a GPU to start."""
    return Encoder(model, threads=1, download=not for_queries, gpu=not for_queries)


def _shard_names(snapshot: Snapshot) -> tuple[str, ...]:
    folder = snapshot.memo("models folder", lambda: model_path(snapshot, ""))
    try:
        names = os.listdir(folder)  # noqa: PTH208 (every query pays for this)
    except OSError:
        return ()
    return tuple(sorted(name for name in names if name.startswith(SHARD_PREFIX)))


def _mapping(snapshot: Snapshot, shards: list[Shard]) -> ArrayFile:
    stored = np.concatenate([shard.keys for shard in shards])
    order, live = np.argsort(stored, kind="stable"), np.flatnonzero(snapshot.live)
    places, rows = np.full(snapshot.size, -1, np.int32), np.full(len(stored) + 1, -1, np.int32)
    places[live] = np.append(order, -1)[places_of(stored[order], vector_keys(snapshot)[live])]
    rows[places[live]] = live
    return ArrayFile.of({"places": places, "rows": rows[:-1]})
