"""The graph methods against scikit-learn, which compares every pair and collapses nothing."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN, HDBSCAN, OPTICS
from sklearn.metrics import adjusted_rand_score

from ilk.clusters import density, optics, partitions
from ilk.clusters.clustering import whole_numbers
from ilk.clusters.graph import neighbour_graph
from ilk.clusters.spaces import Vectors
from ilk.clusters.texts_apart import scaled

pytestmark = pytest.mark.filterwarnings("ignore:divide by zero")


def blobs(seed, count=6, size=20, strays=10, dimensions=4):
    random = np.random.default_rng(seed)
    centres = random.uniform(-20, 20, (count, dimensions)).repeat(size, axis=0)
    points = centres + random.normal(size=centres.shape)
    scattered = random.uniform(-25, 25, (strays, dimensions))
    return random.permutation(np.concatenate([points, scattered])).astype(np.float32)


def graph_of(points, neighbours=None):
    space = Vectors(points)
    space.complete_size = 0 if neighbours else len(points)
    return neighbour_graph(space, neighbours)


def once(points):
    return np.ones(len(points), np.int64)


def copied(seed, points):
    copies = np.random.default_rng(seed).choice([1, 1, 1, 1, 2, 3, 7], len(points))
    return copies, np.repeat(np.arange(len(points)), copies)


def exact_optics(points, **options):
    return OPTICS(min_samples=5, metric="precomputed", **options).fit(cdist(points, points))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("xi", [0.0005, 0.1])
def test_optics_on_the_whole_graph_is_scikit_learns(seed, xi):
    points = blobs(seed)
    exact = exact_optics(points, xi=xi)
    ordered = optics.ordering(graph_of(points), once(points), 5)
    assert ordered.nodes.tolist() == exact.ordering_.tolist()
    assert ordered.reachability == pytest.approx(exact.reachability_[exact.ordering_], rel=1e-5)
    assert whole_numbers(optics.cut(ordered, 5, xi)).tolist() == exact.labels_.tolist()


@pytest.mark.parametrize("seed", range(3))
def test_optics_on_a_sparse_graph_finds_the_exact_clusters(seed):
    points = blobs(seed, count=10, size=30)
    graph = graph_of(points, neighbours=24)
    assert len(graph.targets) < len(points) ** 2 / 8
    labels = whole_numbers(optics.cut(optics.ordering(graph, once(points), 5), 5, 0.3))
    assert adjusted_rand_score(labels, exact_optics(points, xi=0.3).labels_) > 0.95


@pytest.mark.parametrize("seed", range(3))
def test_collapsed_copies_count_as_often_as_they_occur(seed):
    points = blobs(seed, count=4)
    copies, nodes = copied(seed, points)
    exact, graph = exact_optics(points[nodes], xi=0.3), graph_of(points)
    assert graph.core_distances(copies, 5)[nodes] == pytest.approx(exact.core_distances_, rel=1e-5)
    ordered = optics.ordering(graph, copies, 5)
    # Copies tie, so many orders are right. In each, the most reachable item comes next.
    items, cores = points[ordered.nodes], graph.core_distances(copies, 5)[ordered.nodes]
    reach = np.minimum.accumulate(np.maximum(cdist(items, items), cores[:, None]))
    assert ordered.reachability[1:] == pytest.approx(np.diag(reach, 1), rel=1e-5)
    least = [row[place + 1 :].min() for place, row in enumerate(reach[:-1])]
    assert ordered.reachability[1:] == pytest.approx(least, rel=1e-5)
    labels = whole_numbers(optics.cut(ordered, 5, 0.3))
    assert adjusted_rand_score(labels[nodes], exact.labels_) > 0.95


def test_the_compiled_walk_is_the_plain_one(monkeypatch):
    points = blobs(0)
    graph = graph_of(points, neighbours=8)
    plain = optics.ordering(graph, once(points), 5)
    monkeypatch.setattr(optics, "_PLAIN_EDGES", 0)
    assert np.array_equal(optics.ordering(graph, once(points), 5), plain)


def test_noise_is_labelled_half_way_between_its_clusters():
    line = [-500, 0, 1, 2, 3, 4, 400, 1000, 1001, 1002, 1003, 1004]
    points = np.array(line, np.float32)[:, None]
    labels = optics.cut(optics.ordering(graph_of(points), once(points), 3), 3, 0.6)
    assert labels.tolist() == [-0.5, 0, 0, 0, 0, 0, 0.5, 1, 1, 1, 1, 1]


@pytest.mark.parametrize("seed", range(3))
def test_dbscan_with_copies_is_scikit_learns(seed):
    points = blobs(seed)
    copies, nodes = copied(seed, points)
    labels = density.dbscan(graph_of(points, neighbours=24), copies, 5, 1.8)
    assert labels[nodes].tolist() == DBSCAN(1.8, min_samples=5).fit_predict(points[nodes]).tolist()


@pytest.mark.parametrize("seed", range(3))
def test_hdbscan_with_copies_agrees_with_scikit_learn(seed):
    points = blobs(seed)
    copies = np.minimum(copied(seed, points)[0], 3)
    nodes = np.repeat(np.arange(len(points)), copies)
    labels = density.hdbscan(graph_of(points, neighbours=24), copies, 5, 0)
    exact = HDBSCAN(5, copy=True).fit_predict(points[nodes])
    # Equal reachabilities are common, and each side breaks their ties in its own way.
    assert adjusted_rand_score(labels[nodes], exact) > 0.95


def test_hdbscan_keeps_edited_copies_with_the_exact_ones():
    points = np.array([0, 0.1, 0.2, 0.3, 9, 9.1, 9.2, 9.3], np.float32)[:, None]
    copies = np.array([20, 1, 1, 20, 20, 1, 1, 20])
    labels = density.hdbscan(graph_of(points), copies, 5, 0.2)
    assert adjusted_rand_score(labels, [0] * 4 + [1] * 4) == 1


def test_the_approximate_search_finds_the_nearest_and_repeats_itself(monkeypatch):
    monkeypatch.setattr("ilk.clusters.spaces.EXACT_VECTORS", 0)
    points = blobs(0, count=30, size=30, dimensions=16)
    graph = graph_of(points, neighbours=10)
    true = cdist(points, points).argsort(axis=1)[:, 1:6]
    assert (graph.nearest(5)[0] == true).mean() > 0.98
    assert np.array_equal(graph.targets, graph_of(points, neighbours=10).targets)


def test_the_elbow_and_the_silhouette_find_the_number_of_blobs():
    points = blobs(1, count=4, size=12, strays=0)
    counts, inertias = partitions.inertia_curve(points, once(points))
    assert counts[partitions.elbow(counts, inertias)] == 4
    assert len(set(partitions.hierarchical(Vectors(points).matrix(), None, None))) == 4


def test_landmark_scaling_restores_euclidean_distances():
    points = blobs(0)
    placed = scaled(Vectors(points))
    assert cdist(placed, placed) == pytest.approx(cdist(points, points), abs=0.01)
