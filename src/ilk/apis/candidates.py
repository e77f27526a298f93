"""From a question to the APIs that may answer it, through similar threads and descriptions."""

from functools import cache
from typing import NamedTuple

import numpy as np

from ilk.apis.matching import Match
from ilk.apis.network import WEIGHTS, Network, softmax
from ilk.apis.voting import Votes
from ilk.arrays import Array, best_first
from ilk.text.lexicon import places_of

# The right API is seldom lower than this by all of: its votes, its own entry, its members' votes
# and the language of its profile.
_BY_VOTES, _BY_ENTRY, _BY_MEMBERS, _BY_PROFILE = 40, 30, 5, 15
_LEAST_CUE = 0.002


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
    return apis, softmax(ranker.apis.scores(features))


def describe_candidates(match: Match, neighbours: Array, fits: Array) -> tuple[Array, Array]:
    """The candidates, and their features. `fits` are the chances that the neighbours are apt."""
    guide, votes = match.guide, Votes(match, neighbours, fits)
    odds, renown = _log_odds(match, "api_model", votes.apis), guide["renown"][votes.apis]
    kept = _best_of_each(
        (votes.total(), _BY_VOTES),
        (votes.of_entries() * (0.05 + renown) ** 2, _BY_ENTRY),
        (votes.of_members(), _BY_MEMBERS),
        (odds + 5 * renown, _BY_PROFILE),
    )
    apis, length = votes.apis[kept], 1 + len(match.words)
    evidence = [
        *(column[kept] for column in votes.evidence()),
        odds[kept] / np.sqrt(length),
        _log_odds(match, "owner_model", guide["owners"][apis]) / np.sqrt(length),
        *_cue_features(match, apis),
        guide["api_vectors"][apis].astype(np.float32) @ match.vector,
        guide["api_text_vectors"][apis].astype(np.float32) @ match.vector,
    ]
    columns = [
        *evidence,
        *(column - column.max() for column in evidence),
        *_name_features(match, apis),
        *guide["standing"][apis].T,
        guide["focus"][apis],
        np.full(len(apis), np.log(length)),
        np.full(len(apis), votes.share_of_threads()),
    ]
    return apis, np.stack(columns, axis=1).astype(np.float32)


def _log_odds(match: Match, model: str, chosen: Array) -> Array:
    """How much likelier the question's words are in each profile than in the whole index."""
    weights = np.sqrt(match.term_weights / match.term_weights.max(initial=1e-9))
    floors = match.guide[f"{model}_floors"][chosen]
    odds: Array = weights @ match.guide.values(model, match.terms, chosen) + floors * weights.sum()
    return odds


def _cue_features(match: Match, apis: Array) -> list[Array]:
    """How strongly the question's words, and its pairs of words, point to each API."""
    guide, keys = match.guide, match.guide["pair_keys"]
    pairs = np.unique(places_of(keys, match.pairs))
    by_words = guide.values("word_cues", match.terms, apis)
    by_pairs = guide.values("pair_cues", pairs[pairs < len(keys)], apis)
    strengths = [
        strength
        for cues in (by_words, by_pairs)
        for strength in (cues.max(axis=0, initial=0), cues.sum(axis=0))
    ]
    shares = match.term_weights / max(match.term_weights.sum(), 1e-9)
    return [
        *(np.log(_LEAST_CUE + strength) for strength in strengths),
        shares @ (by_words > 0),
        shares @ np.log(_LEAST_CUE + by_words),
    ]


def _name_features(match: Match, apis: Array) -> list[Array]:
    """How the question matches the API's own name, its owner's, and the two together."""
    guide = match.guide
    own, owner = guide["name_words"][apis], guide["owner_words"][apis]
    blank = np.full_like(own, len(guide["hashes"]))
    tables = [np.hstack(parts) for parts in ((own, blank), (owner, blank), (owner, own))]
    likenesses = np.array(match.compare(np.vstack(tables)))
    return [
        *likenesses.reshape(-1, len(apis)),
        (own < blank).sum(axis=1),
        *(np.isin(guide["name_keys"][apis], keys) for keys in match.name_keys()),
    ]


def _best_of_each(*rankings: tuple[Array, int]) -> Array:
    return np.unique(np.concatenate([best_first(scores, n)[:n] for scores, n in rankings]))
