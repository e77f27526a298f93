"""Word vectors that ship with ilk, distilled from a transformer by benchmarks/distil_lexicon.py.

A text's vector is the sum of its terms'. A vector's length is how much its term says: "the"
has a short one. Terms go by keys, which are the top bits of their hashes.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ilk.arrays import Array
from ilk.text.terms import term_hashes, terms_of

LEXICON_FILE = Path(__file__).with_name("lexicon.npy")
DIMENSIONS = 128
KEY_BITS = 26
ENTRY = np.dtype([("key", "<u4"), ("weight", "<f4"), ("direction", "i1", DIMENSIONS)])
# A direction is stored as whole numbers of this length.
DIRECTION_LENGTH = 300
# The median term weighs 1, and a term too rare to be listed says about as much.
_UNKNOWN_WEIGHT = 1.0


class Lexicon(NamedTuple):
    """Keys ascend. The last row stands for every unknown term, and has no direction."""

    keys: Array
    weights: Array
    directions: Array

    def find(self, keys: Array) -> Array:
        return places_of(self.keys, keys)

    def telling(self, keys: Array) -> Array:
        """Near 0 for words such as "the", and 1 for all that say as much as most do."""
        roots: Array = np.sqrt(np.minimum(self.weights[self.find(keys)], 1))
        return roots

    def summed(self, places: Array, counts: Array) -> Array:
        """Unit vectors from (..., terms) rows of this lexicon, each counted so many times."""
        return unit(weighted_sums(self.directions, places, counts * self.weights[places]))


@cache
def lexicon() -> Lexicon:
    entries = np.load(LEXICON_FILE)
    weights = np.append(entries["weight"], np.float32(_UNKNOWN_WEIGHT))
    return Lexicon(entries["key"].copy(), weights, np.pad(entries["direction"], ((0, 1), (0, 0))))


def keys_of(hashes: Array) -> Array:
    return (hashes >> np.uint64(64 - KEY_BITS)).astype(np.uint32)


def text_vectors(texts: Sequence[str]) -> Array:
    """One unit row for each short text; zeros if none of its words is known."""
    vectors = np.zeros((len(texts), DIMENSIONS), np.float32)
    for row, text in enumerate(texts):
        keys, counts = np.unique(keys_of(term_hashes(terms_of(text))), return_counts=True)
        vectors[row] = lexicon().summed(lexicon().find(keys), np.sqrt(counts, dtype=np.float32))
    return vectors


def places_of(known: Array, keys: Array) -> Array:
    """Where each key is among the ascending `known`, or one past the end."""
    if not len(known):
        return np.zeros(keys.shape, np.intp)
    places = known.searchsorted(keys)
    return np.where(known.take(places, mode="clip") == keys, places, len(known))


def weighted_sums(table: Array, places: Array, weights: Array) -> Array:
    """The (..., dimensions) sums of a table's (..., terms) rows."""
    rows = table.take(places, axis=0).astype(np.float32, copy=False)
    sums: Array = (weights[..., None, :] @ rows)[..., 0, :]
    return sums


def unit(vectors: Array) -> Array:
    """Scaled to length 1 along the last axis. Zeros stay zeros."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    scaled: Array = vectors / np.maximum(lengths, 1e-12)[..., None]
    return scaled
