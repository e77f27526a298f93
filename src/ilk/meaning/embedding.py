"""Giving transformer vectors to the items that have none."""

import time
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from ilk import progress
from ilk.arrays import Array
from ilk.meaning.passages import HEADLINE_TOKENS, OPENING_TOKENS, passages
from ilk.meaning.results import Embedded
from ilk.meaning.shards import tidy, write_shard
from ilk.meaning.vectors import loaded_encoder, open_shards, quantised, stored_vectors
from ilk.store.files import delete
from ilk.store.locking import writing
from ilk.store.snapshot import Snapshot
from ilk.store.workers import Workers
from ilk.text.encoder import CHARACTERS_PER_TOKEN, DEFAULT_ENCODER

# A few seconds' work for one core.
BATCH = 256
# At most this many batches are lost if the run is stopped.
BATCHES_PER_SHARD = 8


def embed(folder: Path, model: str, workers: int, cluster: str) -> Embedded:
    started = time.perf_counter()
    with writing(folder):
        snapshot = Snapshot.open(folder)
        model = _named(snapshot, model)
        on_gpu = loaded_encoder(model).on_gpu
        delete(shard.path for shard in open_shards(snapshot) if shard.model != model)
        stored = stored_vectors(snapshot)
        rows = np.flatnonzero(snapshot.live & (stored.places < 0 if stored else True))
        # Processes would only queue for the one GPU.
        with Workers(workers or int(on_gpu), cluster) as pool:
            _embed_rows(snapshot, model, rows, pool)
        tidy(snapshot)
        # Leaves ready the map from rows to vectors.
        stored_vectors(snapshot)
    items, seconds = snapshot.live_count, round(time.perf_counter() - started, 1)
    return Embedded(model, items, len(rows), items - len(rows), seconds, on_gpu)


def _named(snapshot: Snapshot, model: str) -> str:
    """With no model given, the index keeps its own. A folder must be found from anywhere."""
    if not model:
        return next((shard.model for shard in open_shards(snapshot)), DEFAULT_ENCODER)
    folder = Path(model).expanduser()
    return str(folder.resolve()) if folder.is_dir() else model


def _embed_rows(snapshot: Snapshot, model: str, rows: Array, pool: Workers) -> None:
    with progress.task("Embedding", len(rows)) as advance:
        results, done = pool.map(partial(_encoded, model), _batches(snapshot, rows)), 0
        while group := list(islice(results, BATCHES_PER_SHARD)):
            parts = np.concatenate(group, axis=1)
            size = parts.shape[1]
            write_shard(snapshot, model, rows[done : done + size], list(parts))
            advance(size)
            done += size


def _batches(snapshot: Snapshot, rows: Array) -> Iterator[list[tuple[str, str]]]:
    most = OPENING_TOKENS * CHARACTERS_PER_TOKEN
    for start in range(0, len(rows), BATCH):
        texts = (passages(snapshot.content(row)) for row in rows[start : start + BATCH].tolist())
        yield [(headline[:most], opening[:most]) for headline, opening in texts]


def _encoded(model: str, batch: list[tuple[str, str]]) -> Array:
    """(parts, items, dimensions). Copies are encoded once."""
    encoder, parts = loaded_encoder(model), []
    for part, tokens in enumerate((HEADLINE_TOKENS, OPENING_TOKENS)):
        numbers: dict[str, int] = {}
        places = [numbers.setdefault(texts[part], len(numbers)) for texts in batch]
        parts.append(quantised(encoder.encode(list(numbers), tokens))[places])
    return np.stack(parts)
