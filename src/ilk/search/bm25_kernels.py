"""Scoring one segment. These are array expressions, so they are quick uncompiled too."""

import numpy as np

from ilk.arrays import Array
from ilk.compiled import array_step, kernel

# A binary search costs about as much as scoring this many postings.
_SEARCH_COST = 12


@kernel
def find_postings(known: Array, offsets: Array, hashes: Array, starts: Array, stops: Array) -> None:
    """Write where each term's postings start and stop; both are equal if it has none."""
    places = np.searchsorted(known, hashes)
    starts[:] = offsets[places]
    stops[:] = offsets[np.searchsorted(known, hashes, "right")]


@array_step
def _gain(codes: Array, norms: Array, bonuses: Array, counts: Array) -> Array:
    count = counts[codes]
    gain: Array = bonuses[codes] + count / (count + norms)
    return gain


@kernel
def score_segment(
    postings: Array,
    codes: Array,
    norms: Array,
    allowed: Array,
    starts: Array,
    stops: Array,
    weights: Array,
    bounds: Array,
    bonuses: Array,
    counts: Array,
    floor: float,
) -> tuple[Array, Array]:
    """The allowed items that score `floor` or more, and their scores.

    Terms come weightiest first, and `bounds[t]` is the most that terms t and later can add. Once
    those cannot lift an unseen item to the floor, they are only looked up for the items seen.
    """
    scores = np.zeros(len(norms), np.float32)
    term = 0
    while term < len(weights) and bounds[term] >= floor:
        items = postings[starts[term] : stops[term]]
        held = codes[starts[term] : stops[term]]
        scores[items] += weights[term] * _gain(held, norms[items], bonuses, counts)
        term += 1
    seen = np.flatnonzero((scores > max(floor - bounds[term], 0)) & allowed)
    while term < len(weights) and len(seen):
        items = postings[starts[term] : stops[term]]
        held = codes[starts[term] : stops[term]]
        if len(seen) * _SEARCH_COST < len(items):
            places = np.minimum(np.searchsorted(items, seen.astype(np.uint16)), len(items) - 1)
            places = places[items[places] == seen]
            items, held = items[places], held[places]
        scores[items] += weights[term] * _gain(held, norms[items], bonuses, counts)
        term += 1
        seen = seen[scores[seen] > floor - bounds[term]]
    return seen, scores[seen]
