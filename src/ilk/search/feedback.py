"""Features of how much each candidate is like the best ones.

A question that restates the query says at length what the query says in brief, and the tags
of the best matches predict the query's. So a thread can rank well in words other than the user's.
"""

import numpy as np

from ilk.arrays import Array
from ilk.meaning.profiles import Profiles, weights_in
from ilk.search.matching import Features, dots
from ilk.store.gists import IN_LABELS

VOTED = ("restatement", "best")
# The best few matches vote, each with its score to this power.
_VOTERS, _VOTE_POWER = 8, 3
_LEAST_VOTE = 0.01


def votes_of(text: Features) -> Array:
    """Two rows of votes: for the candidates that restate the query, and for the best matches."""
    restated, scores = text["restates_query"], text["bm25"] + text["bm25_title"] / 2
    votes = np.zeros((len(VOTED), len(scores)), np.float32)
    votes[0] = restated * restated
    votes[0] *= restated.max() / max(votes[0].sum(), 1e-9)
    best = np.argsort(-scores, kind="stable")[:_VOTERS]
    votes[1, best] = scores[best] ** _VOTE_POWER
    votes[1] /= max(votes[1].sum(), 1e-9)
    return votes


def feedback_features(profiles: Profiles, votes: Array) -> Features:
    features = alike("meaning", profiles.words, votes)
    for name, own in zip(VOTED, votes, strict=True):
        voters = np.flatnonzero(own > _LEAST_VOTE)
        voted = profiles.weights[voters] * own[voters, None]
        shared = weights_in(profiles.gists, profiles.gists[voters], voted) * profiles.weights
        features[f"terms_like_{name}"] = np.sqrt(shared.sum(axis=1))
        features[f"tags_like_{name}"] = np.sqrt(dots(shared, profiles.gists & IN_LABELS > 0))
    return features


def alike(name: str, vectors: Array, votes: Array) -> Features:
    """What all the candidates share tells none apart, so their mean is taken away first."""
    voted = votes @ vectors - votes.sum(axis=1, keepdims=True) * vectors.mean(axis=0)
    closeness = voted @ vectors.T
    return {f"{name}_like_{whom}": row for whom, row in zip(VOTED, closeness, strict=True)}
