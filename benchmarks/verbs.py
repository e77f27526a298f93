"""Time every verb through the command line, Python and REST, on any sources that you name.

They should hold a Stack Exchange dump with its links, and two or more folders of code.
"""

import argparse
import random
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import httpx
import numpy as np

from benchmarks.measure import ILK, median_seconds, milliseconds, percentile, print_table, run
from benchmarks.serving import serving
from ilk import Index
from ilk.store.filters import Filters, select
from ilk.store.lookup import ids_of

ASKED = 20


class Verb(NamedTuple):
    """Each of `cases` is the REST arguments of one call. In order, they are the command's too."""

    name: str
    cases: list[dict[str, str]]
    call: Callable[..., object]
    note: str = ""


def verbs(index: Index) -> Iterator[Verb]:
    snapshot, chance = index.snapshot(), random.Random(0)

    def some(kind: str) -> list[str]:
        rows = np.flatnonzero(select(snapshot, Filters(kinds=(kind,)))).tolist()
        return ids_of(snapshot, chance.choices(rows, k=ASKED))

    ids = {kind: some(kind) for kind in ("question", "code", "repo")}
    titles = [index.show(id).title for id in ids["question"]]
    halves = [{"q": title[: len(title) // 2]} for title in titles]
    yield Verb("status", [{}] * 3, index.status)
    yield Verb("check", [{}] * 3, index.check)
    yield Verb("show", [{"id": id} for id in ids["question"]], index.show)
    for name in ("search", "suggest", "correct", "concepts", "tag", "api"):
        yield Verb(name, halves, getattr(index, name))
    for kind, own in ids.items():
        yield Verb("similar", [{"id": id} for id in own], index.similar, f", {kind}")
    pairs = [{"a": a, "b": b} for a, b in zip(ids["code"], some("code"), strict=True)]
    yield Verb("compare", pairs, index.compare)
    yield Verb("families", [{}] * 3, index.families)
    yield Verb("family", [{"id": str(rank)} for rank in (1, 2, 3)], index.family)
    yield Verb("repos", [{}] * 3, lambda: index.repositories(n=10))
    yield Verb("topics", [{"id": id} for id in ids["repo"]], index.indexed_topics)
    yield Verb("cluster", [{}] * 3, index.cluster)


def _command(index: Index, verb: Verb) -> list[object]:
    words = list(verb.cases[0].values())
    if verb.name == "topics":
        words = [index.snapshot().origins[words[0].removesuffix(":.")][0].location]
    return [ILK, verb.name, "--json", "--index", index.path, "--", *words]


def _median(call: Callable[[dict[str, str]], object], verb: Verb) -> str:
    return f"{percentile(milliseconds(call, verb.cases), 50):,.1f}"


def measure(sources: list[Path], folder: Path) -> None:
    index, where = Index(folder), ("--index", folder)
    first = run(ILK, "index", *sources, *where).seconds
    rows = [["`index`", first, median_seconds(ILK, "index", *where, times=3), "", ""]]
    print(f"{index.status().items:,} items\n")
    for verb in (timed := list(verbs(index))):
        command = _command(index, verb)
        first, later = run(*command).seconds, median_seconds(*command, times=3)
        in_python = _median(lambda case, verb=verb: verb.call(*case.values()), verb)
        rows.append([f"`{verb.name}`{verb.note}", first, later, in_python])
    with serving(folder) as (_, port), httpx.Client(timeout=None, trust_env=False) as client:
        for row, verb in zip(rows[1:], timed, strict=True):
            url = f"http://127.0.0.1:{port}/api/{verb.name}"
            row.append(
                _median(lambda c, url=url: client.get(url, params=c).raise_for_status(), verb)
            )
    for words in ("families --unit function", "eval", "train ranker"):
        command = [ILK, *words.split(), "--json", *where]
        rows.append([f"`{words}`", run(*command).seconds, run(*command).seconds, "", ""])
    headers = ["Verb", "First command, s", "Later, s", "Python, ms", "REST, ms"]
    print_table(headers, ([name, f"{a:.2f}", f"{b:.2f}", *rest] for name, a, b, *rest in rows))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, nargs="+")
    with TemporaryDirectory() as scratch:
        measure(parser.parse_args().sources, Path(scratch, "index"))
