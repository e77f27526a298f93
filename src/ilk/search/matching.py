"""Features of how well each candidate's text answers the query. Most run from 0 to 1."""

from typing import NamedTuple

import numpy as np

from ilk.arrays import Array
from ilk.bm25.lengths import average_lengths
from ilk.bm25.matches import Matches, Weighting
from ilk.meaning.profiles import HEAD_TERMS, Profiles, weights_in
from ilk.meaning.space import concept_space
from ilk.store.gists import MARK_BITS
from ilk.store.snapshot import Snapshot
from ilk.text.fields import FIELDS, field_counts
from ilk.text.lexicon import lexicon

Features = dict[str, Array]

# Turns five fields into six: the last is the whole item, weighted as the first stage weighs it.
_WITH_WHOLE = np.column_stack([np.eye(len(FIELDS)), Weighting().counts]).astype(np.float32)
_BM25_NAMES = [*(f"bm25_{field}" for field in FIELDS), "bm25"]
_COUNTS = field_counts(np.arange(1 << 16)) @ _WITH_WHOLE
# BM25's k1 of 1.2, split by its b of 0.75.
_FIXED_NORM, _LENGTH_NORM = 0.3, 0.9
# A head that shares four fifths with the query counts as two fifths of a restatement.
_RESTATEMENT_POWER = 2


class Terms(NamedTuple):
    """A query's terms: their keys, where they occur, and their weights before idf."""

    keys: Array
    matches: Matches
    weights: Array


def text_features(terms: Terms, rows: Array, profiles: Profiles) -> Features:
    matches = terms.matches
    shares = terms.weights * matches.idf
    shares /= shares.sum()
    return {
        **_by_field(matches.snapshot, rows, matches.codes(rows), shares),
        **_by_head(profiles, terms.keys, shares),
        **_by_meaning(profiles, terms),
    }


def _by_field(snapshot: Snapshot, rows: Array, codes: Array, shares: Array) -> Features:
    counts = _COUNTS.take(codes, axis=0)
    lengths = snapshot.column("lengths").take(rows, axis=0).astype(np.float32) @ _WITH_WHOLE
    averages = snapshot.memo("field averages", lambda: _average_lengths(snapshot))
    relative = lengths / averages[snapshot.labels("kind").numbers[rows[0]]]
    by_field = shares @ (counts / (counts + (_FIXED_NORM + _LENGTH_NORM * relative)[:, None, :]))
    return {
        **dict(zip(_BM25_NAMES, by_field.T, strict=True)),
        "coverage": (codes > 0) @ shares,
        "brevity": 1 / (1 + relative[:, -1]),
    }


def _average_lengths(snapshot: Snapshot) -> Array:
    """(kinds, fields and whole), over the live items."""
    averages: Array = average_lengths(snapshot) @ _WITH_WHOLE
    return np.maximum(averages, 1e-3, dtype=np.float32)


def _by_head(profiles: Profiles, keys: Array, shares: Array) -> Features:
    """A gist keeps the order of the text, so neighbours there were near each other."""
    gains = weights_in(profiles.gists, keys << MARK_BITS, shares)
    heads, roots = gains[:, :HEAD_TERMS], np.sqrt(gains)
    of_query = np.vecdot(heads, profiles.head_shares > 0)
    of_head = np.vecdot(profiles.head_shares, heads > 0)
    return {
        "query_in_title": of_query,
        "title_in_query": of_head,
        "restates_query": (of_query * of_head) ** _RESTATEMENT_POWER,
        "proximity": np.vecdot(roots[:, 1:], roots[:, :-1]),
        "main_terms": np.vecdot(roots, profiles.weights),
    }


def _by_meaning(profiles: Profiles, terms: Terms) -> Features:
    space, idf = concept_space(terms.matches.snapshot), terms.matches.idf
    words = lexicon().summed(lexicon().find(terms.keys), terms.weights * np.sqrt(idf))
    concepts = space.projected(space.find(terms.keys), terms.weights * idf)
    return {
        "meaning": profiles.words @ words,
        "title_meaning": profiles.head_words @ words,
        "concepts": profiles.concepts @ concepts,
    }
