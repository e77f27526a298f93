"""The passage of an item that best shows why it matched."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ilk.arrays import Array
from ilk.items import Content
from ilk.search.query import Query, anchor
from ilk.text.terms import UNSPACED, fold, terms_of

_LENGTH = 200
# Words such as "the" weigh less than this share of the heaviest, and are not highlighted.
_LEAST_SHARE = 0.15
_MOST_PLACES = 400
_LONGEST_WORD = 60
_DEFINITION_GAIN = 1.5
_LETTER = rf"[^\W{UNSPACED}]"
_REST_OF_WORD = re.compile(rf"{_LETTER}{{0,{_LONGEST_WORD}}}(?:\+\+|#)?")
_IS_LETTER = re.compile(_LETTER).match
_DEFINER = re.compile(r"\b(?:class|def|fn|func|function|interface|struct) [\w.:]*\Z")


class Snippet(NamedTuple):
    text: str
    highlights: tuple[tuple[int, int], ...]
    line: int


class _Place(NamedTuple):
    start: int
    stop: int
    terms: frozenset[str]


class _OneForOne(dict[int, str]):
    """Folds without changing any offset."""

    def __missing__(self, code: int) -> str:
        self[code] = folded = (fold(chr(code)) or chr(code))[0]
        return folded


_ONE_FOR_ONE = _OneForOne()


class Snipper:
    """Finds the query's words by their first letters, and analyses only those."""

    def __init__(self, query: Query, idf: Array) -> None:
        weights = [
            weight * rarity for weight, rarity in zip(query.weights, idf.tolist(), strict=True)
        ]
        least = _LEAST_SHARE * sorted(weights)[len(weights) // 2] if weights else 0
        telling = [w for w in zip(query.terms, query.forms, weights, strict=True) if w[2] >= least]
        self._weights = {term: weight for term, _, weight in telling}
        self._anchors = {anchor(form, term) for term, form, _ in telling}

    def snippet(self, content: Content) -> Snippet:
        first = None
        for text in _texts(content):
            if places := self._places(text):
                return _cut(text, *self._best(text, places), keep_lines=content.kind == "code")
            first = first or text
        return _cut(first or "", [], 0, keep_lines=content.kind == "code")

    def _places(self, text: str) -> list[_Place]:
        folded = text.lower() if text.isascii() else text.translate(_ONE_FOR_ONE)
        found: dict[int, _Place] = {}
        for wanted in self._anchors:
            at = folded.find(wanted)
            for _ in range(_MOST_PLACES):
                if at < 0:
                    break
                start, stop = _word_around(text, at, at + len(wanted))
                if terms := _terms_of_word(text[start:stop]) & self._weights.keys():
                    found[start] = _Place(start, stop, frozenset(terms))
                at = folded.find(wanted, stop)
        return sorted(found.values())

    def _best(self, text: str, places: list[_Place]) -> tuple[list[_Place], int]:
        """The places within the weightiest stretch, and where its weightiest line matches."""
        gains = [_DEFINITION_GAIN if _is_defined(text, place.start) else 1 for place in places]
        best, best_weight, end = places[:1], 0.0, 0
        for first, place in enumerate(places):
            while end < len(places) and places[end].start < place.start + _LENGTH * 0.7:
                end += 1
            terms = frozenset().union(*[other.terms for other in places[first:end]])
            weight = sum(map(self._weights.__getitem__, sorted(terms))) * gains[first]
            if weight > best_weight:
                best, best_weight = places[first:end], weight
        by_line = defaultdict[int, float](float)
        for line, term, gain in {
            (text.rfind("\n", 0, p.start) + 1, term, gains[places.index(p)]): None
            for p in best
            for term in sorted(p.terms)
        }:
            by_line[line] += self._weights[term] * gain
        return [p for p in places if p.start >= best[0].start], max(
            by_line, key=by_line.__getitem__
        )


def _texts(content: Content) -> Iterator[str]:
    if content.posts:
        from ilk.text.html import split_post

        for post in content.posts:
            yield from split_post(post.html)
    yield content.text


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


def _is_defined(text: str, start: int) -> bool:
    return _DEFINER.search(text, max(start - 30, 0), start) is not None


def _cut(text: str, places: list[_Place], best_line: int, *, keep_lines: bool) -> Snippet:
    first = places[0].start if places else 0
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
    for place in places:
        if place.stop > start + len(shown):
            break
        if place.start >= reached:
            highlights.append((place.start - start, place.stop - start))
            reached = place.stop
    line = text.count("\n", 0, best_line) + 1
    return Snippet(shown if keep_lines else shown.replace("\n", " "), tuple(highlights), line)
