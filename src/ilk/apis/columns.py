"""What building the guide and reading it agree on."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from xxhash import xxh3_64_intdigest

from ilk.apis.names import dotted, last_part, words_of
from ilk.arrays import Array, Ragged
from ilk.text.terms import stems, term_hashes

# A passage's headline is its title, or its API's name, and then its first sentence.
HEADLINE_WORDS = 20
NAME_WORDS = 5


class Source(IntEnum):
    ENTRY, GUIDE, THREAD = range(3)


def word_hashes(texts: Sequence[str], width: int) -> Array:
    """A (texts, width) table of each text's first terms in order, filled up with zeros."""
    numbers: dict[str, int] = {}
    rows = [[numbers.setdefault(w, len(numbers)) for w in words_of(t)[:width]] for t in texts]
    words = Ragged.of(rows, np.int64)
    table = np.zeros((len(texts), width), np.uint64)
    table[np.arange(width) < words.lengths[:, None]] = term_hashes(stems([*numbers]))[words.values]
    return table


def name_key(name: str) -> int:
    """The same for every way of writing an API's name, short or long."""
    return xxh3_64_intdigest(last_part(dotted(name)).casefold().encode(errors="replace"))


def word_pairs(table: Array, blank: int) -> Array:
    """A number for each two neighbouring term numbers along the last axis; -1 beside a blank."""
    first, second = table[..., :-1].astype(np.int64), table[..., 1:]
    return np.where((first < blank) & (second < blank), first * blank + second, -1)
