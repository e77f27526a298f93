"""Naming each cluster by the terms that most of its texts have and few others do."""

import numpy as np
from scipy.sparse import csr_array

from ilk.arrays import Array, best_first
from ilk.clusters.corpus import Corpus
from ilk.store.vocabulary import item_counts, spellings, term_matrix
from ilk.text.lexicon import keys_of, lexicon

TERMS_A_NAME = 3
# A title says what an item is for, and so do its tags and the names that it defines.
_FIELD_WEIGHTS = (12, 2, 1, 1, 0.3)
# Clusters are named from samples, which bound the memory; each keeps a few texts at least.
_TEXTS_IN_ALL, _LEAST_TEXTS = 30_000, 2
# Some are passed over: numbers, scraps, and parts of a term already taken.
_CANDIDATES = 20
_SHORTEST, _LONGEST = 3, 24
_LONGEST_SIMPLE = 9
# Past this rarity (one item in 400), a term is no more telling, only more obscure.
_MOST_RARITY = 6


def cluster_names(corpus: Corpus, labels: Array, count: int) -> list[str]:
    """`labels` numbers each distinct text's cluster below `count`, or is negative."""
    if not count:
        return []
    nodes = _sample(labels, max(_LEAST_TEXTS, _TEXTS_IN_ALL // count))
    counts, hashes = term_matrix(corpus.snapshot, corpus.firsts[nodes], _FIELD_WEIGHTS)
    shares = (1 / np.bincount(labels[nodes]))[labels[nodes]].astype(np.float32)
    means = csr_array((shares, (labels[nodes], np.arange(len(nodes)))), (count, len(nodes)))
    holders = item_counts(corpus.snapshot, hashes)
    rarity = np.minimum(np.log((corpus.snapshot.live_count + 1) / holders), _MOST_RARITY)
    rarity *= lexicon().telling(keys_of(hashes))
    scores = (means @ counts.log1p()).multiply(means @ counts.sign()).tocsr()
    scores.data *= rarity[scores.indices]
    best = []
    for start, end in zip(scores.indptr[:-1], scores.indptr[1:], strict=True):
        terms, weights = scores.indices[start:end], scores.data[start:end]
        top = best_first(weights, _CANDIDATES)
        best.append(terms[top[np.lexsort((terms[top], -weights[top]))[:_CANDIDATES]]])
    used = np.unique(np.concatenate(best))
    spelled = dict(zip(used.tolist(), spellings(corpus.snapshot, hashes[used]), strict=True))
    return [_name([spelled[term] for term in terms.tolist()]) for terms in best]


def _sample(labels: Array, each: int) -> Array:
    order = np.argsort(labels, kind="stable")
    ranks = np.arange(len(labels)) - labels[order].searchsorted(labels[order])
    return order[(ranks < each) & (labels[order] >= 0)]


def _name(candidates: list[str]) -> str:
    taken: list[str] = []
    for word in sorted(candidates, key=lambda word: _is_compound(word, candidates)):
        is_plain = _SHORTEST <= len(word) <= _LONGEST or not word.isascii() or word[-1:] in "+#"
        repeats = any(word in other or other in word for other in taken)
        if is_plain and word[:1].isalpha() and not repeats:
            taken.append(word)
    return ", ".join((taken or candidates)[:TERMS_A_NAME])


def _is_compound(word: str, others: list[str]) -> bool:
    """Whether it is a whole identifier, such as `matchgroupinput`, whose parts read better."""
    parts = (other for other in others if _SHORTEST < len(other) <= len(word) - _SHORTEST)
    return len(word) > _LONGEST_SIMPLE and any(part in word for part in parts)
