"""Features made from a text's words and marks: TF-IDF, fastText and Doc2Vec."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ilk import progress
from ilk.arrays import Array, Ragged
from ilk.clusters.choices import DIMENSIONS, SEED
from ilk.clusters.corpus import Corpus
from ilk.clusters.spaces import unit_rows
from ilk.errors import needs_library
from ilk.store.arrayfile import ArrayFile

# Words as the 2021 study cut them: single letters are dropped, and a run of marks is one word.
words_of = re.compile(r"\w\w+|[^\w\s]+").findall

LONGEST_NGRAM = 3
NGRAM_COLUMNS = 1 << 20
# `fasttext-concat` joins the vectors of this many first words.
JOINED_WORDS = 128
DOCUMENT_DIMENSIONS = 64
_STUDY = {"sg": 1, "vector_size": DIMENSIONS, "window": 5, "sample": 0.01}
_MIN_COUNT = 5
_MOST_BUCKETS = 2_000_000
# With a second worker, gensim's result would differ from run to run.
_REPEATABLE = {"workers": 1, "seed": SEED}
_GET_GENSIM = (
    "which has no wheel for this Python. In ilk's folder, run: python tools/install_gensim.py"
)

Documents = Callable[[], Iterable[list[str]]]


def tfidf(corpus: Corpus) -> ArrayFile:
    """Unit rows over hashed n-grams, with the weights of scikit-learn's `sublinear_tf`."""
    numbers: dict[str, int] = {}
    columns, values = [], []
    for words in tracked(_documents(corpus)(), corpus.size, "Counting n-grams"):
        numbered = np.array([numbers.setdefault(word, len(numbers)) for word in words], np.uint64)
        found, counts = np.unique(_ngrams(numbered), return_counts=True)
        columns.append(found)
        values.append(1 + np.log(counts, dtype=np.float32))
    rows = Ragged(np.concatenate(columns), np.cumsum([0, *map(len, columns)]))
    del columns
    holders = np.bincount(rows.values, minlength=NGRAM_COLUMNS)
    rarity = (np.log((1 + corpus.size) / (1 + holders)) + 1).astype(np.float32)
    for node, weights in enumerate(values):
        weights *= rarity[rows.row(node)]
        weights /= np.linalg.norm(weights)
    return ArrayFile.of({"columns": rows, "weights": np.concatenate(values)})


def tfidf_rows(kept: ArrayFile) -> csr_array:
    columns, offsets = kept.ragged("columns")
    index = np.int32 if len(columns) < 1 << 31 else np.int64
    arrays = kept["weights"], columns, offsets.astype(index)
    return csr_array(arrays, (len(offsets) - 1, NGRAM_COLUMNS))


def fasttext(corpus: Corpus, epochs: int) -> ArrayFile:
    """Each text's mean word vector, and its first words as rows of a table of vectors."""
    with needs_library("training", _GET_GENSIM):
        from gensim.models import FastText

    buckets = min(_MOST_BUCKETS, int(corpus.lengths.sum()) + 1000)
    model = FastText(**_STUDY, **_REPEATABLE, min_count=_MIN_COUNT, bucket=buckets)
    documents = _documents(corpus)
    _train(model, documents, corpus.size, epochs)
    means = np.zeros((corpus.size, DIMENSIONS), np.float32)
    starts = np.zeros((corpus.size, JOINED_WORDS), np.int32)
    numbers: dict[str, int] = {}
    for node, words in enumerate(tracked(documents(), corpus.size, "Averaging word vectors")):
        if counts := Counter(words):
            means[node] = np.average(model.wv[list(counts)], 0, list(counts.values()))
        start = [numbers.setdefault(word, len(numbers) + 1) for word in words[:JOINED_WORDS]]
        starts[node, : len(start)] = start
    table = np.array([np.zeros(DIMENSIONS), *(model.wv[word] for word in numbers)], np.float32)
    return ArrayFile.of({"vectors": means, "starts": starts, "table": table})


def concatenated(kept: ArrayFile) -> Array:
    """The vectors of each text's first words, end to end and padded with zeros."""
    return np.asarray(kept["table"][kept["starts"]].reshape(len(kept["starts"]), -1))


def doc2vec(corpus: Corpus, epochs: int) -> ArrayFile:
    return document_vectors(_documents(corpus), corpus.size, epochs)


def document_vectors(documents: Documents, size: int, epochs: int) -> ArrayFile:
    """For each document, a vector trained to predict its words (Doc2Vec's PV-DBOW)."""
    with needs_library("training", _GET_GENSIM):
        from gensim.models.doc2vec import Doc2Vec, TaggedDocument

    def tagged() -> Iterator[TaggedDocument]:
        return (TaggedDocument(words, [node]) for node, words in enumerate(documents()))

    model = Doc2Vec(dm=0, vector_size=DOCUMENT_DIMENSIONS, min_count=2, **_REPEATABLE)
    _train(model, tagged, size, epochs)
    return ArrayFile.of({"vectors": unit_rows(model.dv.vectors)})


def tracked[T](things: Iterable[T], size: int, label: str) -> Iterator[T]:
    with progress.task(label, size) as advance:
        yield from _Passes(lambda: things, advance)


def _documents(corpus: Corpus) -> Documents:
    # Reading the texts again at each pass costs little beside training, and no memory.
    return lambda: map(words_of, corpus.texts())


def _train(model: Any, documents: Callable[[], Iterable[Any]], size: int, epochs: int) -> None:
    with progress.task("Training", size * (epochs + 1)) as advance:
        passes = _Passes(documents, advance)
        model.build_vocab(passes)
        # Where no word recurs there is nothing to learn, and the seeded first vectors stand.
        if len(model.wv):
            model.train(passes, total_examples=size, epochs=epochs)


class _Passes:
    """Documents that can be read many times, as gensim needs."""

    def __init__(self, documents: Callable[[], Iterable[Any]], advance: progress.Advance) -> None:
        self._documents, self._advance = documents, advance

    def __iter__(self) -> Iterator[Any]:
        for document in self._documents():
            yield document
            self._advance(1)


def _ngrams(words: Array) -> Array:
    """The column of every run of 1 to LONGEST_NGRAM numbered words."""
    runs = [_mixed(words + 1)]
    for length in range(1, LONGEST_NGRAM):
        runs.append(_mixed(runs[-1][:-1] + words[length:]))
    return np.asarray(np.concatenate(runs) % NGRAM_COLUMNS, np.int32)


def _mixed(values: Array) -> Array:
    spread = values * np.uint64(0x9E3779B97F4A7C15)
    return np.asarray(spread ^ (spread >> 32))
