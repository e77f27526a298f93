"""Source code to the tokens that copies share: no comments, layout, separators or imports.

All arithmetic is masked to 60 bits, so compiled and uncompiled runs give the same numbers.
"""

from typing import NamedTuple

import numpy as np

from ilk.arrays import Array
from ilk.compiled import step
from ilk.text.regions import STRING, SYNTAX, next_region

MASK = (1 << 60) - 1
_ODD = 0x9E3779B97F4A7C1
_SKIP, _MARK, _DIGIT, _LETTER = range(4)
_NEWLINE, _SPACE, _SEMICOLON, _EQUALS, _DOT, _QUOTE, _APOSTROPHE = b"\n ;=.\"'"
_OPENERS, _CLOSERS, _JOINTS = tuple(b"({"), tuple(b")}"), tuple(b"./")
_PLAIN, _KEYWORD, _IMPORT, _REQUIRE, _PREFIX = range(5)
# Marks are their own byte. Blind names are NAME_TOKEN plus their shape.
STRING_TOKEN, NAME_TOKEN = 300, 301
# A name's shape is how many names ago it last occurred. That survives any consistent renaming
# and tells `a = a + b` from `a = b + c`; a longer reach would let one edit disturb much.
NAME_REACH = 8
_RECENT_SLOTS = 1 << 10
_ROLE_SLOTS = 1 << 12
# `local x = Lua.import ...` and `const {a, b} = require ...` start no further back than this.
_REQUIRE_REACH = 8
_ROLES = {
    _KEYWORD: "and as async await begin bool boolean break case catch char class const continue "
    "def default defer del do double elif else elseif elsif end enum except extends false False "
    "final finally float fn for foreach func function go goto if impl implements in instanceof "
    "int interface is lambda let local long loop match mut new nil None not null or pass private "
    "protected pub public raise repeat rescue return self static struct super switch then this "
    "throw throws true True try typeof unless until var void when while with yield",
    _IMPORT: "from include using use package require_once require_relative",
    _REQUIRE: "import require loadData",
    _PREFIX: "b f r u br fr rb rf ur L",
}
KEYWORDS = " ".join(_ROLES[role] for role in (_KEYWORD, _IMPORT, _REQUIRE))


class Tokens(NamedTuple):
    """Buffers for one text. Strings but addresses are one token; their contents stand apart."""

    literal: Array
    blind: Array
    # Where in the data each token starts.
    places: Array
    strings: Array
    recent: Array

    @classmethod
    def room_for(cls, size: int) -> Tokens:
        literal, blind, places, strings = np.empty((4, size + 1), np.int64)
        return cls(literal, blind, places, strings, np.empty(2 * _RECENT_SLOTS, np.int64))


class Tables(NamedTuple):
    syntax: Array
    classes: Array
    roles: Array


@step
def scramble(value: int) -> int:
    value = ((value ^ (value >> 31)) * _ODD) & MASK
    return value ^ (value >> 29)


@step
def _extend(word: int, byte: int) -> int:
    return (word * 131 + byte) & MASK


def _classes() -> Array:
    classes = np.full(256, _LETTER, np.uint8)
    classes[list(b"!\"#%&'()*+-./:<=>?@[]^`{|}~")] = _MARK
    classes[list(b"0123456789")] = _DIGIT
    classes[[*range(_SPACE + 1), *b",;\\"]] = _SKIP
    return classes


def _roles() -> Array:
    """An open-addressed table of each word's hash, with its role in the low three bits."""
    table = np.zeros(_ROLE_SLOTS, np.int64)
    for role, words in _ROLES.items():
        for word in words.encode().split():
            value = 0
            for byte in word:
                value = _extend(value, byte)
            value = scramble(value)
            slot = value & (_ROLE_SLOTS - 1)
            while table[slot]:
                slot = (slot + 1) & (_ROLE_SLOTS - 1)
            table[slot] = value << 3 | role
    return table


# Row 0 is mostly prose, where quotes and apostrophes open no strings.
TABLES = Tables(np.vstack([0 * SYNTAX[:1], SYNTAX[1:]]), _classes(), _roles())


