"""Index and query synthetic threads, beside bm25s and tantivy."""

import argparse
import json
import random
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import tantivy

from benchmarks.measure import (
    ILK,
    Cost,
    Figure,
    at_least,
    at_most,
    growth,
    median_seconds,
    milliseconds,
    percentile,
    print_figures,
    read_through,
    run,
)
from benchmarks.synthetic_threads import write_threads
from ilk import Index
from ilk.bm25.matches import Matches
from ilk.search.candidates import find_candidates
from ilk.search.query import plain_query
from ilk.store.lookup import ids_of

PEER = (sys.executable, "-m", "benchmarks.indexing_peers")
QUERIES, LONG_QUERIES, LONG_WORDS, CANDIDATES = 400, 100, 30, 100


def build(real: Path, folder: Path, count: int) -> Cost:
    if not (folder / "dump").exists():
        write_threads(real, folder / "dump", count)
    shutil.rmtree(folder / "index", ignore_errors=True)
    read_through(folder / "dump")
    cost = run(ILK, "index", folder / "dump", "--index", folder / "index")
    print(f"{count:,} threads: {cost}", flush=True)
    return cost


def indexing(real: Path, work: Path, count: int) -> list[Figure]:
    folder = work / f"threads-{count}"
    tenth = build(real, work / f"threads-{count // 10}", count // 10)
    whole, posts = build(real, folder, count), folder / "dump/Posts.xml"
    read_through(posts)
    peer = run(*PEER, "bm25s", posts, folder / "bm25s")
    shutil.rmtree(folder / "bm25s")
    print(f"lxml, selectolax and bm25s: {peer}", flush=True)
    return [
        at_most("peak memory, MB", whole.megabytes, 4000),
        at_least("times faster than lxml, selectolax and bm25s", peer.seconds / whole.seconds, 2),
        *growth(tenth, whole),
    ]


def sample_queries(index: Index) -> tuple[list[str], list[str], list[str]]:
    """Ids of threads, their titles, and long queries of the titles' commonest words."""
    snapshot, chance = index.snapshot(), random.Random(0)
    rows = chance.sample(np.flatnonzero(snapshot.live).tolist(), QUERIES)
    titles = [" ".join(re.findall(r"[a-z]+", t.lower())) for t in snapshot.strings("title", rows)]
    words, counts = np.unique(" ".join(titles).split(), return_counts=True)
    common = words[np.argsort(-counts)[:100]].tolist()
    long = [" ".join(chance.sample(common, LONG_WORDS)) for _ in range(LONG_QUERIES)]
    return ids_of(snapshot, rows), [title for title in titles if title], long


def bm25_stage(index: Index, folder: Path, queries: list[str]) -> Figure:
    """Both give their best hundred, parsing included."""
    if not (folder / "tantivy").exists():
        run(*PEER, "tantivy", folder / "dump/Posts.xml", folder / "tantivy")
    read_through(folder / "tantivy")
    peer, snapshot = tantivy.Index.open(str(folder / "tantivy")), index.snapshot()
    searcher = peer.searcher()

    def ours(text: str) -> object:
        query = plain_query(text)
        return find_candidates(Matches(snapshot, query.hashes), query, snapshot.live, CANDIDATES)

    def theirs(text: str) -> object:
        return searcher.search(peer.parse_query(text, ["text"]), CANDIDATES, count=False)

    medians = [
        percentile(milliseconds(call, queries * 2)[len(queries) :], 50) for call in (ours, theirs)
    ]
    print("BM25 stage, median: ilk {:.2f} ms, tantivy {:.2f} ms".format(*medians), flush=True)
    return at_least("BM25 stage, times faster than tantivy", medians[1] / medians[0], 2)


def querying(folder: Path) -> list[Figure]:
    read_through(folder / "index")
    index = Index(folder / "index")
    ids, titles, long = sample_queries(index)
    prefixes = [title[: 2 + number % 20] for number, title in enumerate(titles)]

    def p95(name: str, call: object, arguments: list[str], most: float) -> Figure:
        milliseconds(call, arguments[:20])
        return at_most(
            f"{name}, ms at p95", percentile(milliseconds(call, arguments[20:]), 95), most
        )

    figures = [
        bm25_stage(index, folder, titles),
        p95("ranked query, titles", index.search, titles, 20),
        p95(f"ranked query, {LONG_WORDS} common words", index.search, long, 20),
        p95("`suggest`", index.suggest, prefixes, 5),
        p95("`similar`", index.similar, ids, 20),
    ]
    one_shot = median_seconds(ILK, "search", titles[0], "--index", index.path)
    stored = sum(path.stat().st_size for path in index.path.rglob("*") if path.is_file())
    return [
        *figures,
        at_most("a whole `ilk search`, seconds", one_shot, 0.5),
        at_most(
            "index, caches included, over XML",
            stored / (folder / "dump/Posts.xml").stat().st_size,
            0.7,
        ),
        at_most("adding 100 items, seconds", add_items(index, folder, titles[:100]).seconds, 2),
    ]


def add_items(index: Index, folder: Path, titles: list[str]) -> Cost:
    records = (json.dumps({"title": title, "text": title * 30}) for title in titles)
    (folder / "added.jsonl").write_text("\n".join(records))
    cost = run(ILK, "index", folder / "added.jsonl", "--index", index.path)
    index.remove("added")
    return cost


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", type=Path, help="a folder with real Posts.xml files below it")
    parser.add_argument("work", type=Path, help="where dumps are made, and kept for the next run")
    parser.add_argument("--count", type=int, default=1_000_000)
    parser.add_argument("--queries-only", action="store_true", help="use the last run's index")
    given = parser.parse_args()
    built = [] if given.queries_only else indexing(given.real, given.work, given.count)
    print_figures(*built, *querying(given.work / f"threads-{given.count}"))
