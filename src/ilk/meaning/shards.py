"""Writing shards of vectors, merging them, and erasing those of removed origins."""

from collections.abc import Sequence

import numpy as np
from xxhash import xxh3_64_hexdigest

from ilk.arrays import Array
from ilk.errors import needs_extra
from ilk.meaning import vectors
from ilk.meaning.vectors import PARTS, SHARD_PREFIX, Shard, stored_vectors, vector_keys
from ilk.store.arrayfile import write_arrays
from ilk.store.derived import model_path
from ilk.store.files import delete
from ilk.store.lookup import labels_at
from ilk.store.snapshot import Snapshot

# Writing a shard of this many, with its graph, takes about 600 MB.
_MOST_VECTORS = 1 << 18
# A shard is written again once this share of it is out of date.
_MOST_STALE = 0.25


def write_shard(
    snapshot: Snapshot, model: str, rows: Array, parts: Sequence[Array], *, final: bool = False
) -> str:
    """`parts` are the rows' quantised PARTS. A large final shard gets a graph. Gives its name."""
    keys = vector_keys(snapshot)[rows]
    columns = {"keys": keys, **dict(zip(PARTS, parts, strict=True))}
    if final and len(rows) > vectors.MOST_SCANNED:
        columns["graph"] = _graph(columns["openings"])
    name = SHARD_PREFIX + xxh3_64_hexdigest(f"{model} {final}".encode() + keys.tobytes())
    origins = sorted(set(labels_at(snapshot, "origin", rows)))
    write_arrays(model_path(snapshot, name), columns, {"model": model, "origins": origins})
    return name


def tidy(snapshot: Snapshot) -> None:
    """Merge each shard that is stale or no larger than twice the smaller ones together."""
    shards = sorted(_shards_in_use(snapshot), key=lambda pair: len(pair[1]))
    sizes = np.array([np.count_nonzero(rows >= 0) for _, rows in shards], np.int64)
    small = (sizes <= 2 * (sizes.cumsum() - sizes)) & (sizes < _MOST_VECTORS // 2)
    merged = np.flatnonzero(small).max(initial=-1)
    chosen = [
        (shard, rows)
        for place, (shard, rows) in enumerate(shards)
        if place <= merged or (rows < 0).mean() > _MOST_STALE
    ]
    _rewrite(snapshot, chosen)


def erase_removed(snapshot: Snapshot) -> None:
    """A vector tells much of its text, so none may outlast its origin."""
    shards = _shards_in_use(snapshot)
    _rewrite(snapshot, [s for s in shards if not snapshot.origins.keys() >= set(s[0].origins)])


def _shards_in_use(snapshot: Snapshot) -> list[tuple[Shard, Array]]:
    """Each shard with the row of each of its vectors, or -1. Any other shard is deleted."""
    stored = stored_vectors(snapshot)
    shards = list(stored.by_shard()) if stored else []
    every = model_path(snapshot, "").glob(f"{SHARD_PREFIX}*")
    delete(set(every) - {shard.path for shard, _ in shards})
    return shards


def _rewrite(snapshot: Snapshot, shards: list[tuple[Shard, Array]]) -> None:
    while shards:
        sizes = np.cumsum([np.count_nonzero(rows >= 0) for _, rows in shards])
        count = max(int(sizes.searchsorted(_MOST_VECTORS, "right")), 1)
        group, shards, name = shards[:count], shards[count:], ""
        if sizes[count - 1]:
            kept = np.concatenate([rows[rows >= 0] for _, rows in group])
            parts = [np.concatenate([s.file[p][rows >= 0] for s, rows in group]) for p in PARTS]
            name = write_shard(snapshot, group[0][0].model, kept, parts, final=True)
        delete(shard.path for shard, _ in group if shard.path.name != name)


def _graph(openings: Array) -> Array:
    with needs_extra("embed", "an index with vectors"):
        from usearch.index import Index

    graph = Index(ndim=openings.shape[1], metric="cos", dtype="i8")
    graph.add(np.arange(len(openings)), openings)
    return np.frombuffer(graph.save(), np.uint8)  # type: ignore[arg-type]
