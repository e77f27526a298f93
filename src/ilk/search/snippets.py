"""The passage of an item that best shows why it matched."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ilk.arrays import Array
from ilk.items import Content
from ilk.search.query import Query, anchor
from ilk.store.snapshot import Snapshot
from ilk.text.html import split_post
from ilk.text.lexicon import keys_of, lexicon
from ilk.text.terms import UNSPACED, fold, terms_of

_LENGTH = 200
# Words such as "the" weigh less than this share of the heaviest, and are not highlighted.
_LEAST_SHARE = 0.15
_MOST_PLACES = 400
_LONGEST_WORD = 60
# Typical threads then take 40 MB.
_MOST_KEPT, _LARGEST_KEPT = 4096, 20_000
_DEFINITION_GAIN = 1.5
_LETTER = rf"[^\W{UNSPACED}]"
_REST_OF_WORD = re.compile(rf"{_LETTER}{{0,{_LONGEST_WORD}}}(?:\+\+|#)?")
_BEYOND_ASCII = re.compile(r"[^\0-\x7f]+")
_IS_LETTER = re.compile(_LETTER).match
_DEFINER = re.compile(r"\b(?:class|def|fn|func|function|interface|struct) [\w.:]*\Z")


class Snippet(NamedTuple):
    text: str
    highlights: tuple[tuple[int, int], ...]
    line: int


# A word's start and stop, and a bit for each of the query's terms that it holds.
_Place = tuple[int, int, int]


class _OneForOne(dict[int, str]):
    """Folds without changing any offset."""

    def __missing__(self, code: int) -> str:
        self[code] = folded = (fold(chr(code)) or chr(code))[0]
        return folded


_ONE_FOR_ONE = _OneForOne()


class Snipper:
    """Finds the query's words by their first letters, and analyses only those."""

    def __init__(self, query: Query, idf: Array) -> None:
        weights = (idf * query.weights * lexicon().telling(keys_of(query.hashes)) ** 2).tolist()
        least = _LEAST_SHARE * sorted(weights)[len(weights) // 2] if weights else 0
        telling = [w for w in zip(query.terms, query.forms, weights, strict=True) if w[2] >= least]
        self._weights = [weight for _, _, weight in telling]
        self._bits = {term: 1 << place for place, (term, _, _) in enumerate(telling)}
        self._anchors = sorted({anchor(form, term) for term, form, _ in telling})
        self._terms_by_word: dict[str, int] = {}
        self._weights_by_terms: dict[int, float] = {}

    def snippet(self, texts: Texts) -> Snippet:
        first, is_code = None, texts.kind == "code"
        for text, folded in texts:
            if places := self._places(text, folded):
                gains = [1 if texts.kind == "question" else _gain(text, p[0]) for p in places]
                return _cut(text, *self._best(text, places, gains), keep_lines=is_code)
            first = first or text
        return _cut(first or "", [], 0, keep_lines=is_code)

    def _places(self, text: str, folded: str) -> list[_Place]:
        found: dict[int, _Place] = {}
        for wanted in self._anchors:
            at, left = folded.find(wanted), _MOST_PLACES
            while at >= 0 and left:
                start, stop = _word_around(text, at, at + len(wanted))
                if terms := self._terms_in(text[start:stop]):
                    found[start] = start, stop, terms
                at, left = folded.find(wanted, stop), left - 1
        return sorted(found.values())

    def _best(
        self, text: str, places: list[_Place], gains: list[float]
    ) -> tuple[list[_Place], int]:
        """The places from the weightiest stretch on, and where its weightiest line starts."""
        best, best_weight = (0, 1), 0.0
        for first, (start, _, terms) in enumerate(places):
            end, reach = first + 1, start + _LENGTH * 0.7
            while end < len(places) and places[end][0] < reach:
                terms |= places[end][2]
                end += 1
            if (weight := self._weight_of(terms) * gains[first]) > best_weight:
                best, best_weight = (first, end), weight
        lines: dict[int, tuple[int, float]] = {}
        for (start, _, terms), gain in zip(places[slice(*best)], gains[slice(*best)], strict=True):
            line = text.rfind("\n", 0, start) + 1
            before, most = lines.get(line, (0, 1))
            lines[line] = before | terms, max(gain, most)
        return places[best[0] :], max(
            lines, key=lambda n: self._weight_of(lines[n][0]) * lines[n][1]
        )

    def _terms_in(self, word: str) -> int:
        if word not in self._terms_by_word:
            self._terms_by_word[word] = sum(self._bits.get(t, 0) for t in _terms_of_word(word))
        return self._terms_by_word[word]

    def _weight_of(self, terms: int) -> float:
        if terms not in self._weights_by_terms:
            held = [weight for place, weight in enumerate(self._weights) if terms >> place & 1]
            self._weights_by_terms[terms] = sum(held)
        return self._weights_by_terms[terms]


class Texts:
    """An item's texts in order, each beside its folded form. Most snippets need only the first."""

    def __init__(self, content: Content) -> None:
        self.kind, self._content = content.kind, content
        self.size = len(content.text) + sum(len(post.html) for post in content.posts)
        self._parts: dict[int, list[tuple[str, str]]] = {}

    def __iter__(self) -> Iterator[tuple[str, str]]:
        posts = self._content.posts
        for number in range(len(posts) or 1):
            if number not in self._parts:
                texts = split_post(posts[number].html) if posts else [self._content.text]
                self._parts[number] = [(text, _folded(text)) for text in texts]
            yield from self._parts[number]


def texts_at(snapshot: Snapshot, row: int) -> Texts:
    """The same items are found again and again, most of all while someone types."""
    kept: dict[int, Texts] = snapshot.memo("snippet texts", dict)
    if (texts := kept.get(row)) is None:
        texts = Texts(snapshot.content(row))
        if len(kept) >= _MOST_KEPT:
            kept.clear()
        if texts.size <= _LARGEST_KEPT:
            kept[row] = texts
    return texts


def _folded(text: str) -> str:
    if not text.isascii():
        text = _BEYOND_ASCII.sub(lambda run: run[0].translate(_ONE_FOR_ONE), text)
    return text.encode(errors="surrogatepass").lower().decode(errors="surrogatepass")


def _word_around(text: str, start: int, stop: int) -> tuple[int, int]:
    if not _IS_LETTER(text, start) and not _IS_LETTER(text, stop - 1):
        return start, stop
    limit = max(start - _LONGEST_WORD, 0)
    while start > limit and _IS_LETTER(text, start - 1):
        start -= 1
    rest = _REST_OF_WORD.match(text, stop)
    return start, rest.end() if rest else stop


@lru_cache(maxsize=1 << 14)
def _terms_of_word(word: str) -> frozenset[str]:
    return frozenset(terms_of(word))


def _gain(text: str, start: int) -> float:
    return _DEFINITION_GAIN if _DEFINER.search(text, max(start - 30, 0), start) else 1


def _cut(text: str, places: list[_Place], best_line: int, *, keep_lines: bool) -> Snippet:
    first = places[0][0] if places else 0
    earliest = max(first - _LENGTH // 4, 0)
    start = (
        text.rfind("\n", earliest, first) + 1
        or (earliest and text.find(" ", earliest, first) + 1)
        or earliest
    )
    stop = start + _LENGTH
    if stop < len(text):
        stop = max(text.rfind("\n" if keep_lines else " ", first, stop), start + _LENGTH * 3 // 4)
    shown = text[start:stop].rstrip()
    highlights, reached = [], start
    for begins, ends, _ in places:
        if ends > start + len(shown):
            break
        if begins >= reached:
            highlights.append((begins - start, ends - start))
            reached = ends
    line = text.count("\n", 0, best_line) + 1
    return Snippet(shown if keep_lines else shown.replace("\n", " "), tuple(highlights), line)