@step
def read_tokens(
    data: Array, start: int, end: int, syntax: Array, classes: Array, roles: Array, out: Tokens
) -> tuple[int, int, int]:
    """Fill `out` from `data[start:end]`.

    Returns the numbers of tokens and of string lines, and a hash of all imports (0 if none).
    """
    literal, blind, places, contents, recent = out
    for slot in range(len(recent)):
        recent[slot] = 0
    is_code = syntax[_QUOTE] != 0
    count = strings = line_start = imports = depth = 0
    names = NAME_REACH
    import_start = -1
    at = start
    while at < end:
        first, stop, kind = next_region(data, at, start, end, syntax)
        while at < first:
            byte = data[at]
            group = classes[byte]
            at += 1
            if group == _SKIP:
                if byte in (_NEWLINE, _SEMICOLON):
                    if import_start >= 0 and (depth <= 0 or byte == _SEMICOLON):
                        imports = _fold(imports, literal, import_start, count)
                        count, import_start = import_start, -1
                        names += NAME_REACH
                    line_start = count
                continue
            places[count] = at - 1
            if group == _MARK:
                if import_start >= 0:
                    depth += (byte in _OPENERS) - (byte in _CLOSERS)
                literal[count] = blind[count] = byte
                count += 1
                continue
            word = _extend(0, byte)
            while at < first and classes[data[at]] >= _DIGIT:
                word = _extend(word, data[at])
                at += 1
            word = scramble(word)
            role = _role(roles, word) if group == _LETTER else _KEYWORD
            if role > _KEYWORD and is_code:
                if role == _PREFIX:
                    if at == first and kind == STRING:
                        continue
                elif import_start < 0 and _imports(data, at, end, role, literal, line_start, count):
                    import_start, depth = line_start, 0
            literal[count] = blind[count] = word
            if role != _KEYWORD:
                names += 1
                blind[count] = NAME_TOKEN + _names_since(recent, word, names)
            count += 1
        if kind == STRING:
            added = _read_string(data, first, stop, classes, contents, strings)
            literal[count] = blind[count] = STRING_TOKEN
            places[count] = first
            if added == strings + 1 and _is_address(data, first, stop, classes):
                literal[count] = scramble(contents[strings])
            count += 1
            if import_start >= 0:
                imports = _fold(imports, contents, strings, added)
            else:
                strings = added
        at = stop
    if import_start >= 0:
        imports = _fold(imports, literal, import_start, count)
        count = import_start
    return count, strings, imports


@step
def _role(roles: Array, word: int) -> int:
    slot = word & (_ROLE_SLOTS - 1)
    while roles[slot]:
        if roles[slot] >> 3 == word:
            return roles[slot] & 7  # type: ignore[no-any-return]
        slot = (slot + 1) & (_ROLE_SLOTS - 1)
    return _PLAIN


@step
def _imports(
    data: Array, at: int, end: int, role: int, literal: Array, line_start: int, count: int
) -> bool:
    """Whether the word that ends at `at` makes its statement an import."""
    before = count - line_start
    if role == _REQUIRE and 1 < before <= _REQUIRE_REACH:
        is_member = before > 3 and literal[count - 1] == _DOT
        return literal[count - 1 - 2 * is_member] == _EQUALS  # type: ignore[no-any-return]
    opens_line = before == 0 or (before == 1 and literal[count - 1] == ord("#"))
    return opens_line and at + 1 < end and data[at] == _SPACE and data[at + 1] != _EQUALS


@step
def _names_since(recent: Array, word: int, names: int) -> int:
    slot = 2 * (word & (_RECENT_SLOTS - 1))
    since = names - recent[slot + 1]
    seen = (recent[slot] == word) & (since <= NAME_REACH)
    recent[slot], recent[slot + 1] = word, names
    return since * seen  # type: ignore[no-any-return]


@step
def _read_string(data: Array, at: int, stop: int, classes: Array, out: Array, count: int) -> int:
    """Add a hash of each line of a string, whatever its quotes and spacing."""
    line = 0
    for place in range(at + 1, stop):
        byte = data[place]
        if byte == _NEWLINE or place == stop - 1:
            if line:
                out[count] = line
                count += 1
            line = 0
        elif classes[byte] != _SKIP and byte != _QUOTE and byte != _APOSTROPHE:
            line = _extend(line, byte)
    return count


@step
def _is_address(data: Array, at: int, stop: int, classes: Array) -> bool:
    """Whether a string names a file or a page. No one translates those, so they count as code."""
    found = False
    for place in range(at + 1, stop - 1):
        if data[place] == _SPACE:
            return False
        found |= data[place] in _JOINTS and classes[data[place + 1]] == _LETTER
    return found


@step
def _fold(total: int, values: Array, first: int, stop: int) -> int:
    for place in range(first, stop):
        total = scramble(_extend(total, values[place]))
    return total
