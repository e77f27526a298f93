"""How well a question matches passages and names: by words, by meaning, and in order."""

import re
from functools import cached_property

import numpy as np

from ilk.apis.columns import HEADLINE_WORDS, Source, name_key, word_hashes, word_pairs
from ilk.apis.guide import Guide
from ilk.apis.names import NAME, dotted, is_coined, last_part
from ilk.arrays import Array, best_first
from ilk.search.query import MOST_CHARACTERS, plain_query
from ilk.text.lexicon import DIRECTION_LENGTH, keys_of, lexicon, places_of, text_vectors
from ilk.text.terms import stems, term_hashes

QUESTION_WORDS = 24
# Passages of each source that are compared word by word.
_NEIGHBOURS = {Source.ENTRY: 150, Source.GUIDE: 40, Source.THREAD: 150}
# Unrelated words have cosines up to about this.
_UNRELATED = 0.2
# A passage with no word of the question must be this close in meaning to count.
_LEAST_COSINE = 0.4
_ASKING = term_hashes(
    stems(
        "how what which why where do does i my me you we can could should would is are way".split()
    )
)

_ONE_NAME = re.compile(rf"\s*@?{NAME}(?:\(.*\))?\s*")
_WRITTEN = re.compile(r"\w+")


class Match:
    """One question against the guide."""

    def __init__(self, guide: Guide, question: str) -> None:
        # The APIs that it names, if it is a name and no question.
        self.named = guide.named(question) if _ONE_NAME.fullmatch(question) else []
        question = last_part(dotted(question)) if self.named else question
        self.guide, self.query = guide, plain_query(question)
        terms = places_of(guide["hashes"], self.query.hashes)
        # Docs seldom say "how do I", which would make those words look telling.
        self.idf = guide["idf"][terms] * np.where(np.isin(self.query.hashes, _ASKING), 0.05, 1)
        known = terms < len(guide["hashes"])
        self.terms = terms[known]
        self.term_weights = (np.array(self.query.weights) * self.idf)[known]
        self.vector = text_vectors([" ".join(self.query.forms)])[0]
        hashes = word_hashes([question[:MOST_CHARACTERS]], QUESTION_WORDS)[0]
        self.words = hashes[(hashes != 0) & ~np.isin(hashes, _ASKING)]
        self.headline = places_of(guide["hashes"], hashes[:HEADLINE_WORDS])
        self.pairs = word_pairs(self.headline, len(guide["hashes"]))
        self._written = _WRITTEN.findall(question[:MOST_CHARACTERS])[:QUESTION_WORDS]

    def name_keys(self) -> tuple[Array, Array]:
        """Of the names that the question may spell (`list views`), and of those written as such."""
        words = self._written
        runs = ["".join(words[at : at + n]) for n in (1, 2, 3) for at in range(len(words))]
        marked = [w for at, w in enumerate(words) if is_coined(w) or (at and not w.islower())]
        return _keys_of_names(runs), _keys_of_names(marked)

    @cached_property
    def bm25(self) -> Array:
        """For every passage, as a share of the most that it could be."""
        shares = self.term_weights / max(self.term_weights.sum(), 1e-9)
        return self.guide.bm25(self.terms, shares)

    @cached_property
    def cosines(self) -> Array:
        """With every passage's headline, each as the average of its words."""
        cosines: Array = self.guide["vectors"] @ self.vector
        return cosines

    @cached_property
    def closeness(self) -> Array:
        """A quick likeness to every passage, from 0 to 1."""
        closeness: Array = (self.bm25 + np.maximum(self.cosines, 0)) / 2
        return closeness

    def neighbours(self, allowed: Array) -> Array:
        """The closest passages of each source, best first within it."""
        allowed = allowed & ((self.bm25 > 0) | (self.cosines > _LEAST_COSINE))
        chosen = []
        for source, count in _NEIGHBOURS.items():
            own = self.guide.file.ragged("of_source").row(source)
            own = own[allowed[own]]
            chosen.append(own[best_first(self.closeness[own], count)[:count]])
        return np.concatenate(chosen)

    def passage_features(self, passages: Array) -> Array:
        sources, closeness = self.guide["sources"][passages], self.closeness[passages]
        best = np.zeros(len(Source), np.float32)
        np.maximum.at(best, sources, closeness)
        columns = [
            *self.compare(self.guide["headlines"][passages]),
            *self._telling_features(self.guide["headlines"][passages]),
            self.bm25[passages],
            self.cosines[passages],
            self.guide["text_vectors"][passages].astype(np.float32) @ self.vector,
            closeness - best[sources],
            np.full(len(passages), np.log1p(len(self.words))),
            sources == Source.ENTRY,
            sources == Source.THREAD,
        ]
        return np.stack(columns, axis=1).astype(np.float32)

    def _telling_features(self, table: Array) -> list[Array]:
        """How much the shared words, and those that only one side has, say about the API."""
        asked = np.unique(places_of(self.guide["hashes"], self.words))
        held = (asked[:, None, None] == table.T) & (len(self.guide["hashes"]) > table.T)
        in_row, in_question = held.any(axis=1), held.any(axis=0)
        weights, theirs = self.guide["telling"][asked], self.guide["telling"][table.T]
        shared = weights @ in_row
        return [
            np.log1p(shared),
            shared / max(weights.sum(), 1e-9),
            shared / np.maximum(theirs.sum(axis=0), shared + 1e-9),
            (weights[:, None] * in_row).max(axis=0, initial=0),
            (weights[:, None] * ~in_row).max(axis=0, initial=0),
            (theirs * ~in_question).max(axis=0),
        ]

    def compare(self, table: Array) -> list[Array]:
        """Five likenesses of the question to each row of term numbers.

        They are the share of the question that the row covers and the share of the row that the
        question covers, each by the same words and by near ones; and last, `in_order`.
        """
        known = self.guide["hashes"]
        distinct, places = np.unique(table, return_inverse=True)
        hashes = known.take(distinct, mode="clip") * (distinct < len(known))
        (asked, weights), (said, own_weights) = _words(self.words), _words(hashes)
        near = np.clip((asked @ said.T - _UNRELATED) / (1 - _UNRELATED), 0, 0.99)
        near[self.words[:, None] == hashes] = 1
        # (question's words, row's words, rows): NumPy reduces fastest over leading axes.
        places = places.reshape(table.shape).T
        likeness, theirs = near[:, places], (own_weights * (hashes != 0))[places]
        weights = weights / max(weights.sum(), 1e-9)
        theirs = theirs / np.maximum(theirs.sum(axis=0), 1e-9)
        covered, covering = likeness.max(axis=1), likeness.max(axis=0, initial=0)
        return [
            weights @ (covered == 1),
            weights @ covered,
            (theirs * (covering == 1)).sum(axis=0),
            (theirs * covering).sum(axis=0),
            in_order(likeness, np.sqrt(weights) / max(np.sqrt(weights).sum(), 1e-9)),
        ]


def _keys_of_names(words: list[str]) -> Array:
    names = {*words, *(word.removesuffix("s") for word in words)}
    return np.array([name_key(name) for name in names], np.uint64)


def _words(hashes: Array) -> tuple[Array, Array]:
    """Unit vectors, and how much each word says."""
    places = lexicon().find(keys_of(hashes))
    directions = lexicon().directions[places].astype(np.float32) / DIRECTION_LENGTH
    return directions, lexicon().weights[places]


def in_order(likeness: Array, weights: Array) -> Array:
    """The best weighted alignment of the question's words with each row's that keeps both orders.

    `likeness` is (question's words, row's words, rows). Unlike an average, this tells "string to
    int" from "int to string".
    """
    best = np.zeros((likeness.shape[1] + 1, likeness.shape[2]), np.float32)
    for word, weight in zip(likeness, weights, strict=True):
        best[1:] = np.maximum.accumulate(np.maximum(best[1:], best[:-1] + weight * word), axis=0)
    aligned: Array = best[-1]
    return aligned
