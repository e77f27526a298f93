"""`<row a="1" b="2"/>` to `{"a":"1","b":"2"}`, in one compiled pass.

A dump's rows are flat, so msgspec can build them from JSON several times faster than any XML
parser can, and the character references that XML forbids but dumps contain need no second pass.
"""

import numpy as np

from ilk.arrays import Array
from ilk.compiled import kernel, step

# No byte of input gives more: a raw backslash or quote gives two.
MAX_GROWTH = 2
# Lets the kernel look ahead without checking bounds. A zero byte ends every loop.
PADDING = bytes(16)

LESS, GREATER, SLASH, EQUALS, QUOTE, APOSTROPHE, AMPERSAND, SEMICOLON, HASH = b"<>/=\"'&;#"
BACKSLASH, COLON, COMMA, OPEN, CLOSE, BANG, DASH, SPACE, TAB, LF = b"\\:,{}!- \t\n"
A, G, L, M, N, O, P, Q, R, S, T, U, W, X = b"aglmnopqrstuwx"  # noqa: E741
BROKEN = -1
_ORDINARY = np.array([byte >= SPACE and byte not in b"<&\\\"'" for byte in range(256)])


@kernel
def rows_as_json(xml: Array, out: Array) -> tuple[int, int]:
    """Write a line for each row. Gives the bytes read and written, up to any broken element."""
    at = written = 0
    while True:
        while 0 < xml[at] <= SPACE:
            at += 1
        if xml[at] != LESS:
            return at, written
        size = written
        if xml[at + 1] == R and xml[at + 2] == O and xml[at + 3] == W and xml[at + 4] <= SLASH:
            end, size = _row(xml, at + 4, out, written)
        else:
            end = _other_element(xml, at)
        if end == BROKEN:
            return at, written
        at, written = end, size


@step
def _other_element(xml: Array, at: int) -> int:
    is_comment = xml[at + 1] == BANG and xml[at + 2] == DASH
    at += 1
    while xml[at] != GREATER or (is_comment and (xml[at - 1] != DASH or xml[at - 2] != DASH)):
        # An attribute that ends an empty element is a row whose name was damaged.
        if xml[at] == 0 or (
            not is_comment
            and (
                xml[at] == LESS
                or (xml[at] == SLASH and xml[at + 1] == GREATER and xml[at - 2] == QUOTE)
            )
        ):
            return BROKEN
        at += 1
    return at + 1


@step
def _row(xml: Array, at: int, out: Array, size: int) -> tuple[int, int]:
    first = size
    while True:
        while 0 < xml[at] <= SPACE or xml[at] == SLASH:
            at += 1
        if xml[at] == GREATER:
            break
        before = size
        out[size], out[size + 1] = COMMA, QUOTE
        size += 2
        while xml[at] > SPACE and xml[at] != EQUALS and _ORDINARY[xml[at]]:
            out[size] = xml[at]
            at, size = at + 1, size + 1
        while 0 < xml[at] <= SPACE or xml[at] == EQUALS:
            at += 1
        if xml[at] != QUOTE and xml[at] != APOSTROPHE:
            return BROKEN, 0
        if xml[at + 1] == xml[at]:  # An empty value is as good as none.
            at, size = at + 2, before
            continue
        out[size], out[size + 1], out[size + 2] = QUOTE, COLON, QUOTE
        at, size = _value(xml, at, out, size + 3)
        if at == BROKEN:
            return BROKEN, 0
    size = max(size, first + 1)
    out[first], out[size], out[size + 1] = OPEN, CLOSE, LF
    return at + 1, size + 2


@step
def _value(xml: Array, at: int, out: Array, size: int) -> tuple[int, int]:
    closing = xml[at]
    at += 1
    while True:
        # Unsigned indices spare Numba its check for negative ones.
        source, target = np.uint64(at), np.uint64(size)
        while _ORDINARY[xml[source]]:
            out[target] = xml[source]
            source, target = source + np.uint64(1), target + np.uint64(1)
        at, size = int(np.int64(source)), int(np.int64(target))
        if xml[at] == closing:
            out[size] = QUOTE
            return at + 1, size + 1
        if xml[at] == 0 or xml[at] == LESS:
            return BROKEN, 0
        code, length = _reference(xml, at) if xml[at] == AMPERSAND else (int(xml[at]), 1)
        if 0xD800 <= code < 0xDC00 and xml[at + length] == AMPERSAND:
            low, more = _reference(xml, at + length)
            if 0xDC00 <= low < 0xE000:
                code, length = 0x10000 + (code - 0xD800 << 10) + low - 0xDC00, length + more
        at, size = at + length, _put(code, out, size)


@step
def _reference(xml: Array, at: int) -> tuple[int, int]:
    """The character and its length in the XML. What XML does not predefine stays as it is."""
    a, b, c, d = xml[at + 1], xml[at + 2], xml[at + 3], xml[at + 4]
    if b == T and c == SEMICOLON and (a == L or a == G):  # noqa: SIM109
        return LESS if a == L else GREATER, 4
    if a == HASH:
        return _number(xml, at)
    if a == Q and b == U and c == O and d == T and xml[at + 5] == SEMICOLON:
        return QUOTE, 6
    if a == A and b == M and c == P and d == SEMICOLON:
        return AMPERSAND, 5
    if a == A and b == P and c == O and d == S and xml[at + 5] == SEMICOLON:
        return APOSTROPHE, 6
    return AMPERSAND, 1


@step
def _number(xml: Array, at: int) -> tuple[int, int]:
    base, end = (16, at + 3) if xml[at + 2] == X else (10, at + 2)
    code = 0
    while xml[end] != SEMICOLON:
        byte = int(xml[end])
        digit = byte - 48 if byte < 58 else (byte | 32) - A + 10 if byte > 64 else base
        if not 0 <= digit < base or code > 0x10FFFF:
            return AMPERSAND, 1
        code, end = code * base + digit, end + 1
    return code, end + 1 - at


@step
def _put(code: int, out: Array, size: int) -> int:
    """Write a character as JSON. Those that XML forbids are dropped, and CRLF becomes LF."""
    if code == LF or code == TAB or code == QUOTE or code == BACKSLASH:  # noqa: SIM109
        out[size], out[size + 1] = BACKSLASH, N if code == LF else T if code == TAB else code
        return size + 2
    if code < SPACE or 0xD800 <= code < 0xE000 or 0xFFFE <= code <= 0xFFFF or code > 0x10FFFF:
        return size
    if code < 0x80:
        out[size] = code
        return size + 1
    length = 2 if code < 0x800 else 3 if code < 0x10000 else 4
    for place in range(length - 1, 0, -1):
        out[size + place] = 0x80 | code & 0x3F
        code >>= 6
    out[size] = 0xFF00 >> length & 0xFF | code
    return size + length
