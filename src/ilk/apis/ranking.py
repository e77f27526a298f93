"""Ranking (API, item) pairs by three likenesses: question to API, API to item, question to item."""

from typing import NamedTuple

import numpy as np

from ilk.apis.candidates import Ranker, likely_apis, shipped_ranker
from ilk.apis.guide import Guide
from ilk.apis.matching import Match
from ilk.apis.network import softmax
from ilk.arrays import Array
from ilk.store.filters import Filters, select
from ilk.store.snapshot import Snapshot
from ilk.text.languages import canonical_language

# A pair's score falls by this power of e for each unit of closeness below its API's best.
_CLOSENESS_POWER = 1.0
# An API's nth item is worth n to the power of minus this, so that several APIs show. A further
# bare title adds least. The first was chosen on titles held out of indexes of threads and docs.
_AS_PASSAGE, _AS_TITLE = 0.8, 2.5
_RENOWN_POWER = 16.0
# Beside a question that names a language, an API of another one is this much less likely.
_OTHER_LANGUAGE = 0.02


class Pairs(NamedTuple):
    """The guide's pair numbers, best first, with their scores from 0 to 1."""

    numbers: Array
    scores: Array


def rank_pairs(
    snapshot: Snapshot, match: Match, filters: Filters, ranker: Ranker | None = None
) -> Pairs:
    """The pairs that answer a question or, given an API's name, those that best explain it."""
    guide = match.guide
    allowed = _allowed(snapshot, guide, filters)
    if match.named:
        apis = np.array(match.named)
        # Of several APIs with one name, the more used is the more likely meant.
        chances = softmax(_RENOWN_POWER * guide["renown"][apis])
        return best_pairs(guide, apis, chances, np.zeros(len(allowed), np.float32), allowed)
    apis, chances = likely_apis(match, allowed, ranker or shipped_ranker())
    chances = chances * _language_fit(guide, apis, match.query.forms)
    return best_pairs(guide, apis, chances, match.closeness, allowed)


def _allowed(snapshot: Snapshot, guide: Guide, filters: Filters) -> Array:
    """A mask of passages. Docs and threads are in the language of the APIs that they explain."""
    allowed: Array = select(snapshot, filters)[guide["rows"]]
    if filters.languages:
        spoken = np.isin(guide.languages, filters.languages)[guide["languages"]]
        explaining = np.zeros(len(allowed), np.bool_)
        explaining[guide["pair_passages"][spoken[guide["pair_apis"]]]] = True
        others = select(snapshot, Filters(filters.origins, filters.kinds, (), filters.tags))
        allowed |= explaining & others[guide["rows"]]
    return allowed


def _language_fit(guide: Guide, apis: Array, words: tuple[str, ...]) -> Array:
    named = np.isin(guide.languages, [canonical_language(word) for word in words if word != "go"])
    fits = named | (np.array(guide.languages) == "") | ~named.any()
    return np.where(fits[guide["languages"][apis]], 1, _OTHER_LANGUAGE)


def best_pairs(
    guide: Guide, apis: Array, chances: Array, closeness: Array, allowed: Array
) -> Pairs:
    of_apis = guide.pairs_of_apis(apis)
    kept = allowed[guide["pair_passages"][of_apis.values]]
    pairs, places = of_apis.values[kept], of_apis.owners[kept]
    passages = guide["pair_passages"][pairs]
    behind = _most(closeness[passages], places) - closeness[passages]
    # Relevance is in `worth` too. It ranks best counted twice.
    merits = guide["worth"][pairs] * guide["relevance"][pairs] * np.exp(-_CLOSENESS_POWER * behind)
    # An API's own entry explains it best, whatever words the question uses.
    merits = np.where(guide["is_own"][pairs], 1 + merits, merits)
    order = np.lexsort((-merits, places))
    _, firsts = np.unique(
        np.int64(len(apis)) * guide["rows"][passages[order]] + places[order], return_index=True
    )
    order = order[np.sort(firsts)]
    pairs, places, merits = pairs[order], places[order], np.minimum(merits[order], 1)
    scores = chances[places] * merits * _novelty(guide, pairs, places)
    best = np.argsort(-scores, kind="stable")
    return Pairs(pairs[best], scores[best])


def _novelty(guide: Guide, pairs: Array, places: Array) -> Array:
    """The pairs of each API lie together, best first."""
    firsts = places.searchsorted(places)
    powers = np.where(guide["is_title"][pairs], _AS_TITLE, _AS_PASSAGE)
    novelty: Array = (np.arange(len(pairs)) - firsts + 1) ** -powers
    return novelty


def _most(values: Array, groups: Array) -> Array:
    """For each value, the greatest of its group."""
    most = np.zeros(groups.max(initial=0) + 1, np.float32)
    np.maximum.at(most, groups, values)
    greatest: Array = most[groups]
    return greatest
