"""Features of how well each candidate's text answers the query. Most run from 0 to 1."""

from typing import NamedTuple

import numpy as np

from ilk.arrays import Array
from ilk.meaning.profiles import HEAD_TERMS, Profiles, weights_in
from ilk.meaning.space import concept_space
from ilk.search.bm25 import Matches
from ilk.store.gists import IN_LABELS, MARK_BITS
from ilk.store.snapshot import Snapshot
from ilk.text.fields import FIELDS, field_counts
from ilk.text.lexicon import keys_of, lexicon, unit

Features = dict[str, Array]

_COUNTS = field_counts(np.arange(1 << 16))
# BM25's k1 of 1.2, split by its b of 0.75.
_FIXED_NORM, _LENGTH_NORM = 0.3, 0.9
# A head that is four fifths of the query counts as two fifths of a restatement.
_RESTATEMENT_POWER = 4
# The best few matches vote, each with its share of the best score to this power.
_VOTERS, _VOTE_POWER = 8, 3


class Candidates(NamedTuple):
    """Rows, their scores and profiles, and the (rows, terms) counts of the query's terms."""

    rows: Array
    bm25: Array
    profiles: Profiles
    codes: Array


def text_features(matches: Matches, hashes: Array, weights: Array, found: Candidates) -> Features:
    """`weights` are those of the query's terms before idf, and may be 0."""
    snapshot, keys = matches.snapshot, keys_of(hashes)
    shares = weights * matches.idf * (matches.item_counts > 0)
    shares /= max(shares.sum(), 1e-9)
    return {
        **_by_field(snapshot, found, shares),
        **_by_head(found.profiles, keys, shares),
        **_by_meaning(snapshot, found.profiles, keys, weights, matches.idf),
    }


def seed_weights(bm25: Array, restated: Array) -> Array:
    """Two rows of votes: for the candidates that restate the query, and for the best matches.

    A question that restates the query says at length what the query says in brief.
    """
    votes = np.zeros((2, len(bm25)), np.float32)
    votes[0] = restated / max(restated.sum(), 1)
    best = np.argsort(-bm25, kind="stable")[:_VOTERS]
    votes[1, best] = bm25[best] ** _VOTE_POWER
    votes[1] /= max(votes[1].sum(), 1e-9)
    return votes


def feedback_features(profiles: Profiles, votes: Array) -> Features:
    """How much each candidate is like those that were voted for."""
    features = {}
    labels = profiles.weights * (profiles.gists & IN_LABELS > 0)
    for name, own in zip(("restatement", "best"), votes, strict=True):
        voters = np.flatnonzero(own > 0.01)
        gists, shares = profiles.gists[voters], own[voters, None]
        terms = weights_in(profiles.gists, gists, profiles.weights[voters] * shares)
        features[f"terms_like_{name}"] = np.sqrt(_dots(terms, profiles.weights))
        tags = weights_in(profiles.gists, gists, unit(labels[voters]) * shares)
        features[f"tags_like_{name}"] = _dots(tags, unit(labels))
        features[f"words_like_{name}"] = profiles.words @ (own @ profiles.words)
        features[f"concepts_like_{name}"] = profiles.concepts @ (own @ profiles.concepts)
    return features


def _by_field(snapshot: Snapshot, found: Candidates, shares: Array) -> Features:
    counts = _COUNTS.take(found.codes, axis=0)
    lengths = snapshot.column("lengths")[found.rows]
    averages = snapshot.memo("field averages", lambda: _average_lengths(snapshot))
    relative = lengths / averages[snapshot.labels("kind").numbers[found.rows]]
    norms = (_FIXED_NORM + _LENGTH_NORM * relative).astype(np.float32)
    by_field = shares @ (counts / (counts + norms[:, None, :]))
    return {
        **{f"bm25_{name}": by_field[:, field] for field, name in enumerate(FIELDS)},
        "coverage": (found.codes > 0) @ shares,
    }


def _average_lengths(snapshot: Snapshot) -> Array:
    """(kinds, fields), over the live items."""
    kinds, names = snapshot.labels("kind")
    groups = np.where(snapshot.live, kinds, len(names))
    totals = [np.bincount(groups, field) for field in snapshot.column("lengths").T]
    averages: Array = np.transpose(totals / np.maximum(np.bincount(groups), 1))
    return np.maximum(averages, 1e-3)


def _by_head(profiles: Profiles, keys: Array, shares: Array) -> Features:
    """A gist keeps the order of the text, so neighbours there were near each other."""
    order = np.argsort(keys)
    held = profiles.gists >> MARK_BITS
    terms = order.take(keys[order].searchsorted(held), mode="clip")
    gains = shares[terms] * (keys[terms] == held)
    heads = gains[:, :HEAD_TERMS]
    of_query = _dots(heads, profiles.head_shares > 0)
    of_head = _dots(profiles.head_shares, heads > 0)
    return {
        "query_in_title": of_query,
        "title_in_query": of_head,
        "restates_query": (of_query * of_head) ** (_RESTATEMENT_POWER / 2),
        "proximity": np.sqrt(gains[:, 1:] * gains[:, :-1]).sum(axis=1),
        "main_terms": _dots(np.sqrt(gains), profiles.weights),
    }


def _by_meaning(
    snapshot: Snapshot, profiles: Profiles, keys: Array, weights: Array, idf: Array
) -> Features:
    space = concept_space(snapshot)
    places = space.find(keys)
    words = lexicon().summed(lexicon().find(keys), weights * np.sqrt(idf))
    return {
        "words": profiles.words @ words,
        "title_words": profiles.head_words @ words,
        "concepts": profiles.concepts @ space.projected(places, weights * idf),
    }


def _dots(a: Array, b: Array) -> Array:
    dots: Array = np.einsum("ij,ij->i", a, b)
    return dots
