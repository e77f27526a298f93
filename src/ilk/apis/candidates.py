"""From a question to the APIs that may answer it, through similar threads and descriptions."""

from functools import cache
from typing import NamedTuple

import numpy as np

from ilk.apis.columns import Source
from ilk.apis.matching import Match
from ilk.apis.network import WEIGHTS, Network, softmax
from ilk.arrays import Array, best_first
from ilk.text.lexicon import places_of

# The right API is seldom lower than this by its votes, or by the language of its profile.
_BY_VOTES, _BY_ENTRY, _BY_PROFILE = 40, 25, 15
_LEAST_VOTE = 0.003


class Ranker(NamedTuple):
    """One network judges whether a passage is about what was asked; the other ranks the APIs."""

    passages: Network
    apis: Network


@cache
def shipped_ranker() -> Ranker:
    return Ranker(*(Network.load(WEIGHTS / name) for name in Ranker._fields))


def likely_apis(match: Match, allowed: Array, ranker: Ranker) -> tuple[Array, Array]:
    """Candidates from the allowed passages, in order of name, and chances that add up to 1."""
    neighbours = match.neighbours(allowed)
    if not len(neighbours):
        return neighbours, np.zeros(0)
    fits = ranker.passages.chances(match.passage_features(neighbours))
    apis, features = describe_candidates(match, neighbours, fits)
    return apis, softmax(ranker.apis.scores(features)) if len(apis) else np.zeros(0)


def describe_candidates(match: Match, neighbours: Array, fits: Array) -> tuple[Array, Array]:
    """The candidates, and their features. `fits` are the chances that the neighbours are apt."""
    guide = match.guide
    pairs = guide.pairs_of_passages(neighbours)
    apis, places = np.unique(guide["pair_apis"][pairs.values], return_inverse=True)
    votes = fits[pairs.owners] * guide["votes"][pairs.values]
    from_thread = guide["sources"][neighbours[pairs.owners]] == Source.THREAD
    is_own = guide["is_own"][pairs.values]
    owners = np.unique(guide["owners"][apis], return_inverse=True)[1]
    tallies = [
        _tally(places[chosen], votes[chosen], owners)
        for chosen in (from_thread, is_own, ~from_thread & ~is_own)
    ]
    models = (
        _log_odds(match, "api_model", apis),
        _log_odds(match, "owner_model", guide["owners"][apis]),
    )
    standing = guide["standing"][apis]
    kept = _best_of_each(
        (np.bincount(places, votes), _BY_VOTES),
        (tallies[1][1] * (0.1 + standing[:, 3]) ** 2, _BY_ENTRY),
        (models[0] + standing[:, 7], _BY_PROFILE),
    )
    apis = apis[kept]
    evidence = [np.log(_LEAST_VOTE + column[kept]) for tally in tallies for column in tally]
    evidence += [model[kept] / np.sqrt(1 + len(match.words)) for model in models]
    evidence += _term_features(match, apis)
    evidence.append(guide["api_vectors"][apis].astype(np.float32) @ match.vector)
    columns = [
        *evidence,
        *(column - column.max(initial=-99) for column in evidence),
        *_name_features(match, apis),
        *standing[kept].T,
        np.full(len(apis), np.log1p(len(match.words))),
        np.full(len(apis), votes[from_thread].sum() / max(votes.sum(), 1e-9)),
    ]
    return apis, np.stack(columns, axis=1).astype(np.float32)


def _tally(places: Array, votes: Array, owners: Array) -> list[Array]:
    """For each API: its votes, its best one, their root sum of squares, and its owner's votes."""
    best = np.zeros(len(owners), np.float32)
    np.maximum.at(best, places, votes)
    total, squares = (np.bincount(places, v, len(owners)) for v in (votes, votes**2))
    return [total, best, np.sqrt(squares), np.bincount(owners, total)[owners]]


def _log_odds(match: Match, model: str, chosen: Array) -> Array:
    """How much likelier the question's words are in each profile than in the whole index."""
    floors = match.guide[f"{model}_floors"]
    weights = match.term_weights / max(match.term_weights.max(initial=0), 1e-9)
    weights = np.sqrt(weights)
    gains = match.guide.summed(model, match.terms, weights, len(floors))
    odds: Array = gains[chosen] + floors[chosen] * weights.sum()
    return odds


def _term_features(match: Match, apis: Array) -> list[Array]:
    guide = match.guide
    gains = np.zeros((len(match.terms) + 1, len(apis)), np.float32)
    holders, values = guide.file.ragged("api_model"), guide["api_model_values"]
    for row, term in enumerate(match.terms.tolist()):
        own = holders.row(term)
        if len(own):
            places = places_of(own, apis)
            found = places < len(own)
            counts = np.expm1(values[holders.offsets[term] + places[found]].astype(np.float32)) * 60 * guide["term_shares"][term]
            gains[row, found] = counts / (guide["term_counts"][term] + 3)
    w = np.append(match.term_weights, 0) / max(match.term_weights.sum(), 1e-9)
    return [np.log(0.002 + gains.max(axis=0)), np.log(0.002 + gains.sum(axis=0)), w @ (gains > 0), w @ np.log(0.002 + gains)]


def _name_features(match: Match, apis: Array) -> list[Array]:
    own, owner = match.guide["name_words"][apis], match.guide["owner_words"][apis]
    blank = np.full_like(own, len(match.guide["hashes"]))
    tables = [np.hstack(parts) for parts in ((own, blank), (owner, blank), (owner, own))]
    likenesses = np.array(match.compare(np.vstack(tables)))
    return [*likenesses.reshape(-1, len(apis)), (own < blank).sum(axis=1)]


def _best_of_each(*rankings: tuple[Array, int]) -> Array:
    return np.unique(np.concatenate([best_first(scores, n)[:n] for scores, n in rankings]))
