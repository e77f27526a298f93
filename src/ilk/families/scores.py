"""How alike two sketches are, with boilerplate counting for little.

A weighted sketch has each fingerprint's weight in its low byte, where the slot's number was.
The lesser of two fingerprints in a slot is a fair draw from the union of the two texts, and it
is in both if they are equal. So the weight that is equal, over all that is drawn, estimates the
weighted Jaccard similarity.
"""

import numpy as np

from ilk.arrays import Array
from ilk.text.sketches import BLIND, EMPTY, LITERAL

# From this score up, texts count as copies. Two of one size then share a third of their runs: a
# module keeps about that much through ten years of edits, and unrelated ones share under a tenth.
COPY = 0.2
FULL_WEIGHT = 255
_HASH_BITS = np.uint32(0xFFFFFF00)
# Short texts and common idioms match by chance. A match counts for less below this many literal
# runs in common (about two lines), or this many rename-blind runs in all.
LITERAL_EVIDENCE, BLIND_EVIDENCE = 16, 32
# The same shape under other names is never as certain as the same text.
RENAMED = 0.88
_PAIRS_AT_ONCE = 512  # so that the rows stay in the processor's cache


def weighted(slots: Array, weights: Array | int = FULL_WEIGHT) -> Array:
    return (slots & _HASH_BITS) | ((slots != EMPTY) * np.uint8(weights))  # type: ignore[no-any-return]


def unweighted(sketches: Array) -> Array:
    """Fingerprints that can be compared slot by slot again."""
    return np.where(sketches == _HASH_BITS, EMPTY, sketches & _HASH_BITS)


def likeness(ours: Array, theirs: Array) -> Array:
    """From 0 to 1, for rows of weighted sketches: literal or rename-blind, whichever is more."""
    drawn = np.minimum(ours, theirs).astype(np.uint8)
    shared = drawn * (ours == theirs)
    literal = _total(shared[:, LITERAL]), _total(drawn[:, LITERAL])
    return combined(*literal, _total(shared[:, BLIND]), _total(drawn[:, BLIND]))


def combined(same: Array, total: Array, blind_same: Array, blind_total: Array) -> Array:
    """The score of pairs that have `same` of their `total` runs in common, in each view."""
    literal = same / np.maximum(total, 1) * np.minimum(same / LITERAL_EVIDENCE, 1) ** 2
    evidence = np.minimum(blind_total / BLIND_EVIDENCE, 1) ** 2
    blind = RENAMED * blind_same / np.maximum(blind_total, 1) * evidence
    return np.maximum(literal, blind).astype(np.float32)  # type: ignore[no-any-return]


def pair_scores(sketches: Array, left: Array, right: Array) -> Array:
    scores = np.empty(len(left), np.float32)
    for start in range(0, len(left), _PAIRS_AT_ONCE):
        some = slice(start, start + _PAIRS_AT_ONCE)
        scores[some] = likeness(sketches[left[some]], sketches[right[some]])
    return scores


def _total(weights: Array) -> Array:
    return weights.sum(axis=1, dtype=np.uint16) / np.float32(FULL_WEIGHT)
