"""How long `ilk api` takes: the first time after indexing, as a process, and from an open index."""

import shutil
from pathlib import Path

from benchmarks import measure
from benchmarks.apis import data
from benchmarks.measure import ILK, milliseconds, percentile
from ilk import Index


def timed(folder: Path, sources: list[Path], questions: list[str]) -> list[str]:
    shutil.rmtree(folder, ignore_errors=True)
    indexing = measure.run(ILK, "index", *sources, "--index", folder)
    command = ILK, "api", questions[0], "--index", folder
    first, process = measure.run(*command), measure.median_seconds(*command)
    index = Index(folder)
    index.api(questions[0])
    taken = milliseconds(index.api, questions)
    shares = (f"{percentile(taken, share):.1f} ms" for share in (50, 95))
    return [str(indexing), str(first), f"{process:.2f} s", *shares]


def main() -> None:
    places = data.places(__doc__)
    java = [places.javadoc, places.biker / "corpus.jsonl"]
    cases = {
        "Javadoc and BIKER": (java, data.questions_in(places.biker / "queries.jsonl")),
        "Python's docs": ([places.python_docs], data.everyday_questions("python", "train")),
    }
    rows = (
        [name, *timed(places.work / "timed", sources, [question.text for question in asked])]
        for name, (sources, asked) in cases.items()
    )
    headers = ["Indexed", "`ilk index`", "First `ilk api`", "Later ones", "Median", "p95"]
    measure.print_table(headers, rows)


if __name__ == "__main__":
    main()
