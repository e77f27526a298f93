"""A shortlist of each kind of item, and all that the ranker knows of each."""

import os
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ilk.arrays import Array
from ilk.meaning.profiles import profiles_at
from ilk.search.candidates import find_candidates
from ilk.search.feedback import alike, feedback_features, votes_of
from ilk.search.matching import Features, text_features
from ilk.search.phrases import longer
from ilk.search.reading import Asked, for_code, languages_named
from ilk.search.standing import FAME, QUALITY, quality_of, role_features
from ilk.store.filters import Filters, select

SHORTLIST = int(os.environ.get("SL", 120))
# Threads are shortlisted from this many, by BM25 and by votes and views.
_LONG_LIST = int(os.environ.get("LL", 400))
_STANDING_BESIDE_BM25 = float(os.environ.get("SB", 0.1))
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
    features = text_features(asked.terms, rows, profiles)
    features["exact_title"] = (rows[:, None] == asked.titled).any(axis=1)
    features["restates_query"] = np.maximum(features["restates_query"], features["exact_title"])
    votes = votes_of(features) if kind == "question" else None
    if votes is not None:
        features |= feedback_features(profiles, votes)
        features |= zip(QUALITY, quality_of(snapshot, rows), strict=True)
    elif kind == "code":
        features |= role_features(snapshot, rows, asked.query.terms)
        features["language"] = (snapshot.labels("language").numbers[rows, None] == languages).any(1)
    model = kind if kind in ("question", "code") else "doc"
    if of_vectors := _vector_features(asked, rows, votes):
        features, model = features | of_vectors, f"{model}+vectors"
    values = np.array([*features.values()], np.float32)
    return Evidence(kind, model, rows, tuple(features), values, is_cut)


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


def _vector_features(asked: Asked, rows: Array, votes: Array | None) -> Features:
    """An item that came after `embed` counts as average, and if most did, vectors are unused."""
    if not asked.vectors or (known := asked.vectors.places[rows] >= 0).mean() < 0.5:
        return {}
    openings = asked.vectors.at("openings", rows)
    features = {
        "title_vector": asked.vectors.at("headlines", rows) @ asked.vector,
        "text_vector": openings @ asked.vector,
        **({} if votes is None else alike("vector", openings, votes)),
    }
    if known.all():
        return features
    return {name: np.where(known, own, own[known].mean()) for name, own in features.items()}
