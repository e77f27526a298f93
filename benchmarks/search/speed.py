"""From dump to searchable, and a whole query, beside LanceDB's hybrid with MiniLM."""

import tempfile
import time
from pathlib import Path

from benchmarks.measure import ILK, at_least, milliseconds, percentile, print_figures, run
from benchmarks.search import peers
from benchmarks.search.data import judged, parser
from ilk import Index
from ilk.text.encoder import Encoder


def main() -> None:
    given = parser(__doc__).parse_args()
    site = given.data / "qa/devops.stackexchange.com"
    with tempfile.TemporaryDirectory(dir=given.work) as folder:
        built = run(ILK, "index", site, "--index", Path(folder, "ilk")).seconds
        task = judged(Index(Path(folder, "ilk")), site / "queries.jsonl")
        # LanceDB is spared reading the dump and making snippets.
        texts, started = peers.texts_of(task.snapshot), time.perf_counter()
        search = peers.by_lancedb(texts, Encoder().encode, Path(folder, "lancedb"))
        taken = time.perf_counter() - started
        queries = [judged.query for judged in task.queries]
        ours = percentile(milliseconds(task.index.search, queries), 50)
        theirs = percentile(milliseconds(lambda query: search(query, 10), queries), 50)
    print_figures(
        at_least(f"to searchable: {built:.1f} s against {taken:.0f} s", taken / built, 20),
        at_least(f"median query: {ours:.1f} ms against {theirs:.1f} ms", theirs / ours, 2),
    )


if __name__ == "__main__":
    main()
