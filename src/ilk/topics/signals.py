"""Signals: each adds up, for every topic, what the words of one view say for it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ilk.arrays import Array
from ilk.text.lexicon import places_of
from ilk.topics.bags import COUNTED_VIEWS, LIBRARY_VIEWS, with_pairs, words_of
from ilk.topics.samples import Sample, strengths, word_keys
from ilk.topics.seeds import seeds_of

# The labels that owners gave a repository, and the topics that those mean.
Labelled = tuple[Collection[str], Collection[str]]

_RIDGE = 1.0
# Brings a regression's output near the size of the other signals.
_LEARNED_SCALE = 8.0
# Smaller weights would be four fifths of a model's size, and change no figure.
_LEAST_WEIGHT, _LEAST_LIFT = 0.2, 0.03
_LEAST_LABEL_USES = 4
_LABEL_SMOOTHING = 5


class Signal(NamedTuple):
    """`kind` is a kind of seed, "labels" or "learned". `weights` is (keys, topics)."""

    view: str
    kind: str
    keys: Array
    rarities: Array
    weights: csr_array

    def inputs(self, samples: Sequence[Sample]) -> csr_array:
        rows = strengths(samples, self.view, self.keys) * self.rarities
        if self.kind in ("labels", "learned"):
            rows = rows / np.sqrt(rows.power(2).sum(axis=1) + 1)[:, None]
        return csr_array(rows)

    def sums(self, samples: Sequence[Sample]) -> Array:
        sums: Array = (self.inputs(samples) @ self.weights).toarray()
        return sums


class Census:
    """How many of the training repositories have each word in one view."""

    def __init__(self, samples: Sequence[Sample], view: str) -> None:
        self.view, self.size = view, len(samples)
        everything = np.concatenate([sample.tallies[view].keys for sample in samples])
        self.keys, self.counts = np.unique(everything, return_counts=True)

    def holders(self, keys: Array) -> Array:
        holders: Array = np.append(self.counts, 0)[places_of(self.keys, keys)]
        return holders

    def rarities(self, keys: Array) -> Array:
        rarities: Array = np.log((self.size + 1) / (self.holders(keys) + 1), dtype=np.float32)
        return rarities


def seeded(census: Census, topics: Sequence[str]) -> Iterator[Signal]:
    for kind in ("names", "imports" if census.view in LIBRARY_VIEWS else "words"):
        table = defaultdict[str, Array](lambda: np.zeros(len(topics)))
        for place, topic in enumerate(topics):
            for word in seeds_of(topic).of_kind(kind):
                table[word][place] = 1
        keys, weights = _keyed(table, len(topics))
        rarities = census.rarities(keys) / 3 if kind == "words" else np.ones(len(keys), np.float32)
        yield Signal(census.view, kind, keys, rarities, weights)


def learned(census: Census, samples: Sequence[Sample], labels: Array) -> tuple[Signal, Array]:
    """A ridge regression, and its sums for each sample had that one been left out."""
    is_large = census.size > 100
    keys = census.keys[census.counts >= 2 + is_large]
    signal = Signal(census.view, "learned", keys, census.rarities(keys), csr_array((1, 1)))
    rows, wanted = signal.inputs(samples), _LEARNED_SCALE * (labels - labels.mean(axis=0))
    inverse = np.linalg.inv((rows @ rows.T).toarray() + _RIDGE * np.eye(len(labels)))
    duals = inverse @ wanted
    weights = (rows.T @ duals).astype(np.float32)
    weights[np.abs(weights) < _LEAST_WEIGHT * is_large] = 0
    return signal._replace(weights=csr_array(weights)), wanted - duals / inverse.diagonal()[:, None]


class Associations:
    """Which words of owners' labels go with which topics: `bert` with nlp, `ccxt` with bitcoin.

    Labels are known for far more repositories than can be read, and READMEs use the same words.
    """

    VIEWS = (*COUNTED_VIEWS, "notes")

    def __init__(self, labelled: Sequence[Labelled], topics: Sequence[str]) -> None:
        truths = np.array([[topic in meant for topic in topics] for _, meant in labelled])
        surprises = truths - truths.mean(axis=0)
        uses, together = Counter[str](), defaultdict[str, Array](lambda: np.zeros(len(topics)))
        for (labels, _), surprise in zip(labelled, surprises, strict=True):
            for word in {word for label in labels for word in with_pairs(words_of(label))}:
                uses[word] += 1
                together[word] += surprise
        common = [word for word, count in uses.items() if count >= _LEAST_LABEL_USES]
        lifts = {word: 2 * together[word] / (uses[word] + _LABEL_SMOOTHING) for word in common}
        kept = {word: lift * (lift > _LEAST_LIFT) for word, lift in lifts.items()}
        self._keys, self._weights = _keyed(kept, len(topics))
        self._uses = _keyed({word: np.array([uses[word]]) for word in common}, 1)[1].data

    def signal(self, census: Census) -> Signal:
        """A word that is common in text and rare as a label, such as "file", counts little."""
        as_label = np.log1p(self._uses / (1 + census.holders(self._keys)), dtype=np.float32)
        rarities = census.rarities(self._keys) * as_label
        return Signal(census.view, "labels", self._keys, rarities, self._weights)


def _keyed(table: Mapping[str, Array], width: int) -> tuple[Array, csr_array]:
    keys, places = np.unique(word_keys(list(table)), return_index=True)
    return keys, csr_array(np.array([*table.values()], np.float32).reshape(-1, width)[places])
