"""OPTICS on the neighbour graph: a costly ordering, and a cheap cut.

The ordering is scikit-learn's, ties included, if the graph holds every pair. On a sparse graph,
only the reachability between groups that no edge joins differs: it is infinite.
"""

import heapq
from typing import NamedTuple

import numpy as np

from ilk.arrays import Array, offsets_of
from ilk.clusters.graph import Graph
from ilk.clusters.results import NOISE
from ilk.compiled import kernel

# Up to here, running uncompiled takes less time than loading Numba.
_PLAIN_EDGES = 500_000


class Ordering(NamedTuple):
    """One entry an item, in OPTICS order. The copies of a text follow one another.

    `predecessors` are places in this order, or -1.
    """

    nodes: Array
    reachability: Array
    predecessors: Array


def ordering(graph: Graph, copies: Array, min_samples: int) -> Ordering:
    cores = graph.core_distances(copies, min_samples)
    walk = _walk.plain if len(graph.targets) < _PLAIN_EDGES else _walk
    order, reach, reached_from = walk(graph.offsets, graph.targets, graph.distances, cores)
    starts = np.full(graph.size + 1, -1)
    starts[order] = offsets_of(copies[order])[:-1]
    nodes = np.repeat(order, copies[order])
    # A later copy is reached from the first, unless it was nearer to that one's predecessor.
    from_first = (np.arange(len(nodes)) > starts[nodes]) & (cores < reach)[nodes]
    return Ordering(
        nodes,
        np.where(from_first, cores[nodes], reach[nodes]),
        starts[np.where(from_first, nodes, reached_from[nodes])],
    )


def cut(ordered: Ordering, min_samples: int, xi: float) -> Array:
    """Each text's cluster, numbered in order. Noise gets the cluster before it, plus a half."""
    from sklearn.cluster import cluster_optics_xi

    nodes = ordered.nodes
    found = np.full(len(nodes), NOISE)
    if len(nodes) >= min_samples:
        with np.errstate(divide="ignore"):
            found, _ = cluster_optics_xi(
                reachability=ordered.reachability,
                predecessor=ordered.predecessors,
                ordering=np.arange(len(nodes)),
                min_samples=min_samples,
                xi=xi,
            )
    lasts = np.flatnonzero(np.diff(nodes, append=-1))
    labels = np.empty(len(lasts))
    labels[nodes[lasts]] = _half_way(found[lasts])
    return labels


def _half_way(found: Array) -> Array:
    opens = (found != NOISE) & (np.diff(found, prepend=NOISE) != 0)
    return np.asarray(np.cumsum(opens) - 1 + 0.5 * (found == NOISE))


@kernel
def _walk(
    offsets: Array, targets: Array, distances: Array, cores: Array
) -> tuple[Array, Array, Array]:
    """Visit the most reachable text next, the lowest on a tie."""
    size, visited = len(cores), 0
    order, reached_from = np.empty(size, np.int64), np.full(size, -1, np.int64)
    reach, done = np.full(size, np.inf), np.zeros(size, np.bool_)
    for start in range(size):
        waiting = [(np.inf, start)]
        while waiting:
            node = heapq.heappop(waiting)[1]
            if done[node]:
                continue
            done[node], order[visited] = True, node
            visited += 1
            for edge in range(offsets[node], offsets[node + 1]):
                other, distance = np.int64(targets[edge]), max(float(distances[edge]), cores[node])
                if distance < reach[other] and not done[other]:
                    reach[other], reached_from[other] = distance, node
                    heapq.heappush(waiting, (distance, int(other)))
    return order, reach, reached_from
