"""Running judged queries through rankers, and summing up how they did."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from ilk import progress
from ilk.arrays import Array
from ilk.errors import UsageError
from ilk.evaluation import metrics
from ilk.evaluation.judgements import Judged
from ilk.evaluation.results import Comparison, Evaluation, Measures
from ilk.search.candidates import find_candidates
from ilk.search.evidence import gather
from ilk.search.ranker import Ranker, ranker_of, shipped_ranker
from ilk.search.ranking import rank
from ilk.search.reading import ask
from ilk.store.snapshot import Snapshot

RANKERS = ("current", "shipped", "no-vectors", "bm25")
_MEASURES = (metrics.ndcg, metrics.reciprocal_rank, metrics.precision, metrics.recall)
# Gives the best rows for a query.
Search = Callable[[str, int], Array]


def evaluate(
    snapshot: Snapshot, queries: Sequence[Judged], selected: Array, rankers: Sequence[str], k: int
) -> Evaluation:
    searches = [_search_by(snapshot, selected, name) for name in rankers]
    scores = np.zeros((len(rankers), len(queries), len(_MEASURES)))
    with progress.task("Searching", len(queries)) as advance:
        for number, judged in enumerate(queries):
            rankings = (search(judged.query, k + len(judged.excluded)) for search in searches)
            scores[:, number] = [measured(rows, judged, k) for rows in rankings]
            advance(1)
    return summary(list(zip(rankers, scores, strict=True)), k)


def measured(rows: Array, judged: Judged, k: int) -> list[float]:
    """nDCG, reciprocal rank, precision and recall."""
    ranking = [row for row in rows.tolist() if row not in judged.excluded]
    return [measure(ranking, judged.grades, k) for measure in _MEASURES]


def summary(scores: Sequence[tuple[str, Array]], k: int) -> Evaluation:
    """From each ranker's (queries, measures) scores. Two rankers are also compared."""
    means = [Measures(name, *own.mean(axis=0).round(4).tolist()) for name, own in scores]
    ndcgs = [own[:, 0].tolist() for _, own in scores]
    return Evaluation(len(ndcgs[0]), k, means, _compared(*ndcgs) if len(ndcgs) == 2 else None)


def _compared(a: list[float], b: list[float]) -> Comparison:
    gains = np.subtract(a, b)
    return Comparison(
        gain=round(float(gains.mean()), 4),
        wins=int((gains > 0).sum()),
        losses=int((gains < 0).sum()),
        p_value=float(f"{metrics.wilcoxon(a, b):.3g}"),
        cliffs_delta=round(metrics.cliffs_delta(a, b), 4),
    )


def _search_by(snapshot: Snapshot, selected: Array, name: str) -> Search:
    if name == "bm25":
        return partial(_by_bm25, snapshot, selected)
    if name in RANKERS:
        ranker = shipped_ranker() if name == "shipped" else ranker_of(snapshot)
    elif Path(name).is_file():
        ranker = Ranker.load(Path(name))
    else:
        raise UsageError(f"there is no ranker {name!r}. Give a file or {', '.join(RANKERS)}.")

    def search(text: str, count: int) -> Array:
        asked = ask(snapshot, text, selected, embedded=name != "no-vectors")
        return rank(asked, gather(asked), ranker, count).rows

    return search


def _by_bm25(snapshot: Snapshot, selected: Array, text: str, count: int) -> Array:
    asked = ask(snapshot, text, selected, embedded=False)
    return find_candidates(asked.terms.matches, asked.query, asked.allowed, count)[0]
