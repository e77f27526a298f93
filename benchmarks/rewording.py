"""Real text with some of its words swapped, from a vocabulary that never stops growing."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from ilk.arrays import Array, Ragged
from ilk.compiled import kernel

_WORD = re.compile(r"[A-Za-z]{4,24}")
# Tags and entities of HTML are matched only to be stepped over.
_MARKUP_OR_WORD = re.compile(r"</?[a-z][^<>\n]*>|&#?\w+;|\b([A-Za-z]{4,24})\b")
_MARK = 1
# A word's rank is above r with chance (1 + r / _HEAD) ** -0.5, so distinct words grow with the
# text to the power of two thirds, as Heaps' law has it.
_HEAD = 1000
_LETTERS = np.frombuffer(b"bcdfghklmnprstvzaeio", np.uint8)


class Rewording:
    """Learns the words of some texts, and leaves the `fixed` commonest of them alone."""

    def __init__(self, texts: Iterable[str], fixed: int) -> None:
        counts = Counter(word for text in texts for word in _WORD.findall(text))
        ranked = [word for word, _ in counts.most_common()]
        self._fixed = set(ranked[:fixed])
        self._words = Ragged.of_bytes([word.encode() for word in ranked[fixed:] or ranked])
        self._out = np.empty(0, np.uint8)

    def marked(self, text: str) -> str:
        """The text with a mark before each word that may be swapped."""
        return _MARKUP_OR_WORD.sub(
            lambda found: (
                chr(_MARK) * (found[1] is not None and found[1] not in self._fixed) + found[0]
            ),
            text.replace(chr(_MARK), ""),
        )

    def apply(self, marked: bytes, key: int, share: float) -> bytes:
        """With one key, a word is always swapped for the same one, as a topic's terms recur."""
        if len(self._out) < 16 * len(marked):
            self._out = np.empty(16 * len(marked), np.uint8)
        size = _swap(np.frombuffer(marked, np.uint8), key, share, *self._words, self._out)
        return self._out[:size].tobytes()


@kernel
def _swap(text: Array, key: int, share: float, words: Array, offsets: Array, out: Array) -> int:
    at = size = 0
    while at < len(text):
        if text[at] != _MARK:
            out[size] = text[at]
            at, size = at + 1, size + 1
            continue
        at += 1
        end, mixed = at, np.uint64(key) * np.uint64(0x9E3779B97F4A7C15)
        while end < len(text) and 97 <= text[end] | 32 <= 122:
            mixed = (mixed ^ np.uint64(text[end])) * np.uint64(0xBF58476D1CE4E5B9)
            mixed ^= mixed >> np.uint64(29)
            end += 1
        draw = (float(mixed >> np.uint64(11)) + 1) / 2**53 / share
        if draw >= 1:
            continue
        syllables, word = divmod(int(min(_HEAD * (draw**-2 - 1), 1e15)), len(offsets) - 1)
        for place in range(offsets[word], offsets[word + 1]):
            out[size] = words[place]
            size += 1
        while syllables:
            out[size], out[size + 1] = _LETTERS[16 + syllables % 4], _LETTERS[syllables // 4 % 16]
            size, syllables = size + 2, syllables // 64
        at = end
    return size
