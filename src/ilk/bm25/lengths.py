"""How long items are beside others of their kind."""

import numpy as np

from ilk.arrays import Array
from ilk.store.snapshot import Snapshot
from ilk.text.fields import FIELDS


def average_lengths(snapshot: Snapshot) -> Array:
    """(kinds, fields), over the live items."""

    def compute() -> Array:
        kinds, names = snapshot.labels("kind")
        totals, counts = np.zeros((len(names), len(FIELDS))), np.zeros((len(names), 1))
        # A segment at a time stays in the processor's cache.
        for segment, rows in snapshot.spans():
            members = (kinds[rows] == np.arange(len(names))[:, None]) & segment.live
            totals += members @ segment.file["lengths"].astype(np.float64)
            counts += np.count_nonzero(members, axis=1, keepdims=True)
        averages: Array = totals / np.maximum(counts, 1)
        return averages

    return snapshot.memo("average lengths", compute)


def relative_lengths(snapshot: Snapshot, weights: Array) -> Array:
    """Each row's weighted length over the average of its kind."""
    kinds, relative = snapshot.labels("kind").numbers, np.empty(snapshot.size, np.float32)
    averages = np.maximum(average_lengths(snapshot) @ weights, 1e-9)
    for segment, rows in snapshot.spans():
        relative[rows] = segment.file["lengths"] @ weights / averages.take(kinds[rows])
    return relative
