"""The nearest families, by the likeness of their centres."""

import numpy as np

from ilk.arrays import Array
from ilk.families.candidates import candidate_pairs
from ilk.families.chains import changes
from ilk.families.scores import likeness, pair_scores, unweighted

# Families are far apart, so votes say less than they do for copies.
_NEIGHBOURS = 12


def nearest_to_each(centres: Array, count: int) -> tuple[Array, Array]:
    """For each weighted sketch, the `count` nearest others and their scores, padded with -1."""
    left, right = candidate_pairs(unweighted(centres), map, _NEIGHBOURS)
    scores = np.tile(pair_scores(centres, left, right), 2)
    return _best(np.append(left, right), np.append(right, left), scores, len(centres), count)


def nearest_to_others(sketches: Array, centres: Array, count: int) -> tuple[Array, Array]:
    """The same for a few other sketches, each compared with every centre."""
    scores = np.array([likeness(sketch[None], centres) for sketch in sketches], np.float32)
    askers, others = np.indices((len(sketches), len(centres))).reshape(2, -1)
    return _best(askers, others, scores.ravel(), len(sketches), count)


def _best(
    askers: Array, others: Array, scores: Array, size: int, count: int
) -> tuple[Array, Array]:
    order = np.lexsort((others, -scores, askers))
    order = order[scores[order] > 0]
    places = np.arange(len(order))
    ranks = places - np.maximum.accumulate(places * changes(askers[order]))
    order, ranks = order[ranks < count], ranks[ranks < count]
    nearest, how_near = np.full((size, count), -1), np.zeros((size, count), np.float32)
    nearest[askers[order], ranks], how_near[askers[order], ranks] = others[order], scores[order]
    return nearest, how_near
