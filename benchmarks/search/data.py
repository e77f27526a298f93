"""The indexes and judged queries that the search benchmarks share."""

import argparse
import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ilk import Index
from ilk.evaluation.judgements import Judged, read_judgements
from ilk.store.filters import Filters, select
from ilk.store.snapshot import Snapshot


class Task(NamedTuple):
    index: Index
    queries: list[Judged]

    @property
    def snapshot(self) -> Snapshot:
        return self.index.snapshot()

    @property
    def selected(self):
        return select(self.snapshot, Filters())


def parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("work", type=Path, help="where indexes are kept for the next run")
    parser.add_argument("--no-embed", dest="embed", action="store_false", help="skip the model")
    return parser


def indexed(folder: Path, *sources: Path, embed: bool = False, **options: object) -> Index:
    folder.parent.mkdir(parents=True, exist_ok=True)
    index = Index(folder)
    index.index(sources, workers=1, **options)
    if embed:
        index.embed(workers=1)
    return index


def write_records(path: Path, records: Iterable[dict]) -> Path:
    text = "".join(f"{json.dumps(record)}\n" for record in records)
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists() or path.read_text("utf-8") != text:
        path.write_text(text, "utf-8")
    return path


def judged(index: Index, queries: Path) -> Task:
    task = Task(index, [])
    return task._replace(queries=read_judgements(task.snapshot, queries, task.selected))


def sites(data: Path, work: Path, embed: bool) -> dict[str, Task]:
    return {
        path.parent.name: judged(indexed(work / path.parent.name, path.parent, embed=embed), path)
        for path in sorted(data.glob("qa/*/queries.jsonl"))
    }


def cosqa(data: Path, work: Path, embed: bool) -> Task:
    index = indexed(work / "cosqa", data / "code-search/corpus.jsonl", embed=embed)
    return judged(index, data / "code-search/queries.jsonl")
