"""Scores of a grouping against the truth."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np


class Score(NamedTuple):
    precision: float
    recall: float

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0

    def __str__(self) -> str:
        return f"F1 {self.f1:.3f} (precision {self.precision:.3f}, recall {self.recall:.3f})"


def b_cubed(found: Sequence[Hashable], truth: Sequence[Hashable]) -> Score:
    """Precision and recall of each item's group, averaged. A found -1 or None stands alone."""
    found = [("alone", at) if label in (-1, None) else label for at, label in enumerate(found)]
    found_sizes, true_sizes = Counter(found), Counter(truth)
    overlaps = Counter(zip(found, truth, strict=True)).items()
    return Score(
        sum(count * count / found_sizes[group] for (group, _), count in overlaps) / len(found),
        sum(count * count / true_sizes[group] for (_, group), count in overlaps) / len(found),
    )


def best_pair_score(scores: Sequence[float], truth: Sequence[bool]) -> tuple[Score, float]:
    """The best F1 that any threshold on the pairs' scores gives, and that threshold."""
    order = np.argsort(scores)[::-1]
    ranked, right = np.asarray(scores)[order], np.cumsum(np.asarray(truth)[order])
    cuts = np.flatnonzero(np.diff(ranked, append=-np.inf))
    best = cuts[np.argmax(right[cuts] / (cuts + 1 + right[-1]))]
    return Score(right[best] / (best + 1), right[best] / right[-1]), float(ranked[best])
