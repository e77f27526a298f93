"""Scoring one segment. The kernels are quick uncompiled too: their steps are array expressions."""

from typing import Any

import numpy as np

from ilk.arrays import Array
from ilk.compiled import compiled_as, kernel, step

# A search for one item costs about as much as scoring this many postings.
_SEARCH_COST = 12
_SAMPLE = 64


@kernel
def find_postings(known: Array, offsets: Array, hashes: Array, starts: Array, stops: Array) -> None:
    """Write where each term's postings start and stop; both are equal if it has none."""
    places = np.searchsorted(known, hashes)
    starts[:] = offsets[places]
    stops[:] = offsets[np.searchsorted(known, hashes, "right")]


@kernel
def find_codes(postings: Array, codes: Array, starts: Array, stops: Array, items: Array) -> Array:
    """The (terms, items) codes; 0 where an item lacks a term."""
    found = np.empty((len(starts), len(items)), np.int64)
    for term in range(len(starts)):
        found[term] = np.searchsorted(postings[starts[term] : stops[term]], items)
    found += starts.reshape(-1, 1)
    places = np.minimum(found, len(postings) - 1)
    held = (found < stops.reshape(-1, 1)) & (postings.take(places) == items)
    known: Array = codes.take(places) * held
    return known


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
    table: Array,
    floor: float,
) -> tuple[Array, Array]:
    """The allowed items that score `floor` or more, and their scores.

    Terms come weightiest first, and `bounds[t]` is the most that terms t and later can add. Once
    those cannot lift an unseen item to the floor, they are only looked up for the items seen.
    """
    scores = np.zeros(len(norms), np.float32)
    seen, pruning = np.zeros(0, np.int64), False
    for term in range(len(weights) + 1):
        least = np.float32(max(floor - bounds[term], 0))
        if pruning:
            seen = seen[scores[seen] > least]
        elif term == len(weights) or _is_time_to_prune(scores, least, stops[term] - starts[term]):
            seen, pruning = np.flatnonzero((scores > least) & allowed), True
        if term == len(weights) or (pruning and not len(seen)):
            break
        items, held = postings[starts[term] : stops[term]], codes[starts[term] : stops[term]]
        if pruning and len(seen) * _SEARCH_COST < len(items):
            places = _places_of(seen, items, len(norms))
            items, held = items[places], held[places]
        _add(scores, items, held, weights[term], norms, table)
    return seen, scores[seen]


@step
def _gain(code: Any, norm: Any, table: Array) -> Any:
    count = table[:, 1][code]
    return table[:, 0][code] + count / (count + norm)


def _add_each(
    scores: Array, items: Array, codes: Array, weight: float, norms: Array, table: Array
) -> None:
    for place in range(len(items)):
        scores[items[place]] += weight * _gain(codes[place], norms[items[place]], table)


@compiled_as(_add_each)
def _add(
    scores: Array, items: Array, codes: Array, weight: float, norms: Array, table: Array
) -> None:
    # NumPy would widen the indices at each use.
    places = items.astype(np.intp)
    scores[places] += weight * _gain(codes.astype(np.intp), norms[places], table)


def _walk_to_places(wanted: Array, items: Array, size: int) -> Array:
    """Items are spread about evenly, so a guess lands within a cache line or two."""
    places, found = np.empty(len(wanted), np.int64), 0
    place, density, last = 0, len(items) / size, len(items) - 1
    for item in wanted:
        for _ in range(3):
            place = min(max(place + int((item - items[place]) * density), 0), last)
        while place > 0 and items[place] > item:
            place -= 1
        while place < last and items[place] < item:
            place += 1
        places[found] = place
        found += items[place] == item
    return places[:found]


@compiled_as(_walk_to_places)
def _places_of(wanted: Array, items: Array, size: int) -> Array:
    """Where those of the wanted items that are among `items` stand. Both ascend."""
    places = np.minimum(items.searchsorted(wanted.astype(np.uint16)), len(items) - 1)
    found: Array = places[items[places] == wanted]
    return found


@step
def _is_time_to_prune(scores: Array, least: np.float32, postings: int) -> bool:
    """Told from a sample: listing the items seen pays only once they are few."""
    if least <= 0:
        return False
    above = 0
    for item in range(0, len(scores), len(scores) // _SAMPLE + 1):
        above += scores[item] > least
    return bool(above * len(scores) * _SEARCH_COST <= postings * _SAMPLE)
