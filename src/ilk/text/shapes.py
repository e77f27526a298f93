"""Tell data modules and redirect stubs from logic, by structure, while indexing.

Data defines no function and holds many literal values for each call or branch. A redirect is one
import and nothing else. Reading stops at the first function, so most code costs a few lines.
"""

import numpy as np

from ilk.arrays import Array, Ragged
from ilk.compiled import kernel, step
from ilk.text.languages import LANGUAGE_NUMBERS, LANGUAGES
from ilk.text.paths import HEADER_CHARACTERS, has_generated_header
from ilk.text.regions import STRING, SYNTAX, next_region

DATA, REDIRECT, GENERATED = 1, 2, 4

# A table may be finished off by a loop that adds aliases, and still be data.
VALUES_PER_STEP = 10

_DATA_FORMATS = ("json", "yaml", "toml", "ini", "xml")
# What starts a function, besides `) {` and a `return` inside braces. Other languages are logic.
_FUNCTION_SIGNS = {
    "lua": "function",
    "python": "def lambda",
    "javascript": "function =>",
    "typescript": "function =>",
    "java": "-> void throws",
    "c": "",
    "cpp": "",
    "objective-c": "",
    "csharp": "=> void get",
    "go": "func",
    "rust": "fn macro_rules",
    "php": "function fn",
    "ruby": "def lambda proc do ->",
    "perl": "sub",
    "r": "function",
    "julia": "function ->",
    "kotlin": "fun ->",
    "scala": "def =>",
    "groovy": "->",
    "swift": "func",
    "dart": "=>",
    "zig": "fn",
}
# Elsewhere these are ordinary names: `app.use(x)`, `mw.loader.using(x)`.
_IMPORT_WORDS = dict.fromkeys(("c", "cpp", "objective-c"), "include") | {
    "lua": "dofile loadData loadJsonData",
    "php": "use include include_once require_once",
    "ruby": "require_relative",
    "rust": "use",
    "perl": "use",
    "csharp": "using",
    "julia": "using",
}

# The kinds of token. A mark is its own byte.
_NAME, _VALUE, _FUNCTION, _BRANCH, _IMPORT, _RETURN, _GIVES = range(7)
_COMMON_WORDS = {
    _VALUE: "true false True False nil null None array dict frozenset",
    _BRANCH: "if for foreach while until switch try",
    _IMPORT: "import require",
    _RETURN: "return",
    _GIVES: "export exports enum define",
}
_NEWLINE, _SPACE, _SEMICOLON, _EQUALS, _COLON, _GREATER = b"\n ;=:>"
_PAREN, _CLOSE_PAREN, _BRACE = b"(){"
_OPENERS, _CLOSERS, _TABLE_OPENERS = tuple(b"({["), tuple(b")}]"), tuple(b"{[")
_ZERO, _NINE = b"09"
_KEY_BYTES = 7
_WORD_SLOTS = 64


@step
def _word_key(data: Array, start: int, end: int) -> int:
    """A word's length and first bytes, as one number."""
    key = min(end - start, 127)
    for at in range(start, min(end, start + _KEY_BYTES)):
        key = key << 8 | int(np.int64(data[at]))
    return key


def _word_table(language: str) -> Array:
    """Sorted keys above the kinds that they stand for."""
    words = _COMMON_WORDS | {_FUNCTION: _FUNCTION_SIGNS.get(language, "")}
    words[_IMPORT] += " " + _IMPORT_WORDS.get(language, "from")
    entries = [
        (_word_key(np.frombuffer(word, np.uint8), 0, len(word)), kind)
        for kind, text in words.items()
        for word in text.encode().split()
    ]
    padding = [(np.iinfo(np.int64).max, _NAME)] * (_WORD_SLOTS - len(entries))
    return np.array(sorted(entries) + padding).T


_WORDS = np.ascontiguousarray([_word_table(language.name) for language in LANGUAGES])
_IN_WORDS = np.array([byte > 127 or chr(byte).isalnum() or byte in b"_$" for byte in range(256)])
_READABLE = np.array([language.name in _FUNCTION_SIGNS for language in LANGUAGES])


def shape_columns(texts: Ragged, languages: Array) -> dict[str, Array]:
    """`shape`: the flags DATA, REDIRECT and GENERATED of each text."""
    languages = languages.astype(np.int64)
    shapes = _shapes(texts.values, texts.offsets, languages, _READABLE, SYNTAX, _WORDS, _IN_WORDS)
    shapes[np.isin(languages, [LANGUAGE_NUMBERS[name] for name in _DATA_FORMATS])] = DATA
    for row in np.flatnonzero(languages).tolist():
        if has_generated_header(texts.row(row)[:HEADER_CHARACTERS].tobytes().decode("latin-1")):
            shapes[row] |= GENERATED
    return {"shape": shapes}


