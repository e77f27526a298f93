"""Fitting taggers: Naive Bayes, and the default, which adds three other opinions to it.

Those are a softmax regression on words and letters, another on the meaning of the words, and
whether the title names the tag. The settings come from cross-validation on training data.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ilk.arrays import Array, Ragged, offsets_of
from ilk.store.arrayfile import ArrayFile
from ilk.text.lexicon import text_vectors
from ilk.words.tag_features import (
    BODY,
    HASH_BITS,
    WORDS,
    Text,
    features_of,
    name_features,
    weighted,
)
from ilk.words.tag_kernels import descend
from ilk.words.tag_model import among_known, softmax

_MOST_FEATURES = 300_000
# A feature keeps weights for the tags that it was seen with most; more measured no better.
_MOST_LINKS = 32
_PASSES = 4
_RATE = 0.25
_MEANING_STEPS = 150
_MEANING_BATCH = 512
_MEANING_RATE = 40.0
_MOMENTUM = 0.9


@dataclass(frozen=True)
class Mix:
    """How much each opinion counts."""

    regression: float = 1.0
    bayes: float = 0.1
    meaning: float = 0.25
    name: float = 1.5
    # The opinions overlap, so their sum is too sure of itself.
    overall: float = 0.7


DEFAULT_MIX = Mix()


def train_bayes(texts: Sequence[Text], tags: Ragged, names: list[str]) -> ArrayFile:
    """Multinomial Naive Bayes on the words that a text has."""
    features = features_of(texts)
    known = _commonest(features.values[np.isin(features.values >> HASH_BITS, (WORDS, BODY))])
    features, places = among_known(features, known)
    inputs = _matrix(np.ones(len(places)), places, features.offsets, len(known))
    truth = _matrix(np.ones(len(tags.values)), *tags, len(names))
    together = (inputs.T @ truth).tocsr()
    weights, slopes = _bayes(together)
    columns = {"features": known, "biases": np.log(truth.sum(axis=0)), "slopes": slopes}
    links = Ragged(together.indices, together.indptr)
    return ArrayFile.of(columns | _link_columns("links", links, weights), names)


def train_linear(
    texts: Sequence[Text], tags: Ragged, names: list[str], mix: Mix = DEFAULT_MIX
) -> ArrayFile:
    features = features_of(texts)
    known = _commonest(features.values)
    features, places = among_known(features, known)
    truth = _matrix(np.ones(len(tags.values)), *tags, len(names))
    inputs = _matrix(np.ones(len(places)), places, features.offsets, len(known))
    importances = _importances(inputs, truth)
    inputs.data = weighted(features, importances[places])
    together = (inputs.T @ truth).tocsr()
    bayes, slopes = _bayes(together)
    links, kept = _strongest(together)
    priors = np.log(truth.sum(axis=0))
    weights = mix.regression * _regression(inputs, truth, links, priors) + mix.bayes * bayes[kept]
    meanings, centre = _meanings(texts, truth, priors)
    columns: dict[str, Array | Ragged] = {
        "features": known,
        "importances": importances,
        "biases": mix.overall * ((1 + mix.bayes) * priors - mix.meaning * centre @ meanings),
        "slopes": mix.overall * mix.bayes * slopes,
        "meanings": mix.overall * mix.meaning * meanings,
        **_link_columns("links", links, mix.overall * weights),
        **_name_columns(names, mix.overall * mix.name),
    }
    return ArrayFile.of(columns, names)


def _commonest(features: Array) -> Array:
    distinct, uses = np.unique(features, return_counts=True)
    return np.sort(distinct[np.argsort(-uses, kind="stable")[:_MOST_FEATURES]])


def _matrix(values: Array, columns: Array, offsets: Array, width: int) -> csr_array:
    stored = values.astype(np.float32), columns.astype(np.int32), offsets.astype(np.int32)
    return csr_array(stored, shape=(len(offsets) - 1, width))


def _link_columns(name: str, links: Ragged, weights: Array) -> dict[str, Array | Ragged]:
    narrow = Ragged(links.values.astype(np.uint16), links.offsets)
    return {name: narrow, f"{name}_weights": weights.astype(np.float16)}


def _importances(inputs: csr_array, truth: csr_array) -> Array:
    """A feature's rarity, times how far its tags are from everyone's."""
    together, uses = (inputs.T @ truth).tocsr(), inputs.sum(axis=0)
    owners = Ragged(together.data, together.indptr).owners
    usual = truth.sum(axis=0) / truth.shape[0]
    lifts = np.log(together.data / uses[owners] / usual[together.indices])
    divergences = np.bincount(owners, together.data * lifts) / np.bincount(owners, together.data)
    trusted = np.maximum(divergences, 0) * uses / (uses + 3) + 0.05
    importances: Array = np.log((truth.shape[0] + 1) / uses) * trusted
    return np.maximum(importances, 1e-3).astype(np.float16)


def _bayes(together: csr_array) -> tuple[Array, Array]:
    """Each link's weight, and each tag's charge for any feature, smoothed towards all the tags'."""
    masses = together.sum(axis=0)
    smoothing = max(masses.mean(), 1e-6)
    usual = np.repeat(together.sum(axis=1), np.diff(together.indptr)) / masses.sum()
    return np.log1p(together.data / smoothing / usual), np.log(smoothing / (masses + smoothing))


