"""Reading a query against an index: its spelling, its terms' weights and what it allows."""

from typing import NamedTuple

import numpy as np

from ilk.arrays import Array
from ilk.bm25.matches import Matches
from ilk.meaning.passages import HEADLINE_TOKENS
from ilk.meaning.vectors import Vectors, stored_vectors
from ilk.search.candidates import allowed_by
from ilk.search.matching import Terms
from ilk.search.query import Query, parse_query, plain_query
from ilk.store.gists import plain_title, title_hash
from ilk.store.snapshot import Snapshot
from ilk.text.lexicon import keys_of, lexicon

# A word that nothing holds still tells that no item is the whole answer.
_ABSENT = 0.3
_LEAST_WEIGHT = 0.01
_MOST_TITLED = 100


class Asked(NamedTuple):
    """`allowed` is a mask, and `titled` the allowed rows whose title the query is."""

    snapshot: Snapshot
    query: Query
    terms: Terms
    allowed: Array
    titled: Array
    # The index's transformer vectors and the query's, where there are any.
    vectors: Vectors | None = None
    vector: Array = np.zeros(0, np.float32)


def ask(
    snapshot: Snapshot, text: str, selected: Array, *, correct: bool = True, embedded: bool = True
) -> Asked:
    titled = _titled(snapshot, text, selected)
    # The quotes and dashes of a pasted title are no operators.
    query = plain_query(text) if len(titled) else parse_query(text)
    matches = Matches(snapshot, query.hashes)
    if correct and not matches.item_counts.all():
        from ilk.words.spelling import mend_unknown

        if (mended := mend_unknown(snapshot, text)) != text:
            return ask(snapshot, mended, selected, correct=False, embedded=embedded)
    allowed = allowed_by(snapshot, query, selected)
    asked = Asked(snapshot, query, _weighed(query, matches), allowed, titled)
    if embedded and (vectors := stored_vectors(snapshot)) and vectors.encoder:
        (vector,) = vectors.encoder.encode([query.wanted], HEADLINE_TOKENS)
        return asked._replace(vectors=vectors, vector=vector)
    return asked


def languages_named(asked: Asked) -> Array:
    """The number of the index's language that each term names, or -1."""
    names = asked.snapshot.labels("language").names
    return np.array([names.index(f) if f in names else -1 for f in asked.query.forms], np.int64)


def for_code(asked: Asked, languages: Array) -> Asked:
    """All Python files are about Python, so that word is as common as if they all held it."""
    if languages.max() < 0:
        return asked
    snapshot, terms = asked.snapshot, asked.terms
    idf = snapshot.memo("language idf", lambda: _language_idf(snapshot))[languages]
    kept = np.where(languages < 0, 1, (idf / terms.matches.idf).clip(_LEAST_WEIGHT, 1))
    return asked._replace(terms=terms._replace(weights=(terms.weights * kept).astype(np.float32)))


def _titled(snapshot: Snapshot, text: str, selected: Array) -> Array:
    wanted = title_hash(text)
    rows = np.flatnonzero(snapshot.column("title_hash") == wanted)
    rows = rows[selected[rows]] if wanted != title_hash("") else rows[:0]
    if len(rows) > _MOST_TITLED:
        rows = rows[np.argsort(snapshot.id_hashes[rows])[:_MOST_TITLED]]
    # Among a million titles, some other text has the same 32 bits now and then.
    titles = snapshot.strings("title", rows) if len(rows) else []
    return rows[np.array([plain_title(t) == plain_title(text) for t in titles], np.bool_)]


def _weighed(query: Query, matches: Matches) -> Terms:
    """Words such as "how" weigh little, also among items that seldom use them."""
    keys = keys_of(query.hashes)
    weights = np.array(query.weights, np.float32) * lexicon().telling(keys)
    weights[matches.item_counts == 0] *= _ABSENT
    return Terms(keys, matches, weights)


def _language_idf(snapshot: Snapshot) -> Array:
    numbers, names = snapshot.labels("language")
    counts = np.bincount(numbers[snapshot.live], minlength=len(names)) + 0.5
    idf: Array = np.log(max(counts[np.array(names) != ""].sum(), 1) / counts)
    return idf
