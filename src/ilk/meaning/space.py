"""The index's concept space: a truncated SVD of the TF-IDF matrix of a sample's gists.

The sample is chosen by the hashes of ids, so its cost is flat, it does not depend on history,
and a few new items seldom change it.
"""

from typing import Any, NamedTuple

import numpy as np
from xxhash import xxh3_64_hexdigest

from ilk.arrays import Array, offsets_of
from ilk.store.arrayfile import ArrayFile
from ilk.store.derived import derived, previous
from ilk.store.gists import MARK_BITS, MARKS, gists_at, mark_weights
from ilk.store.snapshot import Snapshot
from ilk.text.lexicon import lexicon, places_of, unit, weighted_sums

CONCEPTS = 96
# Fitting this many takes a third of a second.
SAMPLE = 6000
# A term that fewer items hold relates nothing to anything.
_LEAST_ITEMS = 2
_MOST_TERMS = 12_000
_SPARE_AXES, _PASSES = 16, 2
_NAME = "concepts"
TERM_WEIGHTS = mark_weights(title=2, label=1.5)


class Space(NamedTuple):
    """Keys ascend. `idf` and `loadings` have one more row, for every other term."""

    keys: Array
    idf: Array
    loadings: Array
    item_counts: Array
    strengths: Array

    def find(self, keys: Array) -> Array:
        return places_of(self.keys, keys)

    def projected(self, places: Array, weights: Array) -> Array:
        """Unit vectors from (..., terms) rows of this space with their TF-IDF weights."""
        return unit(weighted_sums(self.loadings, places, weights))


def concept_space(snapshot: Snapshot) -> Space:
    def load() -> Space:
        file = derived(snapshot, _NAME, lambda: _built(snapshot))
        return Space(*(file[name] for name in Space._fields))

    return snapshot.memo(_NAME, load)


def sampled_rows(snapshot: Snapshot) -> Array:
    """An equal share for each kind, so that a few docs are heard beside many threads."""
    numbers, names = snapshot.labels("kind")
    by_kind = [np.flatnonzero(snapshot.live & (numbers == kind)) for kind in range(len(names))]
    chosen, room = [np.zeros(0, np.int64)], SAMPLE
    for done, rows in enumerate(sorted(by_kind, key=len)):
        share, hashes = room // (len(names) - done), snapshot.id_hashes[rows]
        chosen.append(rows[np.argpartition(hashes, share)[:share]] if len(rows) > share else rows)
        room -= len(chosen[-1])
    rows = np.concatenate(chosen)
    return rows[np.argsort(snapshot.id_hashes[rows])]


def _built(snapshot: Snapshot) -> ArrayFile:
    rows = sampled_rows(snapshot)
    # Many copies of one text would be taken for a concept. A bare title has no text.
    titles = snapshot.column("title_hash")[rows] * (snapshot.column("bytes")[rows] == 0)
    _, firsts = np.unique(snapshot.column("digest")[rows] + titles, return_index=True)
    gists = gists_at(snapshot, rows[firsts])
    sample, old = xxh3_64_hexdigest(gists.tobytes()), previous(snapshot, _NAME)
    return old if old and old.meta == sample else ArrayFile.of(_fitted(gists)._asdict(), sample)


def _fitted(gists: Array) -> Space:
    from scipy.sparse import csr_array

    keys, counts = np.unique(gists[gists > 0] >> MARK_BITS, return_counts=True)
    common = np.sort(np.argsort(-counts, kind="stable")[:_MOST_TERMS])
    common = common[counts[common] >= _LEAST_ITEMS]
    keys, counts = keys[common], counts[common]
    idf = np.log1p((len(gists) + 1) / np.append(counts, 1)).astype(np.float32)
    # A gist has room for "the" only in a title, so it seems rarer than it is.
    idf[:-1] *= lexicon().telling(keys)
    places = places_of(keys, gists >> MARK_BITS)
    weights, known = unit(TERM_WEIGHTS[gists & MARKS] * idf[places]), places < len(keys)
    entries = weights[known], places[known], offsets_of(known.sum(axis=1))
    loadings, strengths = _truncated_svd(csr_array(entries, shape=(len(gists), len(keys))))
    padded = np.pad(loadings, ((0, 1), (0, CONCEPTS - len(strengths))))
    return Space(keys, idf, padded.astype(np.float32), counts.astype(np.uint32), strengths)


def _truncated_svd(matrix: Any) -> tuple[Array, Array]:
    """The right singular vectors and the values, by seeded subspace iteration.

    Axes are made orthogonal through their small Gram matrix: QR, as in the libraries' versions,
    would take most of the time.
    """
    width = min(CONCEPTS + _SPARE_AXES, *matrix.shape)
    axes = np.random.default_rng(0).standard_normal((matrix.shape[1], width), np.float32)
    for _ in range(_PASSES + 1):
        items, _ = _principal(matrix @ axes)
        axes, values = _principal(matrix.T @ items)
    # The sign is free; a concept is named by its heavy side.
    return (axes * np.copysign(1, (axes**3).sum(axis=0)))[:, :CONCEPTS], values[:CONCEPTS]


def _principal(columns: Array) -> tuple[Array, Array]:
    """Orthonormal columns with the same span, and their singular values, largest first."""
    squares, turns = np.linalg.eigh((columns.T @ columns).astype(np.float64))
    kept = np.flatnonzero(squares > 1e-5 * squares.max(initial=0))[::-1]
    values = np.sqrt(squares[kept])
    return columns @ (turns[:, kept] / values).astype(np.float32), values.astype(np.float32)
