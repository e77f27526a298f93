"""The indexed repositories: their topics and vectors, kept until one of them changes."""

from collections import Counter
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
from xxhash import xxh3_64_hexdigest

from ilk.arrays import Array
from ilk.errors import NotFoundError
from ilk.store.arrayfile import ArrayFile
from ilk.store.derived import derived, previous
from ilk.store.filters import Filters, select
from ilk.store.lookup import REPOSITORY_KEY, items_at, labels_at, ranked, row_of
from ilk.store.snapshot import Snapshot
from ilk.topics.model import Model, model_file
from ilk.topics.predicting import named_topics
from ilk.topics.profiles import read_profile
from ilk.topics.reading import over_repositories
from ilk.topics.results import RepoHit, Shelf, TopicCount
from ilk.topics.samples import Sample
from ilk.topics.trees import Tree
from ilk.topics.vectors import chances_and_vector

_CACHE = "repositories"
Description = tuple[Array, Array, str]


def indexed_sample(snapshot: Snapshot, origin: str) -> Sample:
    if row_of(snapshot, origin) is None:
        raise NotFoundError(f"the index has no repository {origin!r}. `ilk repos` lists them.")
    rows = np.flatnonzero(select(snapshot, Filters(origins=(origin,))))
    by_path = dict(zip(snapshot.strings("key", rows), rows.tolist(), strict=True))
    by_path.pop(REPOSITORY_KEY, None)
    return Sample(read_profile(Tree(origin, list(by_path), lambda p: snapshot.text(by_path[p]))))


def shelf(snapshot: Snapshot, topic: str, count: int, offset: int = 0) -> Shelf:
    """Repositories by name or, of one topic, the surest first."""
    model, rows = Model.load(model_file(snapshot.folder)), _repositories(snapshot)
    wanted = model.places([topic] if topic else [])
    if not len(rows):
        return Shelf(0, 0, [], [])
    table = _table(snapshot)
    topics = [named_topics(model, chances) for chances in table["chances"]]
    counts = Counter(named.topic for own in topics for named in own)
    names = {name for name, kept in zip(model.settings.topics, wanted, strict=True) if kept}
    scores = np.array(
        [max((t.score for t in own if t.topic in names), default=0) for own in topics]
    )
    order = ranked(snapshot, rows, scores * bool(topic), 0)
    order = order[scores[order] > 0] if topic else order
    shown = order[offset:][: count or None]
    hits = items_at(
        snapshot,
        rows[shown],
        RepoHit,
        score=scores[shown].tolist(),
        language=[table.meta["languages"][at] for at in shown],
        topics=[topics[at] for at in shown],
        calibrated=[table.meta["languages"][at] in model.settings.languages for at in shown],
    )
    by_count = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
    return Shelf(len(rows), len(order), [TopicCount(*pair) for pair in by_count], hits)


def repository_vectors(snapshot: Snapshot, rows: Array) -> Array:
    vectors: Array = _table(snapshot)["vectors"][_repositories(snapshot).searchsorted(rows)]
    return vectors


def nearest_repositories(snapshot: Snapshot, row: int, allowed: Array) -> tuple[Array, Array]:
    """The allowed rows that have anything in common with it, and their cosines."""
    rows = np.flatnonzero(allowed)
    cosines = repository_vectors(snapshot, rows) @ repository_vectors(snapshot, np.array(row))
    return rows[cosines > 0], cosines[cosines > 0].clip(max=1)


def _repositories(snapshot: Snapshot) -> Array:
    return np.flatnonzero(select(snapshot, Filters(kinds=("repo",))))


def _table(snapshot: Snapshot) -> ArrayFile:
    """A row for each repository. Its stamp changes with any of its files."""
    model, rows = model_file(snapshot.folder), _repositories(snapshot)
    stat = model.stat()
    version = f"{stat.st_size} {stat.st_mtime_ns}"
    stamps = snapshot.column("stamp")[rows] ^ snapshot.id_hashes[rows]

    def build() -> ArrayFile:
        known: dict[int, Description] = {}
        if (old := previous(snapshot, _CACHE)) and old.meta["model"] == version:
            kept = zip(old["chances"], old["vectors"], old.meta["languages"], strict=True)
            known = dict(zip(old["stamps"].tolist(), kept, strict=True))
        new = ~np.isin(stamps, np.array(list(known), np.uint64))
        work = partial(_described, snapshot.folder, snapshot.fingerprint, model)
        found = over_repositories(work, labels_at(snapshot, "origin", rows[new]))
        known |= zip(stamps[new].tolist(), found, strict=True)
        chances, vectors, languages = zip(*map(known.__getitem__, stamps.tolist()), strict=True)
        columns = {"stamps": stamps, "chances": np.array(chances), "vectors": np.array(vectors)}
        return ArrayFile.of(columns, {"model": version, "languages": languages})

    return derived(snapshot, _CACHE, build, f"{version} {xxh3_64_hexdigest(stamps.tobytes())}")


def _described(folder: Path, fingerprint: str, model: Path, origin: str) -> Description:
    sample = indexed_sample(_opened(folder, fingerprint), origin)
    return *chances_and_vector(sample, Model.load(model)), sample.profile.language


@lru_cache(maxsize=1)
def _opened(folder: Path, fingerprint: str) -> Snapshot:
    """A worker opens the index once, and again after each commit."""
    return Snapshot.open(folder, may_cache=False)
