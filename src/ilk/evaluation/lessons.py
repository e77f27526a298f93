"""What a ranker learns from: the very shortlists that it will be given, with their grades."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ilk.arrays import Array
from ilk.evaluation.fitting import Example, Method, fit
from ilk.evaluation.judgements import Judged
from ilk.search.evidence import Evidence, gather
from ilk.search.ranker import Ranker
from ilk.search.reading import ask
from ilk.store.snapshot import Snapshot

# What a link teaches with the asking question hidden, and what recalling that question teaches.
HIDDEN_WEIGHT, RECALLED_WEIGHT = 1.0, 0.3
_RECALLED_SHARE = 0.5


class Lesson(NamedTuple):
    judged: Judged
    found: list[Evidence]
    weight: float = 1.0


def lesson(
    snapshot: Snapshot, judged: Judged, selected: Array, weight: float = 1, *, embedded: bool = True
) -> Lesson:
    return Lesson(judged, gather(ask(snapshot, judged.query, selected, embedded=embedded)), weight)


def lessons_of_link(
    snapshot: Snapshot, judged: Judged, selected: Array, *, embedded: bool = True
) -> list[Lesson]:
    """A link alone teaches that every query is some title, and that fame beats a close match.

    So it is also learned with the asker hidden, and the asker is sought by half of its title.
    """
    (asker,) = judged.excluded
    hidden = selected.copy()
    hidden[asker] = False
    recalled = Judged(half_remembered(judged.query), {asker: 1})
    return [
        lesson(snapshot, judged, selected, embedded=embedded),
        lesson(snapshot, judged, hidden, HIDDEN_WEIGHT, embedded=embedded),
        lesson(snapshot, recalled, selected, RECALLED_WEIGHT, embedded=embedded),
    ]


def half_remembered(title: str) -> str:
    words = title.split()
    count = min(len(words), max(3, round(len(words) * _RECALLED_SHARE)))
    return " ".join(
        words[at] for at in sorted(random.Random(title).sample(range(len(words)), count))
    )


def learn(lessons: Iterable[Lesson], method: Method, old: Ranker) -> Ranker:
    """`old`, with new weights for each model that the lessons have relevant items for."""
    examples = defaultdict(list)
    for evidence, example in examples_of(lessons):
        examples[evidence.model, evidence.names].append(example)
    fitted = {
        model: fit(names, own, method, old.weights.get(model, {}))
        for (model, names), own in examples.items()
    }
    return Ranker(old.weights | fitted)


def examples_of(lessons: Iterable[Lesson]) -> Iterator[tuple[Evidence, Example]]:
    """An item whose title is the query comes first whatever is learned, so it is left out."""
    for judged, found, weight in lessons:
        for evidence in found:
            rows = evidence.rows.tolist()
            grades = np.array([judged.grades.get(row, 0) for row in rows], np.float32)
            kept = np.array([row not in judged.excluded for row in rows])
            kept &= evidence.values[evidence.names.index("exact_title")] == 0
            if len(np.unique(grades[kept])) > 1:
                yield evidence, Example(evidence.values[:, kept], grades[kept], weight)