@kernel
def _shapes(
    data: Array,
    offsets: Array,
    languages: Array,
    readable: Array,
    syntax: Array,
    words: Array,
    in_words: Array,
) -> Array:
    shapes = np.zeros(len(languages), np.uint8)
    kinds = np.empty(np.diff(offsets).max() + 1 if len(languages) else 0, np.uint8)
    for row in range(len(languages)):
        language = languages[row]
        if readable[language]:
            start, end = offsets[row], offsets[row + 1]
            count = _read(data, start, end, syntax[language], words[language], in_words, kinds)
            if count:
                shapes[row] = REDIRECT if _is_redirect(kinds, count) else _is_data(kinds, count)
    return shapes


@step
def _read(
    data: Array, start: int, end: int, syntax: Array, words: Array, in_words: Array, kinds: Array
) -> int:
    """Write the kind of each token and return their number, or 0 on meeting a function."""
    count, at, previous = 0, start, _NEWLINE
    while at < end:
        first, stop, region = next_region(data, at, start, end, syntax)
        while at < first:
            kind, after = int(np.int64(data[at])), at + 1
            if in_words[kind]:
                while after < first and in_words[data[after]]:
                    after += 1
                kind = _word_kind(data, at, after, end, words)
            elif after < first and data[after] == _GREATER and _look_up(data, at, at + 2, words):
                return 0
            elif kind <= _SPACE and kind != _NEWLINE:
                at = after
                continue
            if kind == _FUNCTION or (kind == _BRACE and previous == _CLOSE_PAREN):
                return 0
            previous = previous if kind == _NEWLINE else kind
            kinds[count] = kind
            count, at = count + 1, after
        if region == STRING:
            kinds[count] = previous = _VALUE
            count += 1
        at = stop
    return count


@step
def _word_kind(data: Array, start: int, stop: int, end: int, words: Array) -> int:
    if _ZERO <= data[start] <= _NINE:
        return _VALUE
    kind = _look_up(data, start, stop, words)
    if kind in (_NAME, _VALUE):
        return kind
    after = stop + 1 if stop < end and data[stop] == _SPACE else stop
    is_key = after < end and (data[after] == _EQUALS or data[after] == _COLON)
    # Python's `lambda:` is the one function that looks like a key.
    return _NAME if is_key and kind != _GIVES and data[start] != ord("l") else kind


@step
def _look_up(data: Array, start: int, stop: int, words: Array) -> int:
    key, slot, half = _word_key(data, start, stop), 0, _WORD_SLOTS // 2
    while half:
        slot += half * (words[0, slot + half] <= key)
        half //= 2
    return words[1, slot] if words[0, slot] == key else _NAME


@step
def _is_redirect(kinds: Array, count: int) -> bool:
    """One statement imports and any other only hands the module on, or an import is returned."""
    importing = depth = 0
    imports = gives = assigns = returned = False
    leader = previous = _NEWLINE
    for at in range(count + 1):
        kind = int(np.int64(kinds[at])) if at < count else _SEMICOLON
        if kind == _SEMICOLON or (kind == _NEWLINE and depth == 0):
            if assigns and not (imports or gives):
                return False
            importing += imports
            imports = gives = assigns = False
        elif (
            kind == _BRANCH
            or (kind == _VALUE and not imports)
            or (kind == _PAREN and (previous != _IMPORT or depth))
        ):
            return False
        if kind == _IMPORT and depth and assigns:  # a table of imports
            return False
        depth += _depth_change(kind)
        imports |= kind == _IMPORT
        returned |= kind == _IMPORT and leader == _RETURN and not assigns
        leader = kind if previous in (_NEWLINE, _SEMICOLON) else leader
        gives |= kind in (_RETURN, _GIVES)
        assigns |= kind in (_EQUALS, _BRACE)
        previous = kind
    return importing == 1 or returned


@step
def _is_data(kinds: Array, count: int) -> bool:
    """Weigh the values that are given a name against the branches and calls outside tables."""
    values = steps = depth = 0
    given_at = table_at = -1
    imports = branches = False
    previous = _NEWLINE
    for at in range(count):
        kind = int(np.int64(kinds[at]))
        if kind in (_NEWLINE, _SEMICOLON):
            if depth <= given_at and previous != _EQUALS:
                given_at = -1
            imports = branches = False
            continue
        if kind == _RETURN and depth:
            return False
        if kind in (_EQUALS, _RETURN, _GIVES):
            given_at = depth if given_at < 0 else given_at
        elif kind == _IMPORT:
            imports = True
        elif kind == _BRANCH:
            steps, branches = steps + 1, True
        elif kind == _VALUE:
            values += given_at >= 0 and not imports and (table_at >= 0 or depth == given_at)
        elif table_at < 0 and _depth_change(kind) > 0:
            if kind == _PAREN and previous == _NAME:
                wraps_table = at + 1 < count and kinds[at + 1] in _TABLE_OPENERS
                steps += not (branches or (given_at >= 0 and wraps_table))
            elif given_at >= 0 and not imports:
                table_at = depth
                values += kind == _BRACE
        depth = max(depth + _depth_change(kind), 0)
        table_at = -1 if depth <= table_at else table_at
        given_at = -1 if depth < given_at else given_at
        previous = kind
    return values > 0 and values >= VALUES_PER_STEP * steps


@step
def _depth_change(kind: int) -> int:
    return (kind in _OPENERS) - (kind in _CLOSERS)
