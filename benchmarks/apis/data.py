"""Where the data lie, and the questions that are asked of them."""

import argparse
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ilk import Index
from ilk.sources.tables import read_table

# Titles kept out of BIKER's index: the first to train on, the rest to develop on.
TRAINING_TITLES, DEVELOPMENT_TITLES = 5000, 1500


class Question(NamedTuple):
    text: str
    apis: Sequence[str]


class Places(NamedTuple):
    data: Path
    work: Path
    javadoc: Path = Path("/usr/share/doc/openjdk-17-jre-headless/api")
    python_docs: Path = Path("/usr/share/doc/python3.11/html")
    python_source: Path = Path("/usr/lib/python3.11")

    @property
    def biker(self) -> Path:
        return self.data / "api" / "biker"

    def indexed(self, name: str, *sources: Path) -> Index:
        index = Index(self.work / name)
        index.index(list(sources))
        return index

    def written(self, name: str, records: Iterable[dict[str, Any]]) -> Path:
        path = self.work / f"{name}.jsonl"
        if not path.exists():
            self.work.mkdir(parents=True, exist_ok=True)
            path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
        return path


def places(description: str | None) -> Places:
    """From the command line. The defaults are where Debian's packages put things."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("work", type=Path, help="where indexes are built, and kept for next time")
    for name, default in Places._field_defaults.items():
        parser.add_argument(f"--{name.replace('_', '-')}", type=Path, default=default)
    return Places(**vars(parser.parse_args()))


def lines_of(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def questions_in(path: Path) -> list[Question]:
    return [Question(line["query"], line["apis"]) for line in lines_of(path)]


def everyday_questions(language: str, use: str) -> list[Question]:
    """Model-labelled questions about a standard library, to `train` or `develop` on, or `test`."""
    path = Path(__file__).with_name(f"{language}-questions.tsv")
    rows = read_table(path, ("use", "query", "apis"))
    return [Question(r.text("query"), r.items("apis")) for r in rows if r.text("use") == use]


def held_out_titles(places: Places) -> tuple[Path, list[Question]]:
    """BIKER's corpus less some titles, and those titles as questions."""
    records = lines_of(places.biker / "corpus.jsonl")
    order = np.random.default_rng(0).permutation(len(records))
    held, kept = np.split(order, [TRAINING_TITLES + DEVELOPMENT_TITLES])
    path = places.written("titles", (records[number] for number in sorted(kept)))
    return path, [Question(records[number]["title"], records[number]["apis"]) for number in held]
