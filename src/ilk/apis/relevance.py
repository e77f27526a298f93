"""One model for docs and threads: does this passage explain this API, or only mention it?

It is a transfer metric-learning network. Its last hidden layer is a space in which each class is
pulled together, the classes are pushed apart, and docs and threads are made to look alike.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from ilk.apis.features import FEATURES
from ilk.apis.network import Network, Slopes, sigmoid
from ilk.arrays import Array

_IS_THREAD = FEATURES.index("is_thread")
# Chosen by holding out one library at a time. Labels are few, so the network is kept small.
_WIDTHS, _MEMBERS = (24, 12), 5
_STEPS, _BATCH, _RATE, _DECAY = 500, 256, 0.01, 0.02
_PULL, _ALIGNMENT = 0.02, 0.1
# Retraining starts from the shipped weights, and a gentle rate keeps what they know.
_RETRAINING_RATE = 0.003


class Examples(NamedTuple):
    features: Array
    relevant: Array
    # Pairs of one library or origin. Large groups count for less than their size.
    groups: Array

    def where(self, chosen: Array) -> Examples:
        return Examples(*(column[chosen] for column in self))

    @property
    def is_thread(self) -> Array:
        is_thread: Array = self.features[:, _IS_THREAD] > 0
        return is_thread

    @property
    def weights(self) -> Array:
        """Each group's docs, and its threads, count as the square root of their number."""
        cells = 2 * self.groups + self.is_thread
        weights: Array = np.bincount(cells)[cells] ** -0.5
        weights /= weights.mean()
        return weights


def fit_relevance(examples: Examples, start: Network | None = None) -> Network:
    network = start or Network.new(examples.features, _WIDTHS, _MEMBERS)
    return network.fitted(_batches(examples), _STEPS, _RETRAINING_RATE if start else _RATE, _DECAY)


def _batches(examples: Examples) -> Iterator[tuple[Array, Slopes]]:
    random, weights = np.random.default_rng(0), examples.weights
    for chosen in random.choice(len(weights), (_STEPS, _BATCH), p=weights / weights.sum()):
        batch = examples.where(chosen)
        yield batch.features, partial(metric_slopes, batch.relevant, batch.is_thread)


def metric_slopes(
    relevant: Array, is_thread: Array, outputs: Array, points: Array
) -> tuple[Array, Array]:
    """The slopes of push + _PULL * spread of each class + _ALIGNMENT * gap between the sources.

    The output is how much nearer a point is to one class's prototype than to the other's, which
    is linear in the point; a logistic loss on it pushes the classes apart.
    """
    at_points = np.zeros_like(points)
    for in_class in (relevant, ~relevant):
        if in_class.any():
            centre = points[:, in_class].mean(axis=1, keepdims=True)
            at_points[:, in_class] += 2 * _PULL * (points[:, in_class] - centre) / len(relevant)
        threads, docs = in_class & is_thread, in_class & ~is_thread
        if threads.any() and docs.any():
            shares = (threads / threads.sum() - docs / docs.sum()).astype(np.float32)
            gap = shares @ points
            at_points += 2 * _ALIGNMENT * shares[:, None] * gap[:, None]
    return (sigmoid(outputs) - relevant) / len(relevant), at_points
