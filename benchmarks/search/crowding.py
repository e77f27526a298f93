"""How much of their nDCG docs and code keep beside 100 times as many threads."""

import json
import random
from operator import or_
from pathlib import Path

import numpy as np

from benchmarks.measure import at_least, print_figures
from benchmarks.search.data import indexed, parser, write_records
from ilk import Index

TIMES = 100


def _lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def _code(data: Path, count: int) -> tuple[list[dict], list[dict]]:
    queries = random.Random(0).sample(_lines(data / "code-search/queries.jsonl"), count)
    wanted = {key for query in queries for key in query["relevant"]}
    return [r for r in _lines(data / "code-search/corpus.jsonl") if r["id"] in wanted], queries


def _docs(manual: Index, queries: Path, count: int) -> tuple[list[dict], list[dict]]:
    asked = _lines(queries)
    keys = [*dict.fromkeys(query["relevant"] for query in asked)][:count]
    (origin,) = manual.snapshot().origins
    pages = [manual.show(f"{origin}:{key}") for key in keys]
    records = [{"id": page.key, "title": page.title, "text": page.text} for page in pages]
    return records, [query for query in asked if query["relevant"] in keys]


def main() -> None:
    given = parser(f"{__doc__} Run benchmarks.search.train first.").parse_args()
    data, work = given.data, given.work
    threads = sorted((data / "qa").iterdir())
    count = indexed(work / "threads", *threads).status().items // TIMES
    docs = _docs(Index(work / "manual"), work / "manual-queries.jsonl", count)
    figures = []
    for name, (records, queries) in {"code": _code(data, count), "docs": docs}.items():
        own = write_records(work / f"few-{name}.jsonl", records)
        keys = (np.atleast_1d(query["relevant"]) for query in queries)
        ids = [{"relevant": [f"few-{name}:{key}" for key in some]} for some in keys]
        asked = write_records(
            work / f"few-{name}-queries.jsonl", map(or_, queries, ids, strict=True)
        )
        alone, beside = (
            indexed(work / f"{name}-{len(sources)}", *sources).eval(asked).rankers[0].ndcg
            for sources in ([own], [own, *threads])
        )
        figures.append(at_least(f"{name}: {beside:.3f} of {alone:.3f}", beside / alone, 0.9))
    print_figures(*figures)


if __name__ == "__main__":
    main()
