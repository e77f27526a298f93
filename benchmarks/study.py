"""The comparison table of Wikimedia's 2021 study: each sensible way to cluster, and its cost.

    python -m benchmarks.study STDLIBS LIQUIPEDIA [--only tfidf,families] [--keep DIR]

Each child folder of a corpus is an origin, and one path across origins is one true family. Every
row is a whole process with one worker. --keep saves finished rows, so that a run can resume.
"""

import argparse
import json
import os
import shutil
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.measure import ILK, print_table, run, verdict
from benchmarks.scoring import b_cubed

BASELINE, FAMILIES = "2021", "families"
SCORED_BYTES = 500
SPEED_TARGET = 100
# Above this many files, a corpus leaves out what compares all pairs or would take many minutes.
SMALL = 5000
EVERY_ALGORITHM = "optics hdbscan dbscan kmeans hierarchical affinity"
SMALL_PLAN = {
    "concepts": EVERY_ALGORITHM,
    "sketch": "optics hdbscan dbscan hierarchical",
    "tfidf": EVERY_ALGORITHM,
    "levenshtein": "optics hdbscan dbscan",
    "levenshtein-mds": "optics kmeans",
    "fasttext": EVERY_ALGORITHM,
    "fasttext-concat": "optics kmeans",
    "doc2vec": "optics hdbscan kmeans",
    "syntax": "optics hdbscan kmeans",
    "encoder": "optics hdbscan",
}
LARGE_PLAN = {
    "concepts": "optics hdbscan dbscan kmeans hierarchical",
    "sketch": "optics hdbscan dbscan",
    "tfidf": "optics hdbscan dbscan",
    "fasttext --epochs 1": "optics hdbscan kmeans",
    "doc2vec --epochs 3": "optics hdbscan",
    "syntax": "optics hdbscan",
}


class Row(NamedTuple):
    features: str
    algorithm: str
    cpu_seconds: float
    megabytes: float
    # The whole-numbered cluster of each id that has one.
    labels: dict[str, int]


def cost_of(*commands: list[object]) -> tuple[float, float]:
    """The CPU seconds and peak megabytes of commands run one after another."""
    before = os.times()
    megabytes = max(run(*command).megabytes for command in commands)
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4]), megabytes


def labels_in(path: Path) -> dict[str, int]:
    found = {row["id"]: row["cluster"] for row in json.loads(path.read_text("utf-8"))}
    return {id: label for id, label in found.items() if label >= 0 and label % 1 == 0}


def baseline_rows(corpus: Path, work: Path) -> Iterator[Row]:
    out = work / "out.json"
    cost = cost_of([sys.executable, "-m", "benchmarks.pipeline_2021", corpus, out])
    yield Row("2021 pipeline", "", *cost, labels_in(out))


def indexing(corpus: Path, index: Path) -> list[object]:
    return [ILK, "index", "--each", corpus, "--workers", 1, "--index", index]


def families_rows(corpus: Path, work: Path) -> Iterator[Row]:
    index, out = work / "fresh", work / "out.json"
    grouping = [ILK, "families", "--index", index, "--output", out]
    cost = cost_of(indexing(corpus, index), grouping)
    families = enumerate(json.loads(out.read_text("utf-8")))
    labels = {member["id"]: n for n, family in families for member in family["members"]}
    yield Row("`ilk index` + `ilk families`", "", *cost, labels)


@cache
def indexed(corpus: Path, work: Path) -> Path:
    run(*indexing(corpus, work / "index"))
    return work / "index"


def cluster_rows(features: str, algorithms: str, corpus: Path, work: Path) -> Iterator[Row]:
    """The first row pays for the vectors and the neighbours, and the others reuse them."""
    index, out = indexed(corpus, work), work / "out.json"
    shutil.rmtree(index / "derived", ignore_errors=True)
    first: list[list[object]] = [[ILK, "embed", "--index", index]] if features == "encoder" else []
    for algorithm in algorithms.split():
        method = ["--features", *features.split(), "--algorithm", algorithm]
        cost = cost_of(*first, [ILK, "cluster", *method, "--index", index, "--output", out])
        first = []
        yield Row(features, algorithm, *cost, labels_in(out))


def kept(path: Path, measure: Callable[[], Iterator[Row]]) -> list[Row]:
    if not path.exists():
        path.write_text(json.dumps(list(measure())))
    return [Row(*row) for row in json.loads(path.read_text())]


def scored_ids(corpus: Path) -> list[str]:
    files = (path for path in corpus.glob("*/**/*") if path.suffix.lower() in (".py", ".lua"))
    large = (path for path in files if path.stat().st_size >= SCORED_BYTES)
    return sorted(path.relative_to(corpus).as_posix().replace("/", ":", 1) for path in large)


def f1_of(row: Row, ids: list[str]) -> float:
    return b_cubed([*map(row.labels.get, ids)], [id.partition(":")[2] for id in ids]).f1


def cells(row: Row, ids: list[str]) -> list[object]:
    sizes = Counter(map(row.labels.get, ids))
    noise = sizes.pop(None, 0) / len(ids)
    cost = f"{row.cpu_seconds:,.1f}", f"{row.megabytes:,.0f}"
    return [row.features, row.algorithm, *cost, f"{len(sizes):,}", f"{noise:.0%}", f1_of(row, ids)]


def study(corpus: Path, only: list[str], keep: Path, work: Path) -> None:
    ids = scored_ids(corpus)
    plan = SMALL_PLAN if len(ids) <= SMALL else LARGE_PLAN
    measures = {BASELINE: baseline_rows, FAMILIES: families_rows} | {
        features.split()[0]: partial(cluster_rows, features, algorithms)
        for features, algorithms in plan.items()
    }
    groups = {
        name: kept(keep / f"{corpus.name}-{name}.json", partial(measure, corpus, work))
        for name, measure in measures.items()
        if not only or name in only
    }
    print(f"{corpus.name}: {len(ids):,} files of {SCORED_BYTES} bytes or more\n")
    headers = ["Features", "Algorithm", "CPU s", "MB", "Clusters", "Noise", "B-cubed F1"]
    print_table(headers, [cells(row, ids) for rows in groups.values() for row in rows])
    if BASELINE in groups and FAMILIES in groups:
        (theirs,), (ours,) = groups[BASELINE], groups[FAMILIES]
        gain, speed = f1_of(ours, ids) - f1_of(theirs, ids), theirs.cpu_seconds / ours.cpu_seconds
        print(f"ilk families against 2021: F1 {gain:+.3f}, target above 0: {verdict(gain > 0)}")
        print(f"{speed:.0f}x faster, target {SPEED_TARGET}x: {verdict(speed >= SPEED_TARGET)}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--only", default="", help=f"features, {BASELINE} or {FAMILIES}: a,b")
    parser.add_argument("--keep", type=Path, help="a folder for finished rows")
    arguments = parser.parse_args()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    for corpus in arguments.corpora:
        with TemporaryDirectory() as work:
            keep = arguments.keep or Path(work)
            keep.mkdir(parents=True, exist_ok=True)
            study(corpus, [*filter(None, arguments.only.split(","))], keep, Path(work))


if __name__ == "__main__":
    main()
