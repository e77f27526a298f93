"""The default model: signals from a repository's words, weighed by a logistic regression."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ilk.arrays import Array
from ilk.store.arrayfile import ArrayFile
from ilk.text.lexicon import places_of
from ilk.topics import signals
from ilk.topics.bags import VIEWS
from ilk.topics.evidence import Credits, evidence_from
from ilk.topics.logistic import Logistic, fit_logistic
from ilk.topics.results import Evidence
from ilk.topics.samples import Sample
from ilk.topics.signals import Associations, Census, Signal

_FOLDS = 4
# Typical logarithms of the figures in `_sizes`.
_USUAL_SIZES = (8, 3.5, 1.5, 1)


class WordScorer(NamedTuple):
    signals: list[Signal]
    logistic: Logistic

    def logits(self, samples: Sequence[Sample]) -> Array:
        sums = [signal.sums(samples) for signal in self.signals]
        return self.logistic.logits(_features(self.signals, sums, samples))

    def evidence(self, sample: Sample, topics: Sequence[int]) -> list[Evidence]:
        """What a signal adds to a topic's logit is shared among its words by their part in it."""
        credits: list[Credits] = [{view: Counter() for view in VIEWS} for _ in topics]
        weights = iter(self.logistic.weights.T)
        for signal in self.signals:
            sums = signal.sums([sample])
            added = sum(shape * next(weights) for shape in _shapes(signal, sums))
            rates = np.divide(added, sums, out=np.zeros_like(sums), where=sums > 1e-6)[0]
            places = places_of(signal.keys, sample.tallies[signal.view].keys)
            words = dict(zip(places.tolist(), sample.bags[signal.view], strict=True))
            parts = (signal.weights[:, topics] * signal.inputs([sample]).T).tocoo()
            for key, place, part in zip(*parts.coords, parts.data.tolist(), strict=True):
                credits[place][signal.view][words[key]] += part * rates[topics[place]]
        return evidence_from(sample, credits)

    def columns(self) -> dict[str, Array]:
        columns = {"weights": self.logistic.weights, "biases": self.logistic.biases}
        for view, kind, keys, rarities, weights in self.signals:
            values = weights.data.astype(np.float16)
            parts = keys, rarities, values, weights.indices.astype(np.uint16), weights.indptr
            columns |= {f"{view} {kind} {number}": part for number, part in enumerate(parts)}
        return columns

    @classmethod
    def load(cls, file: ArrayFile) -> WordScorer:
        def signal(view: str, kind: str) -> Signal:
            keys, rarities, values, *places = (file[f"{view} {kind} {n}"] for n in range(5))
            shape = len(keys), len(file["biases"])
            weights = csr_array((values.astype(np.float32), *places), shape)
            return Signal(view, kind, keys, rarities, weights)

        kinds = ("learned", "names", "imports", "words", "labels")
        found = [signal(view, k) for view in VIEWS for k in kinds if f"{view} {k} 0" in file]
        return cls(found, Logistic(file["weights"], file["biases"]))


def fit_words(
    samples: Sequence[Sample],
    labels: Array,
    topics: Sequence[str],
    associations: Associations | None = None,
    views: Collection[str] = VIEWS,
) -> tuple[WordScorer, Array]:
    """The scorer, and each sample's logits from weights that were fitted without it."""
    found, sums = [], []
    for census in (Census(samples, view) for view in VIEWS if view in views):
        regression, left_out = signals.learned(census, samples, labels)
        given = list(signals.seeded(census, topics)) if census.view != "calls" else []
        if associations and census.view in associations.VIEWS:
            given.append(associations.signal(census))
        found += [regression, *given]
        sums += [left_out, *(signal.sums(samples) for signal in given)]
    features, logits = _features(found, sums, samples), np.zeros(labels.shape)
    for held in folds(len(labels), _FOLDS):
        logits[held] = fit_logistic(features[~held], labels[~held]).logits(features[held])
    return WordScorer(found, fit_logistic(features, labels)), logits


def folds(size: int, count: int) -> Iterator[Array]:
    """Masks of the samples to hold out, the same each time."""
    numbers = np.random.default_rng(0).permutation(size) % count
    return (numbers == number for number in range(min(count, size)))


def _features(found: list[Signal], sums: list[Array], samples: Sequence[Sample]) -> Array:
    shapes = [shape for pair in zip(found, sums, strict=True) for shape in _shapes(*pair)]
    sizes = (np.log1p([*map(_sizes, samples)]) - _USUAL_SIZES).T[:, :, None] / 2
    return np.stack(np.broadcast_arrays(*shapes, *sizes), axis=2, dtype=np.float32)


def _shapes(signal: Signal, sums: Array) -> list[Array]:
    """How much there is for a topic; that beside the strongest topic; and whether there is any."""
    if signal.kind == "learned":
        return [sums]
    shapes = [np.log1p(sums)]
    if signal.kind != "labels" and signal.view in ("lead", "readme", "notes"):
        shapes.append(2 * sums / (sums.max(axis=1, keepdims=True) + 1))
        shapes += [np.sign(sums)] * (signal.kind == "names")
    return shapes


def _sizes(sample: Sample) -> list[int]:
    """A long README names more topics in passing, and a well-kept project has more labels."""
    profile = sample.profile
    hidden = (sum(path.startswith(start) for path in profile.paths) for start in (".", ".github"))
    return [len(profile.readme), profile.script_count, *hidden]
