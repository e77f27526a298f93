"""The words that this process has analysed. A worker meets most again in its next batch."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count, islice
from typing import NamedTuple

import numpy as np

from ilk.arrays import Array, Ragged, offsets_of
from ilk.text.terms import forms_of_word, stems, term_hashes

# About 150 MB. Past it all are forgotten, and the common ones are soon learnt again.
_MOST_WORDS = 600_000
_own = threading.local()


class Analysed(NamedTuple):
    """Distinct forms as they first occur, their terms' hashes, and each word's forms by number."""

    forms: list[str]
    hashes: Array
    word_forms: Ragged


def analyse(words: Sequence[str]) -> Analysed:
    """The same result whatever was analysed before."""
    if not hasattr(_own, "known") or len(_own.known.word_numbers) > _MOST_WORDS:
        _own.known = _KnownWords()
    # Should this be interrupted, half-learnt words are not used again.
    known: _KnownWords = _own.__dict__.pop("known")
    analysed = known.analyse(words)
    _own.known = known
    return analysed


class _KnownWords:
    def __init__(self) -> None:
        self.word_numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._form_numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._word_forms = Ragged.of([], np.int64)
        self._forms = np.zeros(0, object)
        self._hashes = np.zeros(0, np.uint64)

    def analyse(self, words: Sequence[str]) -> Analysed:
        known = len(self.word_numbers)
        numbers = np.fromiter(map(self.word_numbers.__getitem__, words), np.int64, len(words))
        self._learn([*islice(self.word_numbers, known, None)])
        forms, offsets = self._word_forms.take(numbers)
        places = np.arange(len(forms))
        firsts = np.full(len(self._forms), len(forms))
        np.minimum.at(firsts, forms, places)
        is_first = firsts[forms] == places
        used, renumbered = forms[is_first], np.cumsum(is_first)[firsts[forms]] - 1
        return Analysed(self._forms[used].tolist(), self._hashes[used], Ragged(renumbered, offsets))

    def _learn(self, words: list[str]) -> None:
        split = [*map(forms_of_word, words)]
        forms = np.fromiter(map(self._form_numbers.__getitem__, chain.from_iterable(split)), int)
        self._word_forms = Ragged.join(
            [self._word_forms, Ragged(forms, offsets_of(map(len, split)))]
        )
        new = [*islice(self._form_numbers, len(self._forms), None)]
        self._forms = np.concatenate([self._forms, np.array(new, object)])
        self._hashes = np.concatenate([self._hashes, term_hashes(stems(new))])
