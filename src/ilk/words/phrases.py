"""Counts of the runs of one, two and three words in a sample of titles and of text."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np

from ilk.arrays import Array, Ragged
from ilk.store.arrayfile import ArrayFile
from ilk.store.derived import derived
from ilk.store.snapshot import Snapshot
from ilk.text.terms import fold
from ilk.words.samples import openings, sample
from ilk.words.tallies import WORD, WORD_BYTES

_MOST_TITLES = 60_000
# Text is read for about this many characters, shared among at most so many items.
_TEXT_CHARACTERS = 1_500_000
_MOST_TEXTS = 1500
# Titles are worded as queries are, so a run of words there counts for more.
_TITLE_WEIGHT = 4
# Three words' numbers fit in one key. The sample cannot hold more words than that allows.
_BITS = 21
_MASK = (1 << _BITS) - 1

NAME = r"(?<![\w.])\.[Nn][Ee][Tt]\b|\w+(?:['’.-]\w+)*(?:\+\+|#)?"
# Anything but a space ends a run.
_PIECE = re.compile(rf"{NAME}|[^\w ]+")
_IS_NAME = re.compile(NAME).fullmatch


class Phrases:
    """Words are folded and numbered in sorted order, so a prefix is a range of numbers."""

    def __init__(self, file: ArrayFile) -> None:
        self._file, self._words = file, file["words"]

    def numbers(self, words: Sequence[str]) -> list[int]:
        """Of the last words, as far back as they are known."""
        found: list[int] = []
        for word in reversed(words):
            wanted = fold(word).encode()
            place = int(self._words.searchsorted(wanted[:WORD_BYTES]))
            if place == len(self._words) or self._words[place] != wanted:
                break
            found.insert(0, place)
        return found

    def starting_with(self, prefix: str) -> range:
        wanted = fold(prefix).encode()[: WORD_BYTES - 1]
        return range(self._words.searchsorted(wanted), self._words.searchsorted(wanted + b"\xff"))

    def following(self, before: Sequence[int], among: range | None = None) -> tuple[Array, Array]:
        """The words that follow none, one or two others, and how often."""
        among = range(len(self._words)) if among is None else among
        keys, first = self._file[f"runs{len(before) + 1}"], _key([*before, 0])
        span = slice(keys.searchsorted(first + among.start), keys.searchsorted(first + among.stop))
        return keys[span] & _MASK, self._file[f"counts{len(before) + 1}"][span]

    def uses(self, run: Sequence[int]) -> int:
        return int(self.following(run[:-1], range(run[-1], run[-1] + 1))[1].sum())

    def written(self, number: int) -> str:
        return self._file.ragged("written").row(number).tobytes().decode()

    def fit(self, forms: Sequence[str], before: Sequence[str], after: Sequence[str]) -> Array:
        """How well each form is attested between its neighbours, as spelling's `Context`."""
        sides = [[(*before[-1:], form), (form, *after[:1])] for form in forms]
        runs = [[self.numbers(pair) for pair in pairs] for pairs in sides]
        uses = [sum(self.uses(run) for run in pairs if len(run) == 2) for pairs in runs]
        return np.log1p(uses)


def phrases_of(snapshot: Snapshot) -> Phrases:
    return snapshot.memo(
        "phrases", lambda: Phrases(derived(snapshot, "phrases", lambda: _build(snapshot)))
    )


def _key(numbers: Sequence[int]) -> int:
    return sum(number << _BITS * place for place, number in enumerate(reversed(numbers)))


def _build(snapshot: Snapshot) -> ArrayFile:
    rows = sample(snapshot, snapshot.live, _MOST_TITLES)
    titles = _PIECE.findall("\n".join([title[:200] for title in snapshot.strings("title", rows)]))
    rows = rows[:_MOST_TEXTS]
    texts = "\n".join(openings(snapshot, rows, _TEXT_CHARACTERS // max(len(rows), 1)))
    pieces = [*titles, "\n", *_PIECE.findall(texts)]
    words, written, numbers = _numbered(pieces)
    weights = np.where(np.arange(len(pieces)) < len(titles), _TITLE_WEIGHT, 1)
    columns: dict[str, Array | Ragged] = {
        "words": np.array(words, WORD),
        "written": Ragged.of_bytes([word.encode() for word in written]),
    }
    keys = numbers
    for length in (1, 2, 3):
        runs, which = np.unique(keys[keys >= 0], return_inverse=True)
        counts = np.bincount(which, weights[: len(keys)][keys >= 0], len(runs))
        columns |= {f"runs{length}": runs, f"counts{length}": counts.astype(np.uint32)}
        # A break is -1, all ones, so it makes every run that holds it negative.
        keys = keys[:-1] << _BITS | numbers[length:]
    return ArrayFile.of(columns)


def _numbered(pieces: Sequence[str]) -> tuple[list[bytes], list[str], Array]:
    """The sorted words, how each is shown, and each piece's word or -1."""
    seen: defaultdict[str, int] = defaultdict(count().__next__)
    places = np.fromiter(map(seen.__getitem__, pieces), np.int64, len(pieces))
    folded = [fold(piece).encode() if _IS_NAME(piece) else b"" for piece in seen]
    spellings: defaultdict[bytes, Counter[str]] = defaultdict(Counter)
    for piece, word, uses in zip(seen, folded, np.bincount(places).tolist(), strict=True):
        if 0 < len(word) < WORD_BYTES:
            # A capital at the start is the sentence's, not the word's.
            spellings[word][piece.lower() if piece.istitle() else piece] += uses
    words = sorted(spellings)
    number = {word: place for place, word in enumerate(words)}
    written = [spellings[word].most_common(1)[0][0] for word in words]
    return words, written, np.array([number.get(word, -1) for word in folded], np.int64)[places]
