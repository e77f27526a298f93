"""Counting a query's matches by origin, kind, language and tag."""

import numpy as np

from ilk.arrays import Array
from ilk.search.evidence import Evidence
from ilk.search.reading import Asked
from ilk.search.results import Facet
from ilk.store.snapshot import Snapshot

_MOST_VALUES = 20


def matching_rows(asked: Asked, found: list[Evidence]) -> Array:
    """A mask of the matches. Past the shortlists, no item is read to check a phrase."""
    matching = np.zeros(asked.snapshot.size, np.bool_)
    if any(evidence.is_cut for evidence in found):
        matching = asked.allowed & (asked.terms.matches.holders() > 0)
    for evidence in found:
        matching[evidence.rows] = True
    return matching


def facets_of(snapshot: Snapshot, matching: Array) -> dict[str, list[Facet]]:
    """`matching` is a mask of rows."""
    facets = {}
    for name in ("origin", "kind", "language"):
        numbers, names = snapshot.labels(name)
        facets[name] = _commonest(numbers[matching], names)
    tags, names = snapshot.label_sets("tags")
    return facets | {"tag": _commonest(tags.values[np.repeat(matching, tags.lengths)], names)}


def _commonest(numbers: Array, names: list[str]) -> list[Facet]:
    counts = np.bincount(numbers, minlength=len(names))
    best = np.argsort(-counts, kind="stable")[: _MOST_VALUES + 1].tolist()
    return [Facet(names[n], int(counts[n])) for n in best if names[n] and counts[n]][:_MOST_VALUES]
