"""Placing items on a plane by t-SNE, from the neighbour graph."""

import numpy as np
from openTSNE import TSNEEmbedding, initialization
from openTSNE.affinity import PrecomputedAffinities, joint_probabilities_nn

from ilk import progress
from ilk.arrays import Array, offsets_of
from ilk.clusters.choices import SEED
from ilk.clusters.graph import NEIGHBOURS, Graph

# Rounds, and how much attraction is exaggerated in them. Some is left to the end, since it
# sets clusters apart.
_STAGES = ((200, 12), (300, 1.5))
_TOO_FEW = 4
_SPOT_DECIMALS = 4
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
# The share of the square that all copies would cover, if they lay apart.
_COPIES_AREA = 0.03


def places_of_texts(graph: Graph, vectors: Array | None) -> Array:
    """(size, 2) coordinates. `vectors`, if there are any, set the broad arrangement."""
    if graph.size < _TOO_FEW or not len(graph.targets):
        return _sunflower(np.arange(graph.size))
    if vectors is None or np.count_nonzero(np.ptp(vectors, axis=0)) < 2:
        start = initialization.random(graph.size, random_state=SEED)
    else:
        start = initialization.pca(vectors, random_state=SEED)
    # One job: with more, sums are added in another order each time.
    places = TSNEEmbedding(start, _affinities(graph), n_jobs=1, random_state=SEED)
    with progress.task("Drawing the map", sum(rounds for rounds, _ in _STAGES)) as advance:
        for rounds, exaggeration in _STAGES:
            places.optimize(rounds, exaggeration=exaggeration, momentum=0.8, inplace=True)
            advance(rounds)
    return np.array(places)


def places_of_items(places: Array, nodes: Array) -> Array:
    """Coordinates from 0 to 1. Items on one spot, as copies are, spread into a small disc."""
    places = _in_unit_square(places)[nodes].round(_SPOT_DECIMALS)
    spots = np.unique(places @ [1, 1j], return_inverse=True)[1]
    ranks, order = np.empty(len(nodes), np.int64), np.argsort(spots, kind="stable")
    ranks[order] = np.arange(len(nodes)) - offsets_of(np.bincount(spots))[spots[order]]
    step = np.sqrt(_COPIES_AREA / np.pi / max(len(nodes), 100))
    return _in_unit_square(places + step * _sunflower(ranks))


def _affinities(graph: Graph) -> PrecomputedAffinities:
    count = min(NEIGHBOURS, graph.size - 1)
    targets, distances = graph.nearest(count)
    distances = np.minimum(distances / max(graph.distances.max(), 1e-9), 2).astype(np.float64)
    joint = joint_probabilities_nn(targets, distances, [max(count / 3, 1.5)], n_jobs=1).tocsr()
    joint.setdiag(0)
    joint.eliminate_zeros()
    return PrecomputedAffinities(joint)


def _sunflower(ranks: Array) -> Array:
    angles = ranks * _GOLDEN_ANGLE
    return np.asarray(np.sqrt(ranks)[:, None] * np.stack([np.cos(angles), np.sin(angles)], axis=1))


def _in_unit_square(places: Array) -> Array:
    middle = (places.min(axis=0) + places.max(axis=0)) / 2
    return np.asarray((places - middle) / (np.ptp(places, axis=0).max() or 1) + 0.5)
