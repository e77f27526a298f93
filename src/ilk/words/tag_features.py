"""Texts as the taggers see them: hashed words, word pairs and runs of letters."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ilk.arrays import Array, Ragged, offsets_of
from ilk.store.snapshot import Snapshot
from ilk.text.terms import term_hashes, terms_of
from ilk.words.samples import openings

# The top bits of a feature tell its group, and the rest are a hash.
WORDS, PAIRS, LETTERS, BODY = range(4)
HASH_BITS = 22
FEATURE_BITS = HASH_BITS + 2
# Runs of letters find the library in `NSMutableArray` and `mysqli_query`, seen or not.
_RUN_LENGTHS = (3, 4, 5)
# A text's subject is plain from its start, and the cost of an item must be bounded.
_TITLE_CHARACTERS = 200
_BODY_CHARACTERS = 1000
_GROUP_WEIGHTS = np.array([1.0, 0.5, 1.0, 1.0])
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Text(NamedTuple):
    title: str
    body: str

    @classmethod
    def typed(cls, text: str) -> Text:
        """The first line counts as a title."""
        text = text.strip()
        title = text[:_TITLE_CHARACTERS].partition("\n")[0]
        return cls(title, text[len(title) :][:_BODY_CHARACTERS])

    @property
    def gist(self) -> str:
        return f"{self.title} {self.body[:_TITLE_CHARACTERS]}"


def texts_at(snapshot: Snapshot, rows: Array) -> list[Text]:
    pairs = zip(
        snapshot.strings("title", rows), openings(snapshot, rows, _BODY_CHARACTERS), strict=True
    )
    return [Text.typed(f"{title}\n{body}") for title, body in pairs]


def features_of(texts: Sequence[Text]) -> Ragged:
    """Each text's distinct features, ascending."""
    titles = [text.title for text in texts]
    words, bodies = _words(titles), _words([text.body for text in texts])
    letters = Ragged.of_bytes([f" {title.casefold()} ".encode() for title in titles])
    found = [
        _runs(words, 1, WORDS),
        _runs(words, 2, PAIRS),
        *(_runs(letters, length, LETTERS) for length in _RUN_LENGTHS),
        _runs(bodies, 1, BODY),
    ]
    keys = np.sort(np.concatenate(found))
    keys = keys[np.diff(keys, prepend=-1) > 0]
    offsets = keys.searchsorted(np.arange(len(texts) + 1) << FEATURE_BITS)
    return Ragged((keys & (1 << FEATURE_BITS) - 1).astype(np.int32), offsets)


def word_counts(features: Ragged) -> Array:
    """How many of each text's features are single words."""
    is_word = np.isin(features.values >> HASH_BITS, (WORDS, BODY))
    return np.bincount(features.owners[is_word], minlength=len(features.offsets) - 1)


def name_features(names: Sequence[str]) -> Ragged:
    """What shows that a title names each tag: its pairs of words, or its only word."""
    found = features_of([Text(name, "") for name in names])
    groups, owners = found.values >> HASH_BITS, found.owners
    has_pairs = np.bincount(owners[groups == PAIRS], minlength=len(names)) > 0
    kept = groups == np.where(has_pairs, PAIRS, WORDS)[owners]
    return Ragged(found.values[kept], offsets_of(np.bincount(owners[kept], minlength=len(names))))


def weighted(features: Ragged, importances: Array) -> Array:
    """Each feature's value, scaled so that a long body does not drown a title."""
    groups = features.values >> HASH_BITS
    parts = features.owners * len(_GROUP_WEIGHTS) + groups
    lengths = np.sqrt(np.bincount(parts, np.square(importances, dtype=np.float32)))
    values: Array = importances / lengths[parts] * _GROUP_WEIGHTS[groups]
    return values.astype(np.float32)


def _words(texts: Sequence[str]) -> Ragged:
    rows = [b"".join(map(_hashed_terms, text.split())) for text in texts]
    offsets = offsets_of(map(len, rows)) // 8
    return Ragged(np.frombuffer(b"".join(rows), np.uint64), offsets)


@lru_cache(maxsize=1 << 17)
def _hashed_terms(chunk: str) -> bytes:
    return term_hashes(terms_of(chunk)).tobytes()


def _runs(rows: Ragged, length: int, group: int) -> Array:
    """Every run of `length` values within a row, as the row's number and a feature in one."""
    count, owners = max(len(rows.values) - length + 1, 0), rows.owners
    hashes = np.zeros(count, np.uint64)
    for step in range(length):
        hashes = ((hashes ^ hashes >> 32) + rows.values[step : step + count]) * _MIXER
    features = (hashes >> 64 - HASH_BITS).astype(np.int64) | group << HASH_BITS
    return np.extract(
        owners[:count] == owners[length - 1 :], owners[:count] << FEATURE_BITS | features
    )
