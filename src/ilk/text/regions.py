"""Split source code into code, comments and strings, for any language in the table.

This is the lexer's first half, shared by word counting and sketching. It never fails: a string
left open ends with its line, so one misread quote cannot swallow a file.
"""

import numpy as np

from ilk.arrays import Array
from ilk.compiled import step
from ilk.text.languages import LANGUAGES, Language

CODE, COMMENT, STRING = 0, 1, 2

# A row of SYNTAX says what each byte may open (bits below), then lists the comment markers.
_LINE, _BLOCK, _QUOTE, _LONG_QUOTE, _TRIPLE, _BRACKET, _REGEX, _LONE = (1 << n for n in range(8))
_MARKER_BYTES = 8
_LINE_MARKER, _OTHER_LINE_MARKER, _BLOCK_OPEN, _BLOCK_CLOSE = range(256, 288, _MARKER_BYTES)
_NEWLINE, _SPACE, _BACKSLASH, _DOLLAR, _OPEN, _CLOSE, _EQUALS = b"\n \\$[]="
_BEFORE_REGEX = tuple(b"(,=:[!&|?{;")
_STRING_PREFIXES = tuple(b"ru")


def _syntax_row(language: Language) -> Array:
    row = np.zeros(_BLOCK_CLOSE + _MARKER_BYTES, np.uint8)
    markers = (*(*language.line_comments, "", "")[:2], *language.block_comment)
    row[_LINE_MARKER:] = list(b"".join(m.encode().ljust(_MARKER_BYTES, b"\0") for m in markers))
    for characters, bit in (
        ("".join(marker[0] for marker in language.line_comments), _LINE),
        (language.block_comment[0][:1], _BLOCK),
        (language.quotes, _QUOTE),
        (language.long_quotes, _LONG_QUOTE),
        (language.quotes * language.triple_quotes, _TRIPLE),
        ("[" * language.long_brackets, _BRACKET),
        ("/" * language.regex_literals, _REGEX),
        ("'" * language.lone_apostrophes, _LONE),
    ):
        for byte in characters.encode():
            row[byte] |= bit
    return row


SYNTAX = np.array([_syntax_row(language) for language in LANGUAGES])


@step
def next_region(data: Array, at: int, start: int, end: int, syntax: Array) -> tuple[int, int, int]:
    """Find the next comment or string from `at`, in the text `data[start:end]`.

    Returns (first, stop, kind): code runs from `at` to `first`, and the comment or string,
    with its delimiters, from there to `stop`. With none left, both are `end`.
    """
    while at < end:
        opens = syntax[data[at]]
        if opens:
            stop, kind = _region_at(data, at, start, end, syntax)
            if stop > at:
                return at, stop, kind
        at += 1
    return end, end, CODE


@step
def _region_at(data: Array, at: int, start: int, end: int, syntax: Array) -> tuple[int, int]:
    opens = syntax[data[at]]
    if opens & _BLOCK:
        length = _marker_length(data, at, end, syntax, _BLOCK_OPEN)
        if length:
            return _block_end(data, at + length, end, syntax), COMMENT
    if opens & _LINE and (at == start or data[at - 1] != _DOLLAR):
        length = max(
            _marker_length(data, at, end, syntax, _LINE_MARKER),
            _marker_length(data, at, end, syntax, _OTHER_LINE_MARKER),
        )
        if length:
            stop = at + length
            if syntax[_OPEN] & _BRACKET:
                stop = _long_bracket_end(data, stop, end)
            return (stop if stop > at + length else _line_end(data, stop, end)), COMMENT
    if opens & _TRIPLE and _is_triple(data, at, end, data[at]):
        # Triple quotes that open a line are a docstring, which is prose.
        kind = COMMENT if _opens_line(data, at, start) else STRING
        return _triple_end(data, at, end), kind
    if opens & _LONE and not _is_character(data, at, end):
        return at, CODE
    if opens & (_QUOTE | _LONG_QUOTE):
        return _quote_end(data, at, end, opens & _LONG_QUOTE != 0), STRING
    if opens & _BRACKET:
        return _long_bracket_end(data, at, end), STRING
    if opens & _REGEX and _previous_byte(data, at, start) in _BEFORE_REGEX:
        return _quote_end(data, at, end, False), STRING
    return at, CODE


@step
def _marker_length(data: Array, at: int, end: int, syntax: Array, marker: int) -> int:
    length = 0
    while syntax[marker + length]:
        if at + length >= end or data[at + length] != syntax[marker + length]:
            return 0
        length += 1
    return length


@step
def _line_end(data: Array, at: int, end: int) -> int:
    while at < end and data[at] != _NEWLINE:
        at += 1
    return at


@step
def _block_end(data: Array, at: int, end: int, syntax: Array) -> int:
    closer = syntax[_BLOCK_CLOSE]
    while at < end:
        if data[at] == closer:
            length = _marker_length(data, at, end, syntax, _BLOCK_CLOSE)
            if length:
                return at + length
        at += 1
    return end


@step
def _quote_end(data: Array, at: int, end: int, spans_lines: bool) -> int:
    quote = data[at]
    at += 1
    while at < end:
        if data[at] == quote:
            return at + 1
        if data[at] == _NEWLINE and not spans_lines:
            return at
        at += 2 if data[at] == _BACKSLASH else 1
    return end


@step
def _is_triple(data: Array, at: int, end: int, quote: int) -> bool:
    return at + 2 < end and data[at] == quote and data[at + 1] == quote and data[at + 2] == quote


@step
def _triple_end(data: Array, at: int, end: int) -> int:
    quote = data[at]
    at += 3
    while at < end:
        if data[at] == quote and _is_triple(data, at, end, quote):
            return at + 3
        at += 2 if data[at] == _BACKSLASH else 1
    return end


@step
def _is_character(data: Array, at: int, end: int) -> bool:
    return at + 2 < end and (data[at + 1] == _BACKSLASH or data[at + 2] == data[at])


@step
def _long_bracket_end(data: Array, at: int, end: int) -> int:
    """The end of Lua's `[==[ ... ]==]` that opens at `at`, or `at` if none does."""
    level = _bracket_level(data, at, end, _OPEN)
    if level < 0:
        return at
    for closing in range(at + level + 2, end):
        if data[closing] == _CLOSE and _bracket_level(data, closing, end, _CLOSE) == level:
            return closing + level + 2
    return end


@step
def _bracket_level(data: Array, at: int, end: int, bracket: int) -> int:
    if at >= end or data[at] != bracket:
        return -1
    second = at + 1
    while second < end and data[second] == _EQUALS:
        second += 1
    return second - at - 1 if second < end and data[second] == bracket else -1


@step
def _previous_byte(data: Array, at: int, start: int) -> int:
    """The last byte before `at` that is not white space; at the text's start, a newline."""
    while at > start:
        at -= 1
        if data[at] > _SPACE:
            return np.int64(data[at])  # type: ignore[return-value]
    return _NEWLINE


@step
def _opens_line(data: Array, at: int, start: int) -> bool:
    if at > start and data[at - 1] in _STRING_PREFIXES:
        at -= 1
    while at > start and data[at - 1] != _NEWLINE:
        at -= 1
        if data[at] > _SPACE:
            return False
    return True