def _strongest(together: csr_array) -> tuple[Ragged, Array]:
    """Each feature's strongest links, and their places among all."""
    every = Ragged(together.indices, together.indptr)
    owners = every.owners
    # The bits of a positive float sort as it does.
    order = np.argsort((owners << 32) - together.data.view(np.int32), kind="stable")
    kept = order[np.arange(len(order)) - every.offsets[owners] < _MOST_LINKS]
    return Ragged(every.values[kept], offsets_of(np.minimum(every.lengths, _MOST_LINKS))), kept


def _regression(inputs: csr_array, truth: csr_array, links: Ragged, priors: Array) -> Array:
    weights = np.zeros(len(links.values), np.float32)
    squares = np.full(inputs.shape[1], 0.01, np.float32)
    texts = inputs.indices.view(np.uint32), inputs.data, inputs.indptr, truth.indices, truth.indptr
    linked = links.values.astype(np.uint16), links.offsets.astype(np.uint32)
    random = np.random.default_rng(0)
    for _ in range(_PASSES):
        order = random.permutation(inputs.shape[0])
        descend(*texts, *linked, order, _RATE, weights, squares, priors.astype(np.float32))
    return weights


def _meanings(texts: Sequence[Text], truth: csr_array, priors: Array) -> tuple[Array, Array]:
    """The (dimensions, tags) weights of the texts' vectors, and the centre to take from those."""
    vectors = text_vectors([text.gist for text in texts])
    centre, random = vectors.mean(axis=0), np.random.default_rng(0)
    weights, velocity = np.zeros((2, vectors.shape[1], len(priors)), np.float32)
    for step in range(_MEANING_STEPS):
        batch = random.integers(len(vectors), size=_MEANING_BATCH)
        inputs, wanted = vectors[batch] - centre, truth[batch].toarray()
        errors = (
            softmax(inputs @ weights + priors.astype(np.float32))
            * wanted.sum(axis=1, keepdims=True)
            - wanted
        )
        velocity = _MOMENTUM * velocity + inputs.T @ errors / _MEANING_BATCH
        weights -= _MEANING_RATE * (1 - step / _MEANING_STEPS) * velocity
    return weights, centre


def _name_columns(names: Sequence[str], weight: float) -> dict[str, Array | Ragged]:
    features = name_features(names)
    known, uses = np.unique(features.values, return_counts=True)
    tags = features.owners[np.argsort(features.values, kind="stable")]
    links = Ragged(tags, offsets_of(uses))
    return {"name_features": known} | _link_columns(
        "name_links", links, weight / features.lengths[tags]
    )
