"""Training an index's own ranker, which is kept only if it does better on unseen queries."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ilk import progress
from ilk.arrays import Array
from ilk.errors import IlkError
from ilk.evaluation.evaluating import measured, summary
from ilk.evaluation.fitting import Method
from ilk.evaluation.judgements import Judged, judged_queries
from ilk.evaluation.lessons import Lesson, learn, lesson, lessons_of_link
from ilk.evaluation.results import Training
from ilk.search.ranker import TRAINED, Ranker, Weights, ranker_of, shipped_ranker
from ilk.search.ranking import ordered
from ilk.store.derived import model_path
from ilk.store.locking import writing
from ilk.store.snapshot import Snapshot

FOLDS = 5
_CUT = 10


def train_ranker(
    snapshot: Snapshot, judgements: Path | None, selected: Array, method: Method
) -> Training:
    queries = judged_queries(snapshot, judgements, selected)
    if len(queries) < FOLDS:
        raise IlkError(
            f"{len(queries)} judged queries are too few to check a ranker on. Give {FOLDS} or more."
        )
    lessons = _lessons(snapshot, queries, selected, are_links=not judgements)
    old = ranker_of(snapshot)
    before = np.array([score(snapshot, own[0], old) for own in lessons])
    after = _cross_validated(snapshot, lessons, method)
    evaluation = summary([("new", after), ("old", before)], _CUT)
    if evaluation.rankers[0].ndcg <= evaluation.rankers[1].ndcg:
        return Training(method, False, evaluation)
    new, path = _learned(lessons, method), model_path(snapshot, TRAINED)
    # Models that were not trained now stay as they were, and shipped ones follow new versions.
    shipped = shipped_ranker().weights
    weights = _own(old, shipped) | _own(new, shipped)
    with writing(snapshot.folder):
        Ranker(weights).save(path)
    return Training(method, True, evaluation, str(path))


def score(snapshot: Snapshot, lesson: Lesson, ranker: Ranker) -> list[float]:
    count = _CUT + len(lesson.judged.excluded)
    return measured(ordered(snapshot, lesson.found, ranker, count).rows, lesson.judged, _CUT)


def _lessons(
    snapshot: Snapshot, queries: Sequence[Judged], selected: Array, *, are_links: bool
) -> list[list[Lesson]]:
    """For each query, the query as it was judged and then any variants."""
    lessons = []
    with progress.task("Searching", len(queries)) as advance:
        for judged in queries:
            if are_links:
                lessons.append(lessons_of_link(snapshot, judged, selected))
            else:
                lessons.append([lesson(snapshot, judged, selected)])
            advance(1)
    return lessons


def _cross_validated(snapshot: Snapshot, lessons: list[list[Lesson]], method: Method) -> Array:
    folds, scores = np.random.default_rng(0).permutation(len(lessons)) % FOLDS, {}
    for fold in range(FOLDS):
        ranker = _learned([lessons[at] for at in np.flatnonzero(folds != fold)], method)
        for at in np.flatnonzero(folds == fold).tolist():
            scores[at] = score(snapshot, lessons[at][0], ranker)
    return np.array([scores[at] for at in range(len(lessons))])


def _learned(lessons: list[list[Lesson]], method: Method) -> Ranker:
    """Always from the shipped weights: the index's own may have seen the held-out queries."""
    return learn([each for own in lessons for each in own], method, shipped_ranker())


def _own(ranker: Ranker, shipped: Weights) -> Weights:
    return {model: own for model, own in ranker.weights.items() if own != shipped.get(model)}
