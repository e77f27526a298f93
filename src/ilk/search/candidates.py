"""The best items for a query by BM25, obeying its phrases and exclusions."""

import logging

import numpy as np

from ilk.arrays import Array
from ilk.bm25.matches import Matches, Weighting
from ilk.search.phrases import longer, obeys
from ilk.search.query import Phrase, Query
from ilk.store.lookup import ranked
from ilk.store.snapshot import Snapshot
from ilk.text.terms import term_hashes

# Reading this many texts takes a few seconds.
MOST_CHECKED = 20_000


def allowed_by(snapshot: Snapshot, query: Query, selected: Array) -> Array:
    """The selected rows that the postings alone do not rule out."""
    for phrase in query.required:
        selected = selected & _holding_all(snapshot, phrase)
    for phrase in query.excluded:
        if len(phrase.terms) == 1:
            selected = selected & ~_holding_all(snapshot, phrase)
    return selected


def find_candidates(
    matches: Matches, query: Query, allowed: Array, count: int, weighting: Weighting = Weighting()
) -> tuple[Array, Array]:
    """The `count` best rows (0 for all) and their scores, best first."""
    snapshot, weights = matches.snapshot, np.array(query.weights)
    must_read = longer(query.required + query.excluded)
    wanted = max(count, MOST_CHECKED) if must_read and count else count
    rows, scores = matches.best(weights, allowed, wanted, weighting)
    order = ranked(snapshot, rows, scores, wanted)
    if must_read:
        order = order[_obeying(snapshot, query, rows[order], count)]
        if len(order) < count and len(rows) >= wanted:
            message = "only the best %d items were read for the phrase; add words or use -n 0."
            logging.getLogger("ilk").warning(message, wanted)
    return rows[order], scores[order]


def _holding_all(snapshot: Snapshot, phrase: Phrase) -> Array:
    hashes = term_hashes(set(phrase.terms))
    holding: Array = Matches(snapshot, hashes).holders() == len(hashes)
    return holding


def _obeying(snapshot: Snapshot, query: Query, rows: Array, count: int) -> list[int]:
    in_doubt = np.full(len(rows), bool(longer(query.required)))
    for phrase in longer(query.excluded):
        in_doubt |= _holding_all(snapshot, phrase)[rows]
    places: list[int] = []
    for place, row in enumerate(rows.tolist()):
        if not in_doubt[place] or obeys(snapshot.content(row), query):
            places.append(place)
            if len(places) == count:
                break
    return places
