"""Fitting one model's weights to graded shortlists."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np
from scipy.optimize import minimize

from ilk.arrays import Array, offsets_of
from ilk.search.ranker import FIXED

Method = Literal["pairwise", "ols"]

# More of a feature never lowers a score, unless it is one of these. A free fit to links turns
# against the title, since a linked question seldom has the same one.
_PENALTIES, _EITHER_WAY = ("closed", "test_file", "side_file"), ("brevity",)
# Moving a weight by one deviation of its feature must gain this much over all the examples.
_STIFFNESS = 6.0
_MOST_STEPS = 150


class Example(NamedTuple):
    """The (features, items) values of a shortlist, and each item's grade."""

    values: Array
    grades: Array
    weight: float = 1.0


def fit(
    names: Sequence[str], examples: Sequence[Example], method: Method, prior: Mapping[str, float]
) -> dict[str, float]:
    """Pairwise weights leave `prior` only as far as the examples demand."""
    free = [place for place, name in enumerate(names) if name not in FIXED]
    centred = [e.values[free].T - e.values[free].mean(axis=1) for e in examples]
    spreads = np.concatenate(centred).std(axis=0) + 1e-3
    examples = [e._replace(values=v / spreads) for e, v in zip(examples, centred, strict=True)]
    names = [names[place] for place in free]
    if method == "ols":
        weights = _least_squares(examples)
    else:
        start = np.array([prior.get(name, 0) for name in names]) * spreads
        weights = _minimised(_pairwise_loss(examples), start, [*map(_bounds, names)])
    return dict(zip(names, (weights / spreads).astype(float).round(3).tolist(), strict=True))


def _bounds(name: str) -> tuple[float | None, float | None]:
    return (None, 0) if name in _PENALTIES else (None, None) if name in _EITHER_WAY else (0, None)


def _least_squares(examples: Sequence[Example]) -> Array:
    """Scaled afterwards to the odds that pairwise weights give, so that kinds can be merged."""
    values = np.concatenate([e.values * e.weight**0.5 for e in examples], dtype=np.float64)
    grades = np.concatenate([e.grades * e.weight**0.5 for e in examples])
    weights: Array = np.linalg.lstsq(values, grades, rcond=1e-4)[0]
    weights /= max((values @ weights).std(), 1e-9)
    scored = [e._replace(values=(e.values @ weights)[:, None]) for e in examples]
    return weights * float(_minimised(_pairwise_loss(scored), np.zeros(1), [(0, None)])[0])


Loss = Callable[[Array], tuple[float, Array]]


def _pairwise_loss(examples: Sequence[Example]) -> Loss:
    """log(1 + sum of exp(worse - better)) for each relevant item, over all that are worse.

    The sum lets the few pairs at the top of a ranking decide, as they do for nDCG.
    """
    groups, shares = [], []
    for values, grades, weight in examples:
        for better in np.flatnonzero(grades > 0).tolist():
            # The item stays in its group: its difference of 0 gives the 1.
            worse = np.append(np.flatnonzero(grades < grades[better]), better)
            groups.append(values[worse] - values[better])
            shares.append(weight * grades[better] / grades.sum())
    differences, offsets = np.concatenate(groups, dtype=np.float32), offsets_of(map(len, groups))
    starts, sizes, importance = offsets[:-1], np.diff(offsets), np.array(shares)

    def loss(weights: Array) -> tuple[float, Array]:
        margins = differences @ weights.astype(np.float32)
        worst = np.maximum.reduceat(margins, starts)
        odds = np.exp(margins - np.repeat(worst, sizes))
        totals = np.add.reduceat(odds, starts)
        slopes = odds * np.repeat((importance / totals).astype(np.float32), sizes)
        return float(importance @ (worst + np.log(totals))), slopes @ differences

    return loss


def _minimised(
    loss: Loss, start: Array, bounds: Sequence[tuple[float | None, float | None]]
) -> Array:
    def penalised(weights: Array) -> tuple[float, Array]:
        (value, slope), moved = loss(weights), weights - start
        return value + _STIFFNESS * moved @ moved, slope + 2 * _STIFFNESS * moved

    options = {"maxiter": _MOST_STEPS, "ftol": 1e-7}
    best: Array = minimize(penalised, start, jac=True, bounds=bounds, options=options).x
    return best
