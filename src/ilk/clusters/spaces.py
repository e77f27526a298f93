"""What an algorithm may ask of any features: distances, near pairs or vectors."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from xxhash import xxh3_64_hexdigest

from ilk import progress
from ilk.arrays import Array
from ilk.clusters.choices import SEED

Pairs = tuple[Array, Array]

# Above this many vectors, comparing all pairs takes longer than building a search graph.
EXACT_VECTORS = 30_000
# Sparse vectors are folded into this many dimensions where dense ones are needed.
FOLDED_DIMENSIONS = 256
_VALUES_AT_ONCE = 1 << 22


class Space(ABC):
    """`size` distinct texts. `key` changes whenever their distances do."""

    size: int
    key: str
    # Up to this size, every text is a neighbour of every other, and results are exact.
    complete_size = 500
    # Texts this far apart have nothing in common, and are never neighbours.
    unrelated = np.inf

    @abstractmethod
    def between(self, left: Array, right: Array) -> Array:
        """The distance of each pair."""

    @abstractmethod
    def near_pairs(self, neighbours: int) -> Pairs:
        """Pairs that join each text to about that many near it. Some may repeat."""

    @abstractmethod
    def vectors(self) -> Array:
        """One dense row for each text."""

    def matrix(self) -> Array:
        """The distances of all pairs."""
        matrix = np.zeros((self.size, self.size), np.float32)
        with progress.task("Comparing all pairs", self.size * (self.size - 1) / 2) as advance:
            for node in range(1, self.size):
                distances = self.between(np.full(node, node), np.arange(node))
                matrix[node, :node] = matrix[:node, node] = distances
                advance(node)
        return matrix


class Vectors(Space):
    """Dense rows, at Euclidean distances."""

    def __init__(self, rows: Array) -> None:
        self._rows = np.ascontiguousarray(rows, np.float32)
        self.size, self.key = len(rows), xxh3_64_hexdigest(self._rows.data)

    def between(self, left: Array, right: Array) -> Array:
        def lengths(left: Array, right: Array) -> Array:
            return np.asarray(np.linalg.norm(self._rows[left] - self._rows[right], axis=1))

        return in_batches(lengths, left, right, self._rows.shape[1])

    def near_pairs(self, neighbours: int) -> Pairs:
        search = _exact_nearest if self.size <= EXACT_VECTORS else _approximate_nearest
        found = search(self._rows, min(neighbours + 1, self.size))
        return np.repeat(np.arange(self.size), found.shape[1]), found.ravel()

    def vectors(self) -> Array:
        return self._rows

    def matrix(self) -> Array:
        from sklearn.metrics import pairwise_distances

        return np.asarray(pairwise_distances(self._rows))


class SparseVectors(Space):
    """Sparse rows of unit length. Folded ones find the neighbours; distances are exact."""

    def __init__(self, rows: csr_array, key: str) -> None:
        self._rows, self.size, self.key = rows, rows.shape[0], key

    def between(self, left: Array, right: Array) -> Array:
        def cosines(left: Array, right: Array) -> Array:
            return np.asarray(self._rows[left].multiply(self._rows[right]).sum(axis=1))

        width = self._rows.nnz // self.size
        return _unit_distances(in_batches(cosines, left, right, width))

    def near_pairs(self, neighbours: int) -> Pairs:
        return Vectors(self._folded).near_pairs(neighbours)

    def vectors(self) -> Array:
        return self._folded

    def matrix(self) -> Array:
        step, columns = max(1, _VALUES_AT_ONCE // self.size), self._rows.T.tocsr()
        blocks = (self._rows[at : at + step] @ columns for at in range(0, self.size, step))
        matrix = np.concatenate([_unit_distances(block.toarray()) for block in blocks])
        np.fill_diagonal(matrix, 0)
        return matrix

    @cached_property
    def _folded(self) -> Array:
        return folded(self._rows)


def folded(rows: csr_array) -> Array:
    """A random projection: each column is added to one dimension, or taken from it."""
    random, width = np.random.default_rng(SEED), rows.shape[1]
    signs = random.choice(np.array([-1, 1], np.float32), width)
    places = np.arange(width), random.integers(FOLDED_DIMENSIONS, size=width)
    return unit_rows((rows @ csr_array((signs, places), (width, FOLDED_DIMENSIONS))).toarray())


def unit_rows(rows: Array) -> Array:
    """Rows of length 1. An empty row points anywhere, so that it is like no other."""
    rows = np.array(rows, np.float32)
    empty = ~rows.any(axis=1)
    rows[empty] = np.random.default_rng(SEED).normal(size=(empty.sum(), rows.shape[1]))
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return rows


def in_batches(
    measure: Callable[[Array, Array], Array], left: Array, right: Array, width: int
) -> Array:
    """Measure pairs a few at a time, where each text has about `width` values."""
    results, step = np.empty(len(left), np.float32), _VALUES_AT_ONCE // (width + 1) + 1
    for at in range(0, len(left), step):
        results[at : at + step] = measure(left[at : at + step], right[at : at + step])
    return results


def _unit_distances(cosines: Array) -> Array:
    return np.asarray(np.sqrt(np.maximum(2 - 2 * cosines, 0)))


def _exact_nearest(rows: Array, count: int) -> Array:
    from sklearn.neighbors import NearestNeighbors

    search = NearestNeighbors(n_neighbors=count, algorithm="brute").fit(rows)
    return np.asarray(search.kneighbors(rows, return_distance=False))


def _approximate_nearest(rows: Array, count: int) -> Array:
    from usearch.index import Index

    search = Index(ndim=rows.shape[1], metric="l2sq", dtype="f32", expansion_add=64)
    found = np.empty((len(rows), count), np.int64)
    batches = np.array_split(np.arange(len(rows)), len(rows) // 10_000 + 1)
    with progress.task("Finding neighbours", 2 * len(rows)) as advance:
        for batch in batches:
            # With more threads, the graph would differ from run to run.
            search.add(batch, rows[batch], threads=1)
            advance(len(batch))
        for batch in batches:
            matches = search.search(rows[batch], count)
            filled = np.arange(count) < matches.counts[:, None]  # type: ignore[union-attr]
            found[batch] = np.where(filled, matches.keys.astype(np.int64), batch[:, None])
            advance(len(batch))
    return found
