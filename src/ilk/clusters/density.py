"""DBSCAN and HDBSCAN on the neighbour graph. A text weighs as much as its copies."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree
from sklearn.cluster import DBSCAN, HDBSCAN

from ilk.arrays import Array, offsets_of
from ilk.clusters.graph import Graph
from ilk.clusters.results import NOISE

# A sparse matrix takes a distance of 0 for no edge.
_LEAST = 1e-9
_MANY, _LARGEST_SHARE = 200, 0.15


def dbscan_radius(graph: Graph, min_samples: int) -> float:
    """The distance that makes a third of the texts dense. With half, they chain into one mass."""
    return _radius(graph, min_samples, 1 / 3)


def hdbscan_floor(graph: Graph) -> float:
    """The usual distance from a text to the nearest other."""
    return _radius(graph, 2, 1 / 2)


def _radius(graph: Graph, min_samples: int, share: float) -> float:
    cores = graph.core_distances(np.ones(graph.size, np.int64), min_samples)
    cores = cores[np.isfinite(cores)]
    return max(float(np.quantile(cores, share)) if len(cores) else 0, _LEAST)


def dbscan(graph: Graph, copies: Array, min_samples: int, eps: float) -> Array:
    # Each row opens with the text itself, as scikit-learn wants rows sorted by distance.
    starts, near = graph.offsets[:-1], (graph.size, graph.size)
    distances = np.insert(graph.distances, starts, 0)
    targets = np.insert(graph.targets, starts, np.arange(graph.size))
    matrix = csr_array((distances, targets, graph.offsets + np.arange(graph.size + 1)), near)
    model = DBSCAN(eps, min_samples=min_samples, metric="precomputed")
    return np.asarray(model.fit_predict(matrix, sample_weight=copies))


def hdbscan(graph: Graph, copies: Array, min_samples: int, eps: float) -> Array:
    """Distances below `eps` count as `eps`, so that near copies stay with exact ones."""
    cores = np.maximum(graph.core_distances(copies, min_samples), max(eps, _LEAST))
    forest = _spanning_forest(graph, cores)
    count, parts = connected_components(forest, directed=False)
    large = np.bincount(parts, copies)[parts] >= min_samples
    if not large.any():
        return np.full(graph.size, NOISE)
    # The tree's edges are mutual reachabilities already, and min_samples=1 leaves them so.
    model = HDBSCAN(min_samples, min_samples=1, metric="precomputed", copy=True)
    labels = model.fit_predict(tree := _tree_of_items(forest, parts, cores, copies))[: graph.size]
    if graph.size >= _MANY and np.bincount(labels + 1)[1:].max(initial=0) > graph.size / 2:
        # One odd group beside all the rest is the most stable split, and tells nothing.
        model.max_cluster_size = int(max(_LARGEST_SHARE * copies.sum(), 2 * copies.max()))
        finer = model.fit_predict(tree)[: graph.size]
        labels = finer if finer.max() > labels.max() else labels
    if (labels == NOISE).all() and (count > 1 or graph.size == 1):
        # scikit-learn finds no cluster unless it finds two.
        labels = parts
    return np.where(large, labels, NOISE)


def _spanning_forest(graph: Graph, cores: Array) -> csr_array:
    sources = graph.sources
    once = np.flatnonzero(sources < graph.targets)
    left, right = sources[once], graph.targets[once]
    reach = np.maximum(graph.distances[once], np.maximum(cores[left], cores[right]))
    finite = np.isfinite(reach)
    offsets = offsets_of(np.bincount(left[finite], minlength=graph.size)).astype(np.int32)
    return minimum_spanning_tree(
        csr_array((reach[finite], right[finite], offsets), (graph.size,) * 2)
    )


def _tree_of_items(forest: csr_array, parts: Array, cores: Array, copies: Array) -> csr_array:
    """One tree: the texts, their parts joined by the longest edges, and then further copies."""
    edges, items = forest.tocoo(), int(copies.sum())
    far = max(edges.data.max(initial=0), cores[np.isfinite(cores)].max(initial=_LEAST)) * 1.001
    roots = np.unique(parts, return_index=True)[1]
    originals = np.repeat(np.arange(len(copies)), copies - 1)
    left = np.concatenate([edges.row, roots[:-1], originals]).astype(np.int32)
    right = np.concatenate([edges.col, roots[1:], np.arange(len(copies), items)]).astype(np.int32)
    lengths = [edges.data, np.full(len(roots) - 1, far), np.minimum(cores[originals], far)]
    tree = csr_array((np.concatenate(lengths), (left, right)), (items, items))
    return tree + tree.T
