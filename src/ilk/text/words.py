"""Where words begin and end: the lexer's second half, compiled for indexing and not for queries.

A word is a run of ASCII letters, digits, underscores and any bytes beyond ASCII, with the
punctuation that belongs to names such as C++, C#, .NET, node.js and 3.11.
"""

from collections.abc import Iterator
from string import ascii_letters, digits
from typing import Any

import numpy as np

from ilk.compiled import step

_OTHER, _BEYOND_ASCII, _LETTER, _DIGIT = range(4)
_CLASSES = np.zeros(256, np.uint8)
_CLASSES[128:] = _BEYOND_ASCII
_CLASSES[list(f"{ascii_letters}_".encode())] = _LETTER
_CLASSES[list(digits.encode())] = _DIGIT

_DOT, _PLUS, _SHARP = b".+#"
_C, _E, _F, _J, _N, _S, _T = b"cefjnst"
_LOWER = 0x20


@step
def next_word(data: Any, at: int, end: int) -> tuple[int, int]:
    """The (start, stop) of the first word in the UTF-8 `data[at:end]`; (end, end) if none."""
    while at < end and _CLASSES[data[at]] == _OTHER:
        if data[at] == _DOT and _is_net(data, at + 1, end):
            break
        at += 1
    if at >= end:
        return end, end
    start = at
    while True:
        at += 1
        while at < end and _CLASSES[data[at]] != _OTHER:
            at += 1
        if at + 1 >= end or data[at] != _DOT or not _dot_joins(data, at, end):
            return start, at + _suffix_length(data, start, at, end)


@step
def _is_alphanumeric(data: Any, at: int, end: int) -> bool:
    return at < end and bool(_CLASSES[data[at]] >= _LETTER)


@step
def _is_net(data: Any, at: int, end: int) -> bool:
    if at + 2 >= end or data[at] | _LOWER != _N or data[at + 1] | _LOWER != _E:
        return False
    return data[at + 2] | _LOWER == _T and not _is_alphanumeric(data, at + 3, end)


@step
def _dot_joins(data: Any, at: int, end: int) -> bool:
    if _CLASSES[data[at + 1]] == _DIGIT:
        return bool(_CLASSES[data[at - 1]] == _DIGIT)
    if at + 2 < end and data[at + 1] | _LOWER == _J and data[at + 2] | _LOWER == _S:
        return not _is_alphanumeric(data, at + 3, end)
    return _is_net(data, at + 1, end)


@step
def _suffix_length(data: Any, start: int, at: int, end: int) -> int:
    if at + 1 < end and data[at] == _PLUS and data[at + 1] == _PLUS:
        return 2
    if at < end and data[at] == _SHARP and (data[at - 1] | _LOWER) in (_C, _F):
        return 0 if at - 1 > start and _is_alphanumeric(data, at - 2, end) else 1
    return 0


def word_spans(text: str) -> Iterator[tuple[int, int]]:
    """The (start, stop) character offsets of each word."""
    # Every character beyond ASCII is a word's, so one such byte can stand for each.
    data = text.encode() if text.isascii() else bytes(min(ord(c), 0x80) for c in text)
    at = 0
    while True:
        start, at = next_word(data, at, len(data))
        if start == at:
            return
        yield start, at
