"""One method applied to one corpus. Each costly step is kept in the index and reused."""

from functools import cached_property

import numpy as np
from xxhash import xxh3_64_hexdigest

from ilk.arrays import Array
from ilk.clusters import optics
from ilk.clusters.choices import MIN_SAMPLES, XI, Method
from ilk.clusters.corpus import Corpus
from ilk.clusters.features import space_of
from ilk.clusters.graph import Graph, neighbour_graph, neighbours_for
from ilk.clusters.naming import cluster_names
from ilk.clusters.results import NOISE, Cluster, ClusterHit, Map
from ilk.clusters.spaces import SparseVectors, Vectors
from ilk.store.arrayfile import ArrayFile
from ilk.store.lookup import ids_of, items_at, rounded

# A score looks at this many neighbours, or as many as the rest of a smaller cluster.
_SCORED_NEIGHBOURS = 10
# A handful of items has no room for clusters of five.
_ITEMS_A_SAMPLE = 5


class Clustering:
    def __init__(self, corpus: Corpus, method: Method) -> None:
        self.corpus, self.method = corpus, method
        self.space = space_of(corpus, method)
        usual = min(MIN_SAMPLES, max(2, len(corpus.rows) // _ITEMS_A_SAMPLE))
        self.min_samples = method.min_samples or usual
        self._neighbours = neighbours_for(method.min_samples)
        self._graph_key = self.space.key, self._neighbours
        self._weighted_key = self._graph_key, xxh3_64_hexdigest(corpus.copies.data)

    def hits(self, count: int) -> list[ClusterHit]:
        """By cluster, with plain noise last; then by score, then by id."""
        labels, scores = (self._result[name][self.corpus.nodes] for name in ("labels", "scores"))
        order = np.lexsort((-scores, labels, labels == NOISE))[: count or None]
        numbers, names = _plain_numbers(labels[order]), dict(enumerate(self._result.meta))
        return items_at(
            self.corpus.snapshot,
            self.corpus.rows[order],
            ClusterHit,
            score=rounded(scores[order]),
            cluster=numbers,
            cluster_name=[names.get(number, "") for number in numbers],  # type: ignore[arg-type]
        )

    def map(self) -> Map:
        from ilk.clusters.layout import places_of_items, places_of_texts

        def build() -> ArrayFile:
            has_vectors = isinstance(self.space, Vectors | SparseVectors)
            places = places_of_texts(self.graph, self.space.vectors() if has_vectors else None)
            return ArrayFile.of({"places": places})

        snapshot, rows, nodes = self.corpus.snapshot, self.corpus.rows, self.corpus.nodes
        kept = self.corpus.kept(f"{self.method.features}-map", self._graph_key, build)
        x, y = places_of_items(kept["places"], nodes).round(5).T.tolist()
        whole = whole_numbers(self.labels)[nodes]
        sizes = np.bincount(whole[whole != NOISE]).tolist()
        return Map(
            self.method.features,
            self.method.algorithm,
            [Cluster(n, name, sizes[n]) for n, name in enumerate(self._result.meta)],
            ids_of(snapshot, rows),
            snapshot.strings("title", rows),
            snapshot.strings("url", rows),
            x,
            y,
            _plain_numbers(self.labels[nodes]),
        )

    @property
    def labels(self) -> Array:
        """The cluster of each distinct text."""
        return self._result["labels"]

    @cached_property
    def graph(self) -> Graph:
        def build() -> ArrayFile:
            return ArrayFile.of(neighbour_graph(self.space, self._neighbours)._asdict())

        kept = self.corpus.kept(f"{self.method.features}-graph", self._graph_key, build)
        return Graph(*(kept[name] for name in Graph._fields))

    @cached_property
    def ordering(self) -> optics.Ordering:
        def build() -> ArrayFile:
            ordered = optics.ordering(self.graph, self.corpus.copies, self.min_samples)
            return ArrayFile.of(ordered._asdict())

        key = self._weighted_key, self.min_samples
        kept = self.corpus.kept(f"{self.method.features}-ordering", key, build)
        return optics.Ordering(*(kept[name] for name in optics.Ordering._fields))

    @cached_property
    def inertia_curve(self) -> tuple[Array, Array]:
        def build() -> ArrayFile:
            from ilk.clusters import partitions

            counts, inertias = partitions.inertia_curve(self.space.vectors(), self.corpus.copies)
            return ArrayFile.of({"counts": counts, "inertias": inertias})

        kept = self.corpus.kept(f"{self.method.features}-elbow", self._weighted_key, build)
        return kept["counts"], kept["inertias"]

    @property
    def kmeans_count(self) -> int:
        if self.method.count:
            return self.method.count
        from ilk.clusters import partitions

        counts, inertias = self.inertia_curve
        return int(counts[partitions.elbow(counts, inertias)])

    @cached_property
    def _result(self) -> ArrayFile:
        def build() -> ArrayFile:
            labels = self._grouped()
            if self.method.algorithm != "optics":
                labels = _largest_first(labels, self.corpus.copies)
            whole = whole_numbers(labels)
            names = cluster_names(self.corpus, whole, int(whole.max()) + 1)
            return ArrayFile.of({"labels": labels, "scores": _scores(self.graph, whole)}, names)

        key = self._weighted_key, self.method, self.corpus.snapshot.fingerprint
        return self.corpus.kept(f"{self.method.features}-{self.method.algorithm}", key, build)

    def _grouped(self) -> Array:
        # scikit-learn takes a second to load, which a result that was kept need not wait for.
        from ilk.clusters import density, partitions

        method, copies, min_samples = self.method, self.corpus.copies, self.min_samples
        match method.algorithm:
            case "kmeans":
                return partitions.kmeans(self.space.vectors(), copies, self.kmeans_count)
            case "hierarchical":
                return partitions.hierarchical(self.space.matrix(), method.count, method.eps)
            case "affinity":
                return partitions.affinity(self.space.matrix())
            case "optics":
                return optics.cut(self.ordering, min_samples, method.xi or XI)
            case "dbscan":
                eps = method.eps or density.dbscan_radius(self.graph, min_samples)
                return density.dbscan(self.graph, copies, min_samples, eps)
        eps = method.eps or density.hdbscan_floor(self.graph)
        return density.hdbscan(self.graph, copies, min_samples, eps)


def whole_numbers(labels: Array) -> Array:
    """Labels with the half-way ones as plain noise."""
    return np.where(labels % 1 == 0, labels, NOISE).astype(np.int64)


def _largest_first(labels: Array, copies: Array) -> Array:
    found, firsts, places = np.unique(labels, return_index=True, return_inverse=True)
    order = np.lexsort((firsts, -np.bincount(places, copies), found == NOISE))
    return np.where(labels == NOISE, NOISE, np.argsort(order)[places])


def _scores(graph: Graph, labels: Array) -> Array:
    targets, distances = graph.nearest(_SCORED_NEIGHBOURS)
    others = np.bincount(labels + 1)[labels + 1] - 1
    counted = np.isfinite(distances) & (np.arange(_SCORED_NEIGHBOURS) < others[:, None])
    apart = (counted & (labels[targets] != labels[:, None])).sum(axis=1)
    return np.where(labels == NOISE, 0, 1 - apart / np.maximum(counted.sum(axis=1), 1))


def _plain_numbers(labels: Array) -> list[int | float]:
    return [label if label % 1 else int(label) for label in labels.tolist()]
