"""The telling words that two texts share."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ilk.store.snapshot import Snapshot
from ilk.store.vocabulary import item_counts
from ilk.text.terms import stems, term_hashes, tokens_of_word
from ilk.text.tokens import KEYWORDS
from ilk.text.words import word_spans
from ilk.words.results import SharedWord

MOST_WORDS = 20
# Length says nothing here: GC, C and IO are telling words, and "because" is not.
_ENGLISH = """a about above after again all also am an and another any are as at be because been
    before being below between both but by can cannot could d did didn do does doesn don down each
    either even every few for from get got had has have he her here him his how however i if in
    into is isn it its just like ll m many may me might more most much must my no nor not now of
    off on once one only or other our out over own re s same shall she should since so some still
    such t than that the their them then there these they this those through to too under until
    up us use ve very was way we well were what when where whether which while who whose why will
    with within without would yet you your"""
_COMMON = frozenset(stems(_ENGLISH.split()))
_COMMON_IN_CODE = _COMMON | frozenset(stems(KEYWORDS.lower().split()))


class Wording(NamedTuple):
    """The most telling shared words, and the cosine of the two texts' word counts."""

    shared: list[SharedWord]
    cosine: float


def compare_words(a: str, b: str, *, is_code: bool, snapshot: Snapshot | None) -> Wording:
    """With an index, words that are rare in it come first."""
    common = _COMMON_IN_CODE if is_code else _COMMON
    ours, theirs = _spellings(a, common), _spellings(b, common)
    terms = sorted(ours.keys() | theirs.keys())
    counts = np.array([[side[term].total() for term in terms] for side in (ours, theirs)])
    damped = np.log1p(counts)
    cosine = damped[0] @ damped[1] / (np.linalg.norm(damped, axis=1).prod() or 1)
    both = np.flatnonzero(counts.min(axis=0))
    weights = damped.min(axis=0)[both]
    if snapshot is not None:
        holding = item_counts(snapshot, term_hashes(terms[place] for place in both))
        weights *= np.log1p(snapshot.live_count / (holding + 1))
    shared = []
    for place in both[np.argsort(-weights, kind="stable")[:MOST_WORDS]]:
        spelled = ours[terms[place]] + theirs[terms[place]]
        shared.append(
            SharedWord(max(sorted(spelled), key=spelled.__getitem__), *counts[:, place].tolist())
        )
    return Wording(shared, float(cosine))


def _spellings(text: str, common: frozenset[str]) -> defaultdict[str, Counter[str]]:
    """How often each term is written in each way."""
    written: Counter[str] = Counter()
    for chunk, count in Counter(text.split()).items():
        for start, stop in word_spans(chunk):
            written[chunk[start:stop]] += count
    found = [(*pair, count) for word, count in written.items() for pair in _forms(word)]
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for term, (_, spelling, count) in zip(stems([f for f, _, _ in found]), found, strict=True):
        if term not in common and not term.isdigit():
            spellings[term][spelling] += count
    return spellings


def _forms(word: str) -> Iterator[tuple[str, str]]:
    """A word's folded form and its spelling. Scripts without spaces give pairs of characters."""
    tokens = tokens_of_word(word)
    if len(tokens) == 1 and (word.isascii() or word.isalnum()):
        yield tokens[0].whole, word
    else:
        forms = (parts[0] if len(whole) == 1 and parts else whole for whole, parts in tokens)
        yield from ((form, form) for form in forms)
