"""One order from the shortlists of several kinds, and from the matches below them."""

from math import log
from typing import NamedTuple

import numpy as np

from ilk.arrays import Array
from ilk.search.evidence import Evidence, best_matches
from ilk.search.ranker import Ranker
from ilk.search.reading import Asked
from ilk.store.lookup import ranked
from ilk.store.snapshot import Snapshot

# Among more items, more match by chance. Each e-fold of a kind's numbers costs it this much,
_CROWDING = 1.0
# up to this many times the numbers of the kind that it is compared with.
_MOST_CROWDED = 200
_DECIMALS = 4


class Ranking(NamedTuple):
    rows: Array
    scores: Array


def rank(asked: Asked, found: list[Evidence], ranker: Ranker, count: int) -> Ranking:
    """The best `count` (0 for all). A longer ranking starts with the shorter one."""
    best = ordered(asked.snapshot, found, ranker, count)
    if len(best.rows) == count or not any(evidence.is_cut for evidence in found):
        return best
    return _continued(asked, best, count)


def ordered(snapshot: Snapshot, found: list[Evidence], ranker: Ranker, count: int) -> Ranking:
    """The best `count` of the shortlists."""
    if not found:
        return Ranking(np.zeros(0, np.int64), np.zeros(0))
    scores = [ranker.scores(evidence) for evidence in found]
    if len(found) > 1:
        scores = [_among_kinds(snapshot, ranker, *pair) for pair in zip(found, scores, strict=True)]
    rows = np.concatenate([evidence.rows for evidence in found])
    rounded = np.concatenate(scores).round(_DECIMALS)
    order = ranked(snapshot, rows, rounded, count)
    return Ranking(rows[order], rounded[order])


def explanation(found: list[Evidence], ranker: Ranker, row: int, score: float) -> dict[str, float]:
    """Shares that add up to the score, largest first."""
    shares, rest = {}, "below_shortlist"
    for evidence in found:
        for place in np.flatnonzero(evidence.rows == row).tolist():
            shares, rest = ranker.shares(evidence, place), "among_kinds"
    shares[rest] = round(score - sum(shares.values()), _DECIMALS - 1)
    shown = ((name, round(share, _DECIMALS)) for name, share in shares.items())
    return dict(sorted((pair for pair in shown if pair[1]), key=lambda pair: -abs(pair[1])))


def _among_kinds(snapshot: Snapshot, ranker: Ranker, evidence: Evidence, own: Array) -> Array:
    """Text alone wins places for a kind. Its own model, votes and all, only says who gets them."""
    by_text = ranker.scores(evidence.as_doc())
    places = np.sort(own).searchsorted(own + 10**-_DECIMALS) - 1
    crowding = snapshot.memo("crowding", lambda: _crowding(snapshot))
    scores: Array = np.sort(by_text)[places] - crowding[evidence.kind]
    return scores


def _crowding(snapshot: Snapshot) -> dict[str, float]:
    numbers, names = snapshot.labels("kind")
    sizes = np.bincount(numbers[snapshot.live], minlength=len(names))
    least = max(sizes[sizes > 0].min(), sizes.max() / _MOST_CROWDED)
    return {n: _CROWDING * log(max(size / least, 1)) for n, size in zip(names, sizes, strict=True)}


def _continued(asked: Asked, best: Ranking, count: int) -> Ranking:
    """Below the shortlists, the other matches follow in BM25's order."""
    allowed = asked.allowed.copy()
    allowed[best.rows] = False
    rows, scores = best_matches(asked._replace(allowed=allowed), count and count - len(best.rows))
    below = (best.scores[-1] - 1 / (1 + scores)).round(_DECIMALS)
    return Ranking(np.append(best.rows, rows), np.append(best.scores, below))
