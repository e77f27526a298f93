"""Measures of one ranking, and tests of whether one ranker beats another.

A ranking lists distinct things, best first. `relevant` is a collection of them, or a mapping
from each to its grade, where 0 means not relevant. `k` is the cut, and 0 means none.
"""

import math
from collections.abc import Collection, Hashable, Mapping, Sequence

import numpy as np


def ndcg[T: Hashable](ranking: Sequence[T], relevant: Collection[T], k: int = 10) -> float:
    """Normalised discounted cumulative gain. A grade is its own gain, as in trec_eval."""
    grades = _grades(relevant)
    ideal = _discounted(sorted(grades.values(), reverse=True)[: k or None])
    return _discounted([grades.get(x, 0) for x in ranking[: k or None]]) / ideal if ideal else 0.0


def reciprocal_rank[T: Hashable](
    ranking: Sequence[T], relevant: Collection[T], k: int = 0
) -> float:
    """One over the rank of the first relevant thing. Its mean over queries is MRR."""
    grades = _grades(relevant)
    return next((1 / rank for rank, x in enumerate(ranking[: k or None], 1) if x in grades), 0.0)


def precision[T: Hashable](ranking: Sequence[T], relevant: Collection[T], k: int = 10) -> float:
    """The relevant share of the first k places. An empty place counts as a miss."""
    return _found(ranking, relevant, k) / (k or len(ranking) or 1)


def recall[T: Hashable](ranking: Sequence[T], relevant: Collection[T], k: int = 10) -> float:
    return _found(ranking, relevant, k) / (len(_grades(relevant)) or 1)


def wilcoxon(a: Sequence[float], b: Sequence[float]) -> float:
    """The two-sided p-value of the signed-rank test on paired scores; 1 if no pair differs."""
    from scipy import stats

    # Rounding lets equal differences tie, whatever arithmetic led to them.
    differences = np.round(np.subtract(a, b), 12)
    return float(stats.wilcoxon(differences[differences != 0]).pvalue) if differences.any() else 1.0


def cliffs_delta(a: Sequence[float], b: Sequence[float]) -> float:
    """How much more often a value of `a` is above one of `b` than below it, from -1 to 1."""
    ordered = np.sort(b)
    above = ordered.searchsorted(a, "left").sum()
    below = (len(b) - ordered.searchsorted(a, "right")).sum()
    return float(above - below) / (len(a) * len(b) or 1)


def _grades[T: Hashable](relevant: Collection[T]) -> dict[T, float]:
    if isinstance(relevant, Mapping):
        return {thing: grade for thing, grade in relevant.items() if grade > 0}
    return dict.fromkeys(relevant, 1.0)


def _found[T: Hashable](ranking: Sequence[T], relevant: Collection[T], k: int) -> int:
    return len(_grades(relevant).keys() & ranking[: k or None])


def _discounted(gains: Sequence[float]) -> float:
    return sum(gain / math.log2(rank + 1) for rank, gain in enumerate(gains, 1))
