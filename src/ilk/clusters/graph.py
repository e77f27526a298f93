"""The sparse graph of nearest neighbours, on which the density methods and the map run."""

from typing import NamedTuple

import numpy as np

from ilk import progress
from ilk.arrays import Array, Ragged, offsets_of
from ilk.clusters.spaces import Space
from ilk.families.chains import changes, pair_keys, split_keys

# Several times the usual min_samples, so that paths leave a dense spot for the next one.
NEIGHBOURS = 24
_PAIRS_AT_ONCE = 1 << 14


class Graph(NamedTuple):
    """Text i's neighbours are `targets[offsets[i]:offsets[i + 1]]`, nearest first.

    Every edge is there in both directions, and no text is its own neighbour.
    """

    offsets: Array
    targets: Array
    distances: Array

    @property
    def size(self) -> int:
        return len(self.offsets) - 1

    @property
    def sources(self) -> Array:
        return Ragged(self.targets, self.offsets).owners

    def nearest(self, count: int) -> tuple[Array, Array]:
        """(size, count) neighbours and distances. A short row ends with itself, at infinity."""
        places = self.offsets[:-1, None] + np.arange(count)
        there = places < self.offsets[1:, None]
        targets = np.repeat(np.arange(self.size, dtype=np.int32)[:, None], count, axis=1)
        distances = np.full(targets.shape, np.inf, np.float32)
        targets[there], distances[there] = (
            self.targets[places[there]],
            self.distances[places[there]],
        )
        return targets, distances

    def core_distances(self, copies: Array, min_samples: int) -> Array:
        """The radius around each text that holds `min_samples` items, its own copies included."""
        passed = offsets_of(copies[self.targets])
        ends = passed.searchsorted(passed[self.offsets[:-1]] + min_samples - copies)
        cores = np.where(copies >= min_samples, 0, np.inf)
        reached = (copies < min_samples) & (ends <= self.offsets[1:])
        cores[reached] = self.distances[ends[reached] - 1]
        return cores


def neighbours_for(min_samples: int | None) -> int:
    return max(NEIGHBOURS, 2 * (min_samples or 0))


def neighbour_graph(space: Space, neighbours: int) -> Graph:
    left, right = _distinct_pairs(space, neighbours)
    distances = np.empty(len(left), np.float32)
    with progress.task("Measuring neighbours", len(left)) as advance:
        for at in range(0, len(left), _PAIRS_AT_ONCE):
            some = slice(at, at + _PAIRS_AT_ONCE)
            distances[some] = space.between(left[some], right[some])
            advance(len(left[some]))
    order = np.argsort(distances, kind="stable")[: np.count_nonzero(distances < space.unrelated)]
    ends = np.stack([left[order], right[order]], axis=1).astype(np.int32)
    by_source = np.argsort(ends.ravel(), kind="stable")
    offsets = offsets_of(np.bincount(ends.ravel(), minlength=space.size))
    return Graph(offsets, ends.ravel()[by_source ^ 1], distances[order][by_source >> 1])


def _distinct_pairs(space: Space, neighbours: int) -> tuple[Array, ...]:
    if space.size <= space.complete_size:
        return np.triu_indices(space.size, 1)
    left, right = space.near_pairs(neighbours)
    keys = np.sort(pair_keys(left[left != right], right[left != right]))
    return split_keys(keys[changes(keys)])
