"""A shortlist of each kind of item, and all that the ranker knows of each."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ilk.arrays import Array
from ilk.meaning.profiles import profiles_at
from ilk.meaning.vectors import PARTS
from ilk.search.candidates import find_candidates
from ilk.search.feedback import with_feedback
from ilk.search.matching import Features, text_features
from ilk.search.phrases import longer
from ilk.search.reading import Asked, for_code, languages_named
from ilk.search.standing import FAME, QUALITY, quality_of, role_features
from ilk.store.filters import Filters, select

SHORTLIST = 120
# Threads are shortlisted from this many, by BM25 and by votes and views.
_LONG_LIST = 300
_STANDING_BESIDE_BM25 = 0.1
# Each candidate's text has to be read for a phrase.
_FOR_PHRASE = 40
_NEAREST = 40
# Unrelated texts are about this close to a transformer.
_LEAST_COSINE = 0.25


class Evidence(NamedTuple):
    """`values` is (features, rows), and `model` names the weights that suit them."""

    kind: str
    model: str
    rows: Array
    names: tuple[str, ...]
    values: Array
    # Whether more items of the kind may match.
    is_cut: bool
    # The features that every kind has.
    text: Features

    @classmethod
    def of(cls, kind: str, rows: Array, is_cut: bool, text: Features, own: Features) -> Evidence:
        model = (kind if kind in ("question", "code") else "doc") + "+vectors" * (
            "text_vector" in text
        )
        return cls(
            kind, model, rows, tuple(own), np.array([*own.values()], np.float32), is_cut, text
        )

    def as_doc(self) -> Evidence:
        """The same items judged by their text alone."""
        return Evidence.of("doc", self.rows, self.is_cut, self.text, self.text)


def gather(asked: Asked) -> list[Evidence]:
    """Each kind has its own shortlist, so that a great many threads crowd nothing out."""
    kinds, found = asked.snapshot.labels("kind").names, []
    for kind in kinds if asked.query.terms else ():
        allowed = asked.allowed
        if len(kinds) > 1:
            allowed = allowed & select(asked.snapshot, Filters(kinds=(kind,)))
        if allowed.any():
            found.append(_evidence(asked._replace(allowed=allowed), kind))
    return [evidence for evidence in found if evidence]


def best_matches(asked: Asked, count: int) -> tuple[Array, Array]:
    """Rows and their BM25 scores, best first."""
    query = replace(asked.query, weights=tuple(asked.terms.weights.tolist()))
    return find_candidates(asked.terms.matches, query, asked.allowed, count)


def _evidence(asked: Asked, kind: str) -> Evidence | None:
    snapshot = asked.snapshot
    if kind == "code":
        asked = for_code(asked, languages := languages_named(asked))
    rows, is_cut = _shortlist(asked, kind)
    if not len(rows):
        return None
    profiles = profiles_at(snapshot, rows)
    text = text_features(asked.terms, rows, profiles)
    text["exact_title"] = (rows[:, None] == asked.titled).any(axis=1)
    text["restates_query"] = np.maximum(text["restates_query"], text["exact_title"])
    of_vectors, openings = _vector_features(asked, rows)
    own = text = text | of_vectors
    if kind == "question":
        own = with_feedback(text, profiles, openings)
        own |= zip(QUALITY, quality_of(snapshot, rows), strict=True)
    elif kind == "code":
        language = (snapshot.labels("language").numbers[rows, None] == languages).any(axis=1)
        own = text | role_features(snapshot, rows, asked.query.terms) | {"language": language}
    return Evidence.of(kind, rows, is_cut, text, own)


def _shortlist(asked: Asked, kind: str) -> tuple[Array, bool]:
    if longer(asked.query.required + asked.query.excluded):
        rows, _ = best_matches(asked, _FOR_PHRASE)
        return rows, len(rows) == _FOR_PHRASE
    rows, scores = best_matches(asked, _LONG_LIST if kind == "question" else SHORTLIST)
    is_cut = len(rows) >= SHORTLIST
    if len(rows) > SHORTLIST:
        standing = quality_of(asked.snapshot, rows, FAME).mean(axis=0)
        merits = scores / scores[SHORTLIST // 4] + _STANDING_BESIDE_BM25 * standing
        rows = rows[np.argsort(-merits, kind="stable")[:SHORTLIST]]
    return np.array([*dict.fromkeys(rows.tolist() + _also_listed(asked))], np.int64), is_cut


def _also_listed(asked: Asked) -> list[int]:
    """Items with the query as their title, and those that are nearest by their vectors."""
    rows: list[int] = asked.titled[asked.allowed[asked.titled]].tolist()
    if asked.vectors:
        near, cosines = asked.vectors.nearest(asked.vector, asked.allowed, _NEAREST)
        rows += near[cosines > _LEAST_COSINE].tolist()
    return rows


def _vector_features(asked: Asked, rows: Array) -> tuple[Features, Array | None]:
    """The features and the items' vectors, unless most of the items came after `embed`."""
    if not asked.vectors or (known := asked.vectors.places[rows] >= 0).mean() < 0.5:
        return {}, None
    headlines, openings = (asked.vectors.at(part, rows) for part in PARTS)
    if not known.all():
        # Those that did come after count as average.
        headlines[~known], openings[~known] = headlines[known].mean(0), openings[known].mean(0)
    return {
        "title_vector": headlines @ asked.vector,
        "text_vector": openings @ asked.vector,
    }, openings
