"""What an item is about, worked out from its gist: weighted terms, and vectors of their meaning."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from ilk.arrays import Array
from ilk.meaning.space import TERM_WEIGHTS, Space, concept_space
from ilk.store.gists import IN_TITLE, MARK_BITS, MARKS, gists_at, marks_of
from ilk.store.snapshot import Rows, Snapshot
from ilk.text.fields import BODY, FIELDS
from ilk.text.lexicon import keys_of, lexicon, unit
from ilk.text.terms import term_hashes

# Profiles of an index up to this size are kept once made, in at most 60 MB.
_MOST_KEPT = 30_000
# An item's head is its title or, if it has none, this many of its first terms.
_FIRST_TERMS = 8
HEAD_TERMS = 16
# Two terms share a slot of this table once in 65,536 times, which no ranking notices.
_SLOT_BITS = 16


class Profiles(NamedTuple):
    """One row for each item. `weights` (TF-IDF) and the vectors have length 1, or 0."""

    gists: Array
    weights: Array
    # How much of the head each of the first HEAD_TERMS terms is; they add up to 1.
    head_shares: Array
    words: Array
    head_words: Array
    concepts: Array

    def take(self, places: Array) -> Profiles:
        return Profiles(*[column.take(places, axis=0) for column in self])


def profiles_at(snapshot: Snapshot, rows: Rows) -> Profiles:
    rows, space = np.asarray(rows, np.int64), concept_space(snapshot)
    if snapshot.size > _MOST_KEPT:
        return profiles_of(gists_at(snapshot, rows), space)
    kept, known = snapshot.memo("profiles", lambda: _room(snapshot, space))
    if len(new := rows[~known[rows]]):
        for column, made in zip(kept, profiles_of(gists_at(snapshot, new), space), strict=True):
            column[new] = made
        known[new] = True
    return kept.take(rows)


def profiles_of(gists: Array, space: Space) -> Profiles:
    # Sorted and distinct keys are looked up several times faster.
    keys, inverse = np.unique(gists >> MARK_BITS, return_inverse=True)
    known, places = lexicon().find(keys)[inverse], space.find(keys)[inverse]
    counts = TERM_WEIGHTS[gists & MARKS]
    weights = unit(counts * space.idf[places])
    first = gists[:, :HEAD_TERMS]
    in_head = first & IN_TITLE > 0
    in_head[~in_head.any(axis=1), :_FIRST_TERMS] = True
    in_head &= first > 0
    shares = in_head * lexicon().weights[known[:, :HEAD_TERMS]] * space.idf[places[:, :HEAD_TERMS]]
    return Profiles(
        gists,
        weights,
        shares / np.maximum(shares.sum(axis=1, keepdims=True), 1e-9),
        lexicon().summed(known, counts),
        lexicon().summed(known[:, :HEAD_TERMS], in_head),
        space.projected(places, weights),
    )


def gist_of_terms(terms: list[str]) -> Array:
    """A gist of one row for a text that is not in the index, with all its terms."""
    counted = Counter(terms)
    counts = np.zeros((len(counted), len(FIELDS)), np.float32)
    counts[:, BODY] = list(counted.values())
    entries = keys_of(term_hashes(counted)) << MARK_BITS | marks_of(counts)
    return np.pad(entries, (0, max(HEAD_TERMS - len(entries), 0)))[None]


def weights_in(gists: Array, other_gists: Array, other_weights: Array) -> Array:
    """For each entry of `gists`, the total weight of its term in the others."""
    table = np.zeros(1 << _SLOT_BITS, np.float32)
    np.add.at(table, other_gists.ravel() >> 32 - _SLOT_BITS, other_weights.ravel())
    return table.take(gists >> 32 - _SLOT_BITS)


def _room(snapshot: Snapshot, space: Space) -> tuple[Profiles, Array]:
    shapes = profiles_of(gists_at(snapshot, []), space)
    columns = (np.empty((snapshot.size, c.shape[1]), c.dtype) for c in shapes)
    return Profiles(*columns), np.zeros(snapshot.size, np.bool_)
