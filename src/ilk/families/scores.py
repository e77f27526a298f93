"""How alike two sketches are, with boilerplate counting for little.

A weighted sketch has each fingerprint's weight in its low byte, where the slot's number was.
The lesser of two fingerprints in a slot is a fair draw from the union of the two texts, and it
is in both if they are equal. So the weight that is equal, over all that is drawn, estimates the
weighted Jaccard similarity.
"""

import numpy as np

from ilk.arrays import Array
from ilk.text.sketches import BLIND, EMPTY, LITERAL

FULL_WEIGHT = 255
_HASH_BITS = np.uint32(0xFFFFFF00)
# Short texts and common idioms match by chance. Below this much weight drawn, literal
# differences count for more, and a rename-blind match for less.
LITERAL_EVIDENCE, BLIND_EVIDENCE = 32 * FULL_WEIGHT, 32 * FULL_WEIGHT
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
    same, total = _total(shared[:, LITERAL]), np.maximum(_total(drawn[:, LITERAL]), 1)
    literal = same / (same + (total - same) * np.maximum(LITERAL_EVIDENCE / total, 1))
    same, total = _total(shared[:, BLIND]), np.maximum(_total(drawn[:, BLIND]), 1)
    blind = RENAMED * same / total * np.minimum(total / BLIND_EVIDENCE, 1) ** 2
    return np.maximum(literal, blind).astype(np.float32)  # type: ignore[no-any-return]


def pair_scores(sketches: Array, left: Array, right: Array) -> Array:
    scores = np.empty(len(left), np.float32)
    for start in range(0, len(left), _PAIRS_AT_ONCE):
        some = slice(start, start + _PAIRS_AT_ONCE)
        scores[some] = likeness(sketches[left[some]], sketches[right[some]])
    return scores


def _total(weights: Array) -> Array:
    return weights.sum(axis=1, dtype=np.uint16)  # type: ignore[no-any-return]
