"""The methods that give every text a cluster: k-means, hierarchical and affinity propagation."""

import warnings
from functools import partial
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.cluster import AffinityPropagation, KMeans, MiniBatchKMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import silhouette_score
from threadpoolctl import threadpool_limits

from ilk import progress
from ilk.arrays import Array
from ilk.clusters.choices import SEED

# The elbow method tries this many counts, up to MOST_TRIED, on a sample of the texts.
COUNTS_TRIED, MOST_TRIED, SAMPLE = 16, 1024, 20_000
# Affinity propagation swings between answers when many distances are equal, as among copies.
_DAMPING, _ROUNDS = 0.9, 400


def kmeans(vectors: Array, copies: Array, count: int) -> Array:
    return np.asarray(_fitted(vectors, copies, min(count, len(vectors))).labels_)


def inertia_curve(vectors: Array, copies: Array) -> tuple[Array, Array]:
    """Counts of clusters, and for each the mean squared distance of an item from its centre."""
    # Texts are in the order of their hashes, so the first ones are a fair sample.
    vectors, copies = vectors[:SAMPLE], copies[:SAMPLE]
    counts = _counts_up_to(min(MOST_TRIED, (len(vectors) + 1) // 2))
    inertias = []
    with progress.task("Trying counts", counts.sum()) as advance:
        for count in counts.tolist():
            inertias.append(_fitted(vectors, copies, count).inertia_ / copies.sum())
            advance(count)
    return counts, np.array(inertias)


def elbow(x: Array, y: Array) -> int:
    """The place of the point that lies farthest from the line between a curve's ends."""
    return int(np.abs(y - np.interp(x, x[[0, -1]], y[[0, -1]])).argmax())


def hierarchical(matrix: Array, count: int | None, eps: float | None) -> Array:
    """Average linkage, cut into `count` clusters, or at `eps`, or at the best silhouette."""
    if len(matrix) == 1:
        return np.zeros(1, np.int64)
    tree = linkage(squareform(matrix, checks=False), "average")
    if count:
        return np.asarray(fcluster(tree, count, "maxclust"))
    if eps:
        return np.asarray(fcluster(tree, eps, "distance"))
    cuts = (fcluster(tree, count, "maxclust") for count in _counts_up_to(len(matrix) * 2 // 3))
    return np.asarray(max(cuts, key=partial(_silhouette, matrix)))


def affinity(matrix: Array) -> Array:
    model = AffinityPropagation(
        damping=_DAMPING, max_iter=_ROUNDS, affinity="precomputed", copy=False, random_state=SEED
    )
    with warnings.catch_warnings():
        # Neither is the user's to mend: the answer is the last one, or one cluster.
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "All samples have mutually equal")
        return np.asarray(model.fit_predict(-np.square(matrix, dtype=np.float64)))


def _counts_up_to(most: int) -> Array:
    return np.unique(np.geomspace(1, most, COUNTS_TRIED).round().astype(np.int64))


def _silhouette(matrix: Array, labels: Array) -> float:
    is_split = 1 < labels.max() < len(labels)
    return float(silhouette_score(matrix, labels, metric="precomputed")) if is_split else 0


def _fitted(vectors: Array, copies: Array, count: int) -> Any:
    method = KMeans if len(vectors) <= SAMPLE else MiniBatchKMeans
    # Threads would add up the centres in a different order each time.
    with threadpool_limits(1), warnings.catch_warnings():
        # Where fewer vectors differ than `count`, fewer clusters are the right answer.
        warnings.simplefilter("ignore", ConvergenceWarning)
        return method(count, n_init=1, random_state=SEED).fit(vectors, sample_weight=copies)
