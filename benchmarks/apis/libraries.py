"""PLAN's libraries: their indexes, labels and questions, and how a ranking is scored."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.apis.data import Places, Question, lines_of, questions_in
from ilk import Index
from ilk.apis.joining import read_table
from ilk.apis.passages import other_passage
from ilk.apis.relevance import Examples
from ilk.apis.training import labelled_examples
from ilk.evaluation.metrics import precision, reciprocal_rank

MEASURES = ("P@5", "P@10", "P@15", "MRR")
_FOLDS, _ENOUGH_TITLES = 4, 250


class Library:
    def __init__(self, places: Places, folder: Path, number: int) -> None:
        self._places, self.name = places, folder.name
        self.records = lines_of(folder / "corpus.jsonl")
        self.questions = questions_in(folder / "queries.jsonl")
        self.index = places.indexed(f"plan-{self.name}", folder / "corpus.jsonl")
        self.snapshot = self.index.snapshot()
        self.table = read_table(self.snapshot)
        examples, rows, _ = labelled_examples(self.snapshot, self.table, folder / "labels.jsonl")
        self.examples = examples._replace(groups=np.full(len(rows), number))
        contents = map(self.snapshot.content, range(self.snapshot.size))
        self._titles = {c.key: other_passage(c, 0).title for c in contents if c.kind == "question"}
        self.example_titles = [self._titles.get(k, "") for k in self.snapshot.strings("key", rows)]
        labels = lines_of(folder / "labels.jsonl")
        self._relevant = {(_short(x["api"]), x["id"]) for x in labels if x["relevant"]}

    def measures(self, question: Question, pairs: Iterable[tuple[str, str]]) -> list[float]:
        """MEASURES of a ranking of (API, key) pairs."""
        wanted = set(map(_short, question.apis))
        right = {pair for pair in self._relevant if pair[0] in wanted}
        ranking = [(_short(api), key) for api, key in pairs]
        precisions = [precision(ranking, right, k) for k in (5, 10, 15)]
        return [*precisions, reciprocal_rank(ranking, right, 15)]

    def folds(self) -> list[tuple[Index, list[Question]]]:
        """Indexes that each lack some threads, with those threads' titles as questions."""
        apis = defaultdict(set)
        for record in self.records:
            apis[self._titles.get(record["id"], "")].update(record["apis"])
        titles, folds = sorted(apis.keys() - {""}), []
        for fold in range(min(_FOLDS, _FOLDS * _ENOUGH_TITLES // len(titles) + 1)):
            held, name = set(titles[fold::_FOLDS]), f"plan-{self.name}-{fold}"
            kept = (r for r in self.records if self._titles.get(r["id"]) not in held)
            index = self._places.indexed(name, self._places.written(name, kept))
            folds.append((index, [Question(title, sorted(apis[title])) for title in sorted(held)]))
        return folds


@cache
def libraries(places: Places) -> list[Library]:
    folders = sorted((places.data / "api" / "plan").iterdir())
    return [Library(places, folder, number) for number, folder in enumerate(folders)]


def examples_of(chosen: Iterable[Library], without: Library | None = None) -> Examples:
    """Libraries share a few threads, and those of `without` are left out everywhere."""
    unseen = set(without.example_titles) - {""} if without else set()
    parts = [
        one.examples.where(np.array([title not in unseen for title in one.example_titles]))
        for one in chosen
        if one is not without
    ]
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def _short(api: str) -> str:
    return api.rpartition(".")[2].lower()
