"""Features of how much each candidate is like the best ones.

A question that restates the query says at length what the query says in brief, and the tags
of the best matches predict the query's. So a thread can rank well in words other than the user's.
"""

import numpy as np

from ilk.arrays import Array
from ilk.meaning.profiles import Profiles, weights_in
from ilk.search.matching import Features
from ilk.store.gists import IN_LABELS

# The best few matches vote, each with its score to this power.
_VOTERS, _VOTE_POWER = 8, 3
_LEAST_VOTE = 0.01
_MOST_FADED = 0.85
_UNFADED = ("restates_query", "exact_title")


def with_feedback(text: Features, profiles: Profiles, vectors: Array | None) -> Features:
    """The more fully a question restates the query, the more its text takes the query's place."""
    votes, weights = _votes(text), profiles.weights
    restating = _shared_terms(profiles, votes[0], with_own=True)
    tags = _shared_terms(profiles, votes[1], with_own=False) * (profiles.gists & IN_LABELS > 0)
    by_restatement = {"terms_like_restatement": np.sqrt(np.vecdot(restating, weights))}
    by_query = text | {"predicted_tags": np.sqrt(np.vecdot(tags, weights))}
    for name, own in (("meaning", profiles.words), ("vector", vectors)):
        if own is not None:
            pair = _alike(own, votes)
            by_restatement[f"{name}_like_restatement"], by_query[f"{name}_like_best"] = pair
    kept = np.float32(1 - _MOST_FADED * text["restates_query"].max())
    faded = dict(zip(by_query, np.array([*by_query.values()], np.float32) * kept, strict=True))
    return faded | by_restatement | {name: text[name] for name in _UNFADED}


def _votes(text: Features) -> Array:
    """Three rows of votes: for what restates the query, for the best matches, and for all."""
    restated, scores = text["restates_query"], text["bm25"] + text["bm25_title"] / 2
    votes = np.zeros((3, len(scores)), np.float32)
    votes[0] = restated * restated
    votes[0] *= restated.max() / max(votes[0].sum(), 1e-9)
    best = np.argsort(-scores, kind="stable")[:_VOTERS]
    votes[1, best] = scores[best] ** _VOTE_POWER
    votes[1] /= max(votes[1].sum(), 1e-9)
    votes[2] = 1 / len(scores)
    return votes


def _alike(vectors: Array, votes: Array) -> tuple[Array, Array]:
    """To the restatement and to the best. What all share tells none apart, so it is taken away."""
    restating, best, anything = (votes @ vectors) @ vectors.T
    return restating - votes[0].sum() * anything, best - votes[1] - (1 - votes[1]) * anything


def _shared_terms(profiles: Profiles, votes: Array, *, with_own: bool) -> Array:
    """The voters' weight for each entry of each gist.

    A best match's vote for itself would only repeat BM25, and hide it from the explanation.
    """
    voters = np.flatnonzero(votes > _LEAST_VOTE)
    voted = profiles.weights[voters] * votes[voters, None]
    shared = weights_in(profiles.gists, profiles.gists[voters], voted)
    if not with_own:
        shared[voters] = np.maximum(shared[voters] - voted, 0)
    return shared
