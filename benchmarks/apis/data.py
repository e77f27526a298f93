"""The data sets, their indexes, and how a ranking is scored on each."""

import argparse
import json
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ilk import Index
from ilk.apis.joining import Table, read_table
from ilk.apis.relevance import Examples
from ilk.apis.training import labelled_examples
from ilk.evaluation.metrics import precision, reciprocal_rank
from ilk.sources.tables import read_table as read_rows

PAIR_MEASURES = ("P@5", "P@10", "P@15", "MRR")
# Titles kept out of BIKER's index: the first to train on, the rest to develop on.
TRAINING_TITLES, DEVELOPMENT_TITLES = 5000, 1500


class Question(NamedTuple):
    text: str
    apis: Sequence[str]


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds plan/ and biker/")
    parser.add_argument("work", type=Path, help="where indexes are built, and kept for next time")
    parser.add_argument("--javadoc", default="/usr/share/doc/openjdk-17-jre-headless/api")
    parser.add_argument("--python-docs", default="/usr/share/doc/python3.11/html")
    return parser


def lines_of(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def questions_in(path: Path) -> list[Question]:
    return [Question(line["query"], line["apis"]) for line in lines_of(path)]


def everyday_questions(language: str, use: str) -> list[Question]:
    """Model-labelled everyday questions about a standard library, to `train` on or to `test`."""
    rows = read_rows(Path(__file__).with_name(f"{language}-questions.tsv"), ("use", "query", "apis"))
    return [Question(r.text("query"), r.items("apis")) for r in rows if r.text("use") == use]


def indexed(folder: Path, *sources: Path | str) -> Index:
    index = Index(folder)
    index.index(list(sources))
    return index


def held_out_titles(data: Path, work: Path) -> tuple[Path, list[Question]]:
    """BIKER's corpus less some titles, and those titles as questions."""
    records = lines_of(data / "biker" / "corpus.jsonl")
    order = np.random.default_rng(0).permutation(len(records))
    held, kept = np.split(order, [TRAINING_TITLES + DEVELOPMENT_TITLES])
    path = work / "titles.jsonl"
    if not path.exists():
        work.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(f"{json.dumps(records[number])}\n" for number in sorted(kept)))
    return path, [Question(records[number]["title"], records[number]["apis"]) for number in held]


class Library:
    """One of PLAN's libraries, indexed."""

    def __init__(self, folder: Path, work: Path, number: int) -> None:
        self.name, self.folder = folder.name, folder
        self.index = indexed(work / f"plan-{self.name}", folder / "corpus.jsonl")
        self.snapshot = self.index.snapshot()
        self.table: Table = read_table(self.snapshot)
        examples = labelled_examples(self.snapshot, self.table, folder / "labels.jsonl")[0]
        self.examples = examples._replace(groups=np.full(len(examples.groups), number))
        labels = lines_of(folder / "labels.jsonl")
        self._relevant = {(_short(x["api"]), x["id"]) for x in labels if x["relevant"]}

    @property
    def questions(self) -> list[Question]:
        return questions_in(self.folder / "queries.jsonl")

    def measures(self, question: Question, pairs: Iterable[tuple[str, str]]) -> list[float]:
        """PAIR_MEASURES of a ranking of (API, key) pairs."""
        wanted = set(map(_short, question.apis))
        right = {pair for pair in self._relevant if pair[0] in wanted}
        ranking = [(_short(api), key) for api, key in pairs]
        precisions = [precision(ranking, right, k) for k in (5, 10, 15)]
        return [*precisions, reciprocal_rank(ranking, right, 15)]


@cache
def libraries(data: Path, work: Path) -> list[Library]:
    folders = sorted((data / "plan").iterdir())
    return [Library(folder, work, number) for number, folder in enumerate(folders)]


def examples_of(chosen: Iterable[Library]) -> Examples:
    return Examples(*map(np.concatenate, zip(*(one.examples for one in chosen), strict=True)))


def api_rank(index: Index, question: Question, rows: int) -> float:
    """The reciprocal rank, cut at 10, among the distinct APIs of the first rows."""
    apis = dict.fromkeys(hit.api for hit in index.api(question.text, rows))
    return reciprocal_rank(list(apis), set(question.apis), 10)


def _short(api: str) -> str:
    return api.rpartition(".")[2].lower()
