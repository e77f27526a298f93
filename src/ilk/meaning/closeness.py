"""How close items and texts are in meaning, from 0 to 1."""

import numpy as np

from ilk.arrays import Array
from ilk.bm25.matches import Matches
from ilk.errors import IlkError
from ilk.meaning.passages import OPENING_TOKENS
from ilk.meaning.profiles import Profiles, gist_of_terms, profiles_at, profiles_of, weights_in
from ilk.meaning.space import concept_space
from ilk.meaning.vectors import Vectors, stored_vectors
from ilk.store.gists import GIST_TERMS, MARK_BITS, gists_at, hashes_of_keys
from ilk.store.lookup import ranked
from ilk.store.snapshot import Rows, Snapshot
from ilk.text.lexicon import text_vectors
from ilk.text.terms import term_hashes, terms_of

# An item's neighbours are sought among the best matches for this many of its terms.
_SOUGHT_TERMS = 12
_CANDIDATES = 150
# So few are all compared, whether they share a term or not.
_FEW = 1000
# What shared terms, word vectors and concepts count for; and the transformer, beside them all.
_TERMS, _WORDS, _CONCEPTS = 0.55, 0.35, 0.1
_ENCODER = 0.5
# A text's start tells its subject, and analysing this much takes a few milliseconds.
_MOST_CHARACTERS = 20_000
_ROWS_AT_ONCE = 2048


def nearest_in_meaning(
    snapshot: Snapshot, row_or_text: int | str, allowed: Array, n: int
) -> tuple[Array, Array]:
    """The `n` closest allowed rows (0 for all that share a weighty term), best first."""
    vectors = stored_vectors(snapshot)
    profile, hashes, vector = _subject(snapshot, row_or_text, vectors)
    weights = profile.weights[0, : len(hashes)]
    sought = np.argsort(-weights, kind="stable")[:_SOUGHT_TERMS]
    count = n and max(2 * n, _CANDIDATES)
    if np.count_nonzero(allowed) <= _FEW:
        rows = np.flatnonzero(allowed)
    else:
        rows, _ = Matches(snapshot, hashes[sought]).best(weights[sought] + 1e-6, allowed, count)
        if vectors and vector.any():
            rows = np.union1d(rows, vectors.nearest(vector, allowed, count // 3 or _CANDIDATES)[0])
    scores = np.concatenate([_closeness(profiles_at(snapshot, r), profile) for r in _split(rows)])
    if vectors and vector.any():
        mixed = (1 - _ENCODER) * scores + _ENCODER * (vectors.at("openings", rows) @ vector)
        scores = np.where(vectors.places[rows] >= 0, mixed, scores)
    scores = scores.clip(0, 1).round(5)
    rows, scores = rows[scores > 0], scores[scores > 0]
    order = ranked(snapshot, rows, scores, n)
    return rows[order], scores[order]


def closeness_of_texts(snapshot: Snapshot | None, a: str, b: str) -> float:
    """By the index's transformer if it has one, else by the shipped word vectors."""
    vectors = snapshot and stored_vectors(snapshot)
    texts = [a[:_MOST_CHARACTERS], b[:_MOST_CHARACTERS]]
    if vectors and vectors.encoder:
        first, second = vectors.encoder.encode(texts)
    else:
        first, second = text_vectors(texts)
    return 1.0 if a == b else round(float(np.clip(first @ second, 0, 1)), 4)


def concept_vectors(snapshot: Snapshot, rows: Rows) -> Array:
    """Each row in the index's concept space, of length 1 or 0."""
    return np.concatenate([profiles_at(snapshot, some).concepts for some in _split(rows)])


def word_vectors(snapshot: Snapshot, rows: Rows) -> Array:
    """Each row in the space of `lexicon.text_vectors`, of length 1 or 0."""
    return np.concatenate([profiles_at(snapshot, some).words for some in _split(rows)])


def encoder_vectors(snapshot: Snapshot, rows: Rows) -> Array:
    """Each row's vector from `embed`, of length 1."""
    vectors, rows = stored_vectors(snapshot), np.asarray(rows, np.int64)
    if vectors is None or (vectors.places[rows] < 0).any():
        raise IlkError(f"{snapshot.folder} has items without transformer vectors. Run `ilk embed`.")
    return vectors.at("openings", rows)


def _subject(
    snapshot: Snapshot, row_or_text: int | str, vectors: Vectors | None
) -> tuple[Profiles, Array, Array]:
    """Its profile, the hashes of its gist's terms, and its transformer vector or zeros."""
    space, vector = concept_space(snapshot), np.zeros(1, np.float32)
    if isinstance(row_or_text, str):
        terms = terms_of(row_or_text[:_MOST_CHARACTERS])
        gist, hashes = gist_of_terms(terms), term_hashes(dict.fromkeys(terms))
        weights = profiles_of(gist, space).weights[0]
        kept = np.sort(np.argsort(-weights, kind="stable")[:GIST_TERMS])
        gist, hashes = gist[:, kept], hashes[kept[kept < len(hashes)]]
        if vectors and vectors.encoder and terms:
            (vector,) = vectors.encoder.encode([row_or_text], OPENING_TOKENS)
    else:
        gist = gists_at(snapshot, [row_or_text])
        segment, item = snapshot.locate(row_or_text)
        hashes = hashes_of_keys(segment, gist[gist > 0] >> MARK_BITS, item)
        if vectors:
            (vector,) = vectors.at("openings", np.array([row_or_text]))
    return profiles_of(gist, space), hashes, vector


def _closeness(profiles: Profiles, one: Profiles) -> Array:
    terms = (weights_in(profiles.gists, one.gists, one.weights) * profiles.weights).sum(axis=1)
    # A text of unknown words has no vector, and is then judged by the rest.
    parts = [
        (_WORDS, profiles.words, one.words[0]),
        (_CONCEPTS, profiles.concepts, one.concepts[0]),
    ]
    parts = [part for part in parts if part[2].any()]
    total: Array = _TERMS * terms + sum(share * (many @ own) for share, many, own in parts)
    return total / (_TERMS + sum(share for share, _, _ in parts))


def _split(rows: Rows) -> list[Array]:
    return np.array_split(np.asarray(rows, np.int64), len(rows) // _ROWS_AT_ONCE + 1)
