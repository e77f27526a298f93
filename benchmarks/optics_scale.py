"""OPTICS on 300,000 items, against 10 minutes and 4 GB.

    python -m benchmarks.optics_scale [--count N] [--index DIR]

Without --index, the items are synthetic vectors, all distinct, so nothing is saved by collapsing
copies. With it, the whole `ilk cluster` command runs on that index, which loses its caches.
"""

import argparse
import os
import shutil
import sys
import time
from pathlib import Path

import numpy as np

from benchmarks.measure import ILK, print_table, verdict
from benchmarks.scoring import b_cubed
from benchmarks.study import cost_of

TARGET_SECONDS, TARGET_MEGABYTES = 600, 4000
DIMENSIONS, TOPICS, LARGEST_FAMILY = 128, 200, 2000


def synthetic_vectors(count: int) -> tuple[np.ndarray, np.ndarray]:
    """Families of skewed sizes and different spreads, around broad topics; and the truth."""
    random = np.random.default_rng(0)
    sizes = np.minimum(random.zipf(1.8, count), LARGEST_FAMILY)
    truth = random.permutation(np.repeat(np.arange(count), sizes)[:count])
    families = truth.max() + 1

    def scatter(rows: int) -> np.ndarray:
        return random.standard_normal((rows, DIMENSIONS), np.float32)

    centres = scatter(TOPICS)[random.integers(TOPICS, size=families)] + 0.7 * scatter(families)
    spreads = random.uniform(0.05, 0.3, (families, 1)).astype(np.float32)
    return centres[truth] + spreads[truth] * scatter(count), truth


def stages(count: int) -> None:
    from ilk.clusters import density, optics
    from ilk.clusters.clustering import whole_numbers
    from ilk.clusters.graph import NEIGHBOURS, neighbour_graph
    from ilk.clusters.spaces import Vectors

    def timed(name, function, *arguments):
        started = time.process_time()
        result = function(*arguments)
        print(f"{name}: {time.process_time() - started:.1f} CPU s", file=sys.stderr)
        return result

    (vectors, truth), copies = synthetic_vectors(count), np.ones(count, np.int64)
    graph = timed("neighbours", neighbour_graph, Vectors(vectors), NEIGHBOURS)
    ordering = timed("ordering", optics.ordering, graph, copies, 5)
    cuts = {f"cut at xi {xi}": (optics.cut, ordering, 5, xi) for xi in (0.0005, 0.05, 0.2)}
    cuts["hdbscan"] = density.hdbscan, graph, copies, 5, density.hdbscan_floor(graph)
    for name, call in cuts.items():
        labels = whole_numbers(timed(name, *call))
        print(f"  {b_cubed(labels.tolist(), truth.tolist())}", file=sys.stderr)
    # A sample's true nearest neighbours, by brute force.
    sample, squares = np.arange(min(count, 200)), np.square(vectors).sum(axis=1)
    true = [np.argpartition(squares - 2 * vectors @ vectors[row], 5)[:5] for row in sample]
    found = np.c_[sample, graph.nearest(4)[0][sample]]
    recall = np.mean([np.isin(wanted, got).mean() for wanted, got in zip(true, found, strict=True)])
    print(f"recall of the 5 nearest: {recall:.3f}", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=300_000)
    parser.add_argument("--index", type=Path)
    arguments = parser.parse_args()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    if arguments.index:
        shutil.rmtree(arguments.index / "derived", ignore_errors=True)
        command = [ILK, "cluster", "--algorithm", "optics", "--json", "--index", arguments.index]
        commands = {"`ilk cluster --algorithm optics`": command}
        commands["again, with another `--xi`"] = [*command, "--xi", 0.05]
    else:
        script = f"from benchmarks.optics_scale import stages; stages({arguments.count})"
        commands = {f"{arguments.count:,} synthetic vectors": [sys.executable, "-c", script]}
    rows = []
    for name, command in commands.items():
        seconds, megabytes = cost_of(command)
        met = seconds <= TARGET_SECONDS and megabytes <= TARGET_MEGABYTES
        rows.append([name, f"{seconds:.0f}", f"{megabytes:,.0f}", verdict(met)])
    print_table(["Work", "CPU s", "MB", "Target: 600 s and 4 GB"], rows)


if __name__ == "__main__":
    main()
