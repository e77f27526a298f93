"""The concept space in words: its axes, and the terms that lie near a term."""

import csv
import io
from collections.abc import Sequence

import numpy as np

from ilk.arrays import Array, best_first
from ilk.escaping import for_csv
from ilk.meaning.results import Concept, RelatedTerm
from ilk.meaning.space import Space, concept_space
from ilk.store.snapshot import Snapshot
from ilk.store.vocabulary import item_counts, spellings
from ilk.text.lexicon import keys_of, lexicon, places_of, unit
from ilk.text.terms import term_hashes, terms_of

_NAMING_TERMS, _LISTED_TERMS = 3, 10
# A term that this many items hold is half trusted.
_DOUBT = 5


def named_concepts(snapshot: Snapshot, count: int) -> list[Concept]:
    """The strongest `count` (0 for all)."""
    space = concept_space(snapshot)
    strengths = space.strengths[: count or None].tolist()
    loadings = space.loadings[:-1, : len(strengths)].T
    best = np.argsort(-loadings, kind="stable")[:, :_LISTED_TERMS]
    scores = np.take_along_axis(loadings, best, axis=1)
    terms = _in_words(snapshot, space.keys[best].ravel(), scores.ravel())
    concepts = []
    for number, strength in enumerate(strengths):
        own = [t for t in terms[number * best.shape[1] :][: best.shape[1]] if t.score > 0]
        name = "-".join(term.term for term in own[:_NAMING_TERMS])
        concepts.append(Concept(number + 1, name, round(strength, 4), own))
    return concepts


def related_terms(snapshot: Snapshot, text: str, count: int) -> list[RelatedTerm]:
    space, keys = concept_space(snapshot), keys_of(term_hashes(terms_of(text)))
    axes, words, trust = snapshot.memo("term directions", lambda: _directions(space))
    asked = lexicon().summed(lexicon().find(keys), np.ones(len(keys), np.float32))
    scores = (axes[:-1] @ unit(axes[space.find(keys)].sum(axis=0)) + words @ asked) / 2
    scores *= trust
    scores[np.isin(space.keys, keys)] = 0
    best = best_first(scores, count)[: count or None]
    best = best[scores[best] > 0]
    return _in_words(snapshot, space.keys[best], scores[best])


def _directions(space: Space) -> tuple[Array, Array, Array]:
    """Each term among the concepts and among the shipped word vectors, and how far to trust it."""
    return (
        unit(space.loadings[:, : len(space.strengths)] * space.strengths),
        unit(lexicon().directions[lexicon().find(space.keys)].astype(np.float32)),
        # A rare term lies near anything that it once met, and "the" lies near everything.
        space.item_counts / (space.item_counts + _DOUBT) * lexicon().telling(space.keys),
    )


def as_csv(found: Sequence[Concept | RelatedTerm]) -> str:
    """A row for each term, after its concept's columns if it has one."""
    text, of_concepts = io.StringIO(), any(isinstance(each, Concept) for each in found)
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["concept", "name", "strength"] * of_concepts + ["term", "score", "items"])
    for each in found:
        terms, shared = each.terms if isinstance(each, Concept) else [each], []
        if isinstance(each, Concept):
            shared = [each.number, for_csv(each.name), each.strength]
        writer.writerows([*shared, for_csv(t.term), t.score, t.items] for t in terms)
    return text.getvalue()


def _in_words(snapshot: Snapshot, keys: Array, scores: Array) -> list[RelatedTerm]:
    hashes = _hashes_of(snapshot, keys)
    spelled, counts = spellings(snapshot, hashes), item_counts(snapshot, hashes).tolist()
    rows = zip(spelled, scores.tolist(), counts, strict=True)
    return [RelatedTerm(term, round(score, 4), items) for term, score, items in rows]


def _hashes_of(snapshot: Snapshot, keys: Array) -> Array:
    """Of the terms that share a key, the one that fills the most of a segment."""
    distinct, inverse = np.unique(keys, return_inverse=True)
    hashes, most = np.zeros(len(distinct), np.uint64), np.zeros(len(distinct), np.int64)
    for segment in snapshot.segments:
        known, sizes = segment.file["term_hashes"], segment.postings.lengths
        places = places_of(distinct, keys_of(known))
        terms = np.flatnonzero(places < len(distinct))
        np.maximum.at(most, places[terms], sizes[terms])
        terms = terms[sizes[terms] == most[places[terms]]]
        hashes[places[terms]] = known[terms]
    return hashes[inverse]
