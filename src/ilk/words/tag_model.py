"""A trained tagger: a sum of sparse and dense linear scores. Using one needs only NumPy."""

from collections.abc import Sequence

import numpy as np

from ilk.arrays import Array, Ragged, offsets_of
from ilk.store.arrayfile import ArrayFile
from ilk.text.lexicon import places_of, text_vectors
from ilk.words.tag_features import Text, features_of, weighted, word_counts


class Tagger:
    """Each known feature has weights for a few tags only, so size does not grow with the tags."""

    def __init__(self, file: ArrayFile) -> None:
        self._file = file
        self.names: list[str] = file.meta
        self.numbers = {name.casefold(): number for number, name in enumerate(self.names)}

    def scores(self, texts: Sequence[Text]) -> Array:
        """The (texts, tags) logarithms of relative chances."""
        return self.judge(texts)[0]

    def judge(self, texts: Sequence[Text]) -> tuple[Array, Array]:
        """The scores, and the share of each text's words that the examples had."""
        file, features = self._file, features_of(texts)
        known, places = among_known(features, file["features"])
        is_plain_bayes = "importances" not in file
        if is_plain_bayes:
            values = np.ones(len(places), np.float32)
        else:
            values = weighted(known, file["importances"][places])
        masses = np.bincount(known.owners, values, len(texts))
        scores = self._summed("links", known, places, values)
        scores += file["biases"] + masses[:, None] * file["slopes"]
        if not is_plain_bayes:
            named, places = among_known(features, file["name_features"])
            scores += self._summed("name_links", named, places, np.ones(len(places)))
            scores += text_vectors([text.gist for text in texts]) @ file["meanings"]
        return scores, word_counts(known) / np.maximum(word_counts(features), 1)

    def _summed(self, name: str, features: Ragged, places: Array, values: Array) -> Array:
        links = self._file.ragged(name)
        tags = links.take(places)
        weights = Ragged(self._file[f"{name}_weights"], links.offsets).take(places).values
        shape, lengths = (len(features.offsets) - 1, len(self.names)), tags.lengths
        cells = np.repeat(features.owners * shape[1], lengths) + tags.values
        sums = np.bincount(cells, np.repeat(values, lengths) * weights, shape[0] * shape[1])
        return sums.astype(np.float64, copy=False).reshape(shape)


def among_known(features: Ragged, known: Array) -> tuple[Ragged, Array]:
    """The features that are among the ascending `known`, and their places there."""
    places = places_of(known, features.values)
    kept = places < len(known)
    return Ragged(features.values[kept], offsets_of(kept)[features.offsets]), places[kept]


def softmax(scores: Array) -> Array:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Array = raised / raised.sum(axis=-1, keepdims=True)
    return shares
