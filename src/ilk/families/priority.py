"""Priority: a weighted mean of percentiles, over the figures that are known.

Percentiles are the costly half and do not depend on the weights, so new weights answer at once.
"""

import math
from collections.abc import Iterable, Mapping

import numpy as np

from ilk.arrays import Array
from ilk.errors import UsageError
from ilk.families.results import DEFAULT_WEIGHTS

Weights = Mapping[str, float]
_NUDGE = 1e-9


def parse_weights(settings: Iterable[str] | None) -> dict[str, float]:
    weights = {}
    for setting in settings or ():
        name, _, value = setting.partition("=")
        try:
            weights[name] = float(value)
        except ValueError:
            raise UsageError(
                f"the weight {setting} is not NAME=NUMBER, as in origins=20."
            ) from None
    return weights


def checked_weights(changes: Weights | None) -> dict[str, float]:
    weights = dict(DEFAULT_WEIGHTS)
    for given, weight in (changes or {}).items():
        name = given.strip().lower().replace("-", "_").replace(" ", "_")
        if name not in weights:
            raise UsageError(f"there is no weight {given!r}. Choose from {', '.join(weights)}.")
        if not (math.isfinite(weight) and weight >= 0):
            raise UsageError(f"the weight of {name} is {weight}. Give a number from 0 up.")
        weights[name] = float(weight)
    return weights


def percentiles(values: Array, among: Array) -> Array:
    """Each value's place among the known ones that the mask picks; ties share the middle.

    Zero is the bottom however many share it, so no known zero outranks an unknown.
    """
    known = ~np.isnan(values) & among
    distinct, which, counts = np.unique(values[known], return_inverse=True, return_counts=True)
    places = np.full(len(values), np.nan)
    places[known] = ((np.cumsum(counts) - counts / 2) * (distinct > 0))[which] / known.sum()
    return places


def shares(values: Array, origins: Array, among: Array) -> Array:
    """Each value as a part of its origin's total over the rows `among`."""
    totals = np.bincount(origins, np.nan_to_num(values) * among)[origins]
    # Of equal shares, the greater count is ahead: in a short table every share can be 1.
    parts: Array = values / np.where(totals > 0, totals, 1) * (1 + _NUDGE * np.log1p(values))
    return parts


def contributions(places: Array, weights: Array, coverage: Array | float = 1) -> Array:
    """Parts that add up to each row's priority, with a column a figure; an unknown one is NaN.

    The weight of an unknown figure is spread over the others, so it neither raises nor lowers.
    One that is known of only some members, their `coverage`, pulls down only in proportion.
    """
    whole = ~np.isnan(places) * (weights / (weights.max() or 1))
    cautious = np.nansum(_weighted(places, whole * coverage), axis=1, keepdims=True)
    return _weighted(places, np.where(places < cautious, whole * coverage, whole))


def _weighted(places: Array, weights: Array) -> Array:
    totals = weights.sum(axis=1, keepdims=True)
    parts: Array = places * weights / np.where(totals > 0, totals, 1)
    return parts
