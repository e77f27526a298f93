"""Fitting a model, with its calibration and threshold, and scoring its predictions."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from ilk.arrays import Array
from ilk.topics.bags import VIEWS
from ilk.topics.logistic import fit_logistic, sigmoid
from ilk.topics.model import Model, Settings, predicted
from ilk.topics.network_scorer import NetworkScorer, fit_network
from ilk.topics.results import Method
from ilk.topics.samples import Sample
from ilk.topics.sequences import Encoding
from ilk.topics.signals import Associations
from ilk.topics.word_scorer import WordScorer, fit_words, folds

_THRESHOLDS = np.arange(0.6, 0.1, -0.025)
_LEAST_IN_A_LANGUAGE = 30


class Recipe(NamedTuple):
    """`encoding` is for the networks; `associations` and `views` are for the words model."""

    method: Method = "words"
    encoding: Encoding = Encoding()
    associations: Associations | None = None
    views: Collection[str] = VIEWS


def fit(samples: Sequence[Sample], labels: Array, topics: list[str], recipe: Recipe) -> Model:
    """The calibration and the threshold come from predictions for samples that were held out."""
    scorer: WordScorer | NetworkScorer
    labels = labels.astype(np.float32)
    if recipe.method == "words":
        scorer, logits = fit_words(samples, labels, topics, recipe.associations, recipe.views)
    else:
        held = next(folds(len(labels), 5))
        scorer, logits = fit_network(recipe.method, samples, labels, held, recipe.encoding)
        labels = labels[held]
    platt = fit_logistic(logits.reshape(-1, 1, 1), labels.reshape(-1, 1))
    slope, intercept = float(platt.weights[0, 0]), float(platt.biases[0])
    if slope <= 0:  # too few samples to tell
        slope, intercept = 1.0, 0.0
    threshold = _best_threshold(sigmoid(slope * logits + intercept), labels)
    counts = Counter(sample.profile.language for sample in samples)
    languages = sorted(name for name, count in counts.items() if count >= _LEAST_IN_A_LANGUAGE)
    settings = Settings(recipe.method, topics, languages, slope, intercept, threshold)
    settings.encoding = recipe.encoding
    return Model(settings, scorer)


def qualities(named: Array, labels: Array) -> Array:
    """Rows of precision, recall and F1, with a column for each topic."""
    right, given, true = (named * labels).sum(axis=0), named.sum(axis=0), labels.sum(axis=0)
    shares: Array = np.array([right, right, 2 * right]) / np.maximum([given, true, given + true], 1)
    return shares


def weighted(named: Array, labels: Array) -> Array:
    """Precision, recall and F1, each averaged over the topics by their support."""
    means: Array = qualities(named, labels) @ labels.sum(axis=0) / max(labels.sum(), 1)
    return means


def _best_threshold(chances: Array, labels: Array) -> float:
    scores = np.array([weighted(predicted(chances, at), labels)[2] for at in _THRESHOLDS])
    # F1 is jagged, so each threshold is judged with its neighbours.
    smoothed = np.convolve(np.pad(scores, 1, "edge"), np.ones(3), "valid")
    return round(float(_THRESHOLDS[smoothed.argmax()]), 3)
