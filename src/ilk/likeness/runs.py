"""A text's runs of tokens, exactly. Sketches only estimate what is counted here."""

from functools import cached_property

import numpy as np

from ilk.arrays import Array
from ilk.families.chains import changes
from ilk.text.languages import LANGUAGE_NUMBERS
from ilk.text.sketches import BLIND_RUN, LITERAL_RUN
from ilk.text.tokenising import tokenise
from ilk.text.tokens import NAME_REACH, NAME_TOKEN

# Short enough to outlast a reordered statement or another kind of loop.
_IDIOM_RUN = 3
_ODD = np.uint64(0x9E3779B97F4A7C15)
_NEWLINE, _DOT, _COLON, _ARROW, _ZERO, _NINE = b"\n.:>09"


class Runs:
    """Each set is a sorted array of distinct hashes."""

    def __init__(self, text: str, language: str) -> None:
        self._data = text.encode(errors="replace")
        self._language = LANGUAGE_NUMBERS.get(language, 0)
        self._tokens = tokenise(self._data, self._language)

    @cached_property
    def in_order(self) -> Array:
        """The literal run that each token ends."""
        return _hash_runs(self._tokens.literal, LITERAL_RUN)

    @cached_property
    def literal(self) -> Array:
        return _set_of(self.in_order, self._tokens.strings)

    @property
    def size(self) -> int:
        return len(self.literal)

    @cached_property
    def blind(self) -> Array:
        if not self._language:  # prose has no names to change
            return self.literal
        return _set_of(_hash_runs(self._tokens.blind, BLIND_RUN), self._tokens.strings)

    @cached_property
    def idioms(self) -> Array:
        """Short runs with all names alike. One that recurs counts each time."""
        runs = np.sort(
            _hash_runs(np.where(self._is_name, NAME_TOKEN, self._tokens.blind), _IDIOM_RUN)
        )
        return _set_of(runs + (np.arange(len(runs)) - runs.searchsorted(runs)).astype(np.uint64))

    @cached_property
    def anchors(self) -> Array:
        """What a rewrite has to keep: strings, numbers, and the members that the code uses."""
        literal, _, places, strings = self._tokens
        initials = np.frombuffer(self._data, np.uint8)[places]
        is_number = (initials >= _ZERO) & (initials <= _NINE)
        is_member = self._is_name & np.isin(np.roll(literal, 1), (_DOT, _COLON, _ARROW))
        return _set_of(literal[is_number | is_member], strings)

    def line_of(self, token: int) -> int:
        return self._data.count(_NEWLINE, 0, self._tokens.places[token]) + 1

    @cached_property
    def _is_name(self) -> Array:
        blind = self._tokens.blind
        return (blind >= NAME_TOKEN) & (blind <= NAME_TOKEN + NAME_REACH)


def held_by(values: Array, hashes: Array) -> Array:
    """Which of `values` are in the sorted `hashes`."""
    if not len(hashes):
        return np.zeros(len(values), np.bool_)
    held: Array = hashes.take(hashes.searchsorted(values), mode="clip") == values
    return held


def overlap(ours: Array, theirs: Array) -> tuple[int, int]:
    """The sizes of two sets' intersection and union."""
    shared = int(np.count_nonzero(held_by(ours, theirs)))
    return shared, len(ours) + len(theirs) - shared


def _hash_runs(tokens: Array, length: int) -> Array:
    padded = np.concatenate([np.zeros(length - 1, np.uint64), tokens.astype(np.uint64)])
    runs = np.zeros(len(tokens), np.uint64)
    for start in range(length):
        runs = (runs ^ padded[start : start + len(tokens)]) * _ODD
    return runs


def _set_of(*parts: Array) -> Array:
    values = np.sort(np.concatenate([part.astype(np.uint64) for part in parts]))
    distinct: Array = values[changes(values)]
    return distinct
