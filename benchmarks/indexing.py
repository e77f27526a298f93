"""Race `ilk index` and `ilk families` against jscpd and bm25s on a folder of origins."""

import argparse
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import (
    ILK,
    Cost,
    at_least,
    at_most,
    median_seconds,
    print_figures,
    read_through,
    run,
)

JSCPD = Path(sys.executable).with_name("jscpd")
RUNS = 3


def index_and_group(corpus: Path, index: Path) -> tuple[Cost, Cost]:
    shutil.rmtree(index, ignore_errors=True)
    read_through(corpus)
    indexing = run(ILK, "index", "--each", corpus, "--index", index)
    return indexing, indexing.then(run(ILK, "families", "--json", "--index", index))


def race(corpus: Path, scratch: Path) -> None:
    index = scratch / "index"
    runs = [index_and_group(corpus, index) for _ in range(RUNS)]
    indexing, whole = sorted(runs, key=lambda costs: costs[1].seconds)[RUNS // 2]
    again = median_seconds(ILK, "index", "--each", corpus, "--index", index)
    search = median_seconds(ILK, "search", "parse a date from a string", "--index", index)
    helping = median_seconds(ILK, "--help")
    read_through(corpus)
    jscpd = run(JSCPD, corpus, "--reporters", "silent")
    read_through(corpus)
    bm25s = run(
        sys.executable, "-m", "benchmarks.indexing_peers", "bm25s", corpus, scratch / "peer"
    )

    print(f"ilk index: {indexing}; with families: {whole}; jscpd: {jscpd}; bm25s: {bm25s}")
    print_figures(
        at_least("index and families, times faster than jscpd", jscpd.seconds / whole.seconds, 5),
        at_least("index and families, times less memory", jscpd.megabytes / whole.megabytes, 5),
        at_least("index, times faster than bm25s", bm25s.seconds / indexing.seconds, 2),
        at_most("index with nothing changed, seconds", again, max(1, indexing.seconds / 10)),
        at_most("a whole `ilk search`, seconds", search, 0.5),
        at_most("`ilk --help`, seconds", helping, 0.2),
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder whose child folders are the origins")
    with TemporaryDirectory() as scratch:
        race(parser.parse_args().corpus, Path(scratch))
