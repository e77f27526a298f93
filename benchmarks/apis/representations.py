"""Ways to measure how alike two texts are: by which vectors, and with or without word order."""

from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np
from gensim.models.doc2vec import Doc2Vec, TaggedDocument
from gensim.models.word2vec import Word2Vec

from ilk.apis.matching import in_order
from ilk.apis.names import words_of
from ilk.arrays import Array
from ilk.text.lexicon import DIMENSIONS, keys_of, lexicon, unit
from ilk.text.terms import stems, term_hashes

Likeness = Callable[[str, str], float]
# From a text to one row for each of its words.
Rows = Callable[[str], Array]

_WORDS = 100
_TRAINING = {"vector_size": DIMENSIONS, "min_count": 2, "epochs": 10, "workers": 1, "seed": 0}


def likenesses(texts: Sequence[str]) -> dict[str, Likeness]:
    """word2vec and Doc2Vec learn from the texts."""
    words = Word2Vec([*map(_terms, texts)], **_TRAINING).wv
    docs = Doc2Vec([TaggedDocument(_terms(t), [n]) for n, t in enumerate(texts)], **_TRAINING)
    inferred = cache(lambda text: unit(docs.infer_vector(_terms(text)[:_WORDS])))

    @cache
    def learned(text: str) -> Array:
        rows = [words[term] for term in _terms(text)[:_WORDS] if term in words]
        return np.array(rows).reshape(-1, DIMENSIONS)

    return {
        "word2vec, averaged": partial(_averaged, learned),
        "word2vec, concatenated": partial(_concatenated, learned),
        "word2vec, aligned": partial(_aligned, learned),
        "Doc2Vec": lambda a, b: float(inferred(a) @ inferred(b)),
        "ilk's word vectors, averaged": partial(_averaged, _shipped),
        "ilk's word vectors, aligned": partial(_aligned, _shipped),
    }


def _terms(text: str) -> list[str]:
    return stems(words_of(text))


@cache
def _shipped(text: str) -> Array:
    places = lexicon().find(keys_of(term_hashes(_terms(text)[:_WORDS])))
    return lexicon().directions[places] * lexicon().weights[places, None]


def _averaged(rows: Rows, a: str, b: str) -> float:
    return float(unit(rows(a).sum(axis=0)) @ unit(rows(b).sum(axis=0)))


def _concatenated(rows: Rows, a: str, b: str) -> float:
    """The cosine of the words' vectors laid end to end, the shorter text filled up with zeros."""
    first, second = unit(rows(a).ravel()), unit(rows(b).ravel())
    return float(first[: len(second)] @ second[: len(first)])


def _aligned(rows: Rows, a: str, b: str) -> float:
    weights = np.linalg.norm(rows(a), axis=1)
    cosines = unit(rows(a)) @ unit(rows(b)).T
    return float(in_order(cosines[..., None], weights / max(weights.sum(), 1e-9))[0])
