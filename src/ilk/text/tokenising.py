"""Running the token lexer, compiled or not, whichever answers sooner."""

from typing import Any, NamedTuple

import numpy as np

from ilk.arrays import Array
from ilk.compiled import Runner, kernel
from ilk.text.tokens import TABLES, Tokens, read_tokens

SYNTAX_WIDTH = TABLES.syntax.shape[1]
# Python reads this many bytes in the time that loading Numba takes.
_RUNNER = Runner(plain_calls=1_500_000)


class TokenList(NamedTuple):
    """One text's tokens, where each starts, and a hash of each line of its strings."""

    literal: Array
    blind: Array
    places: Array
    strings: Array


def tokenise(data: bytes, language: int) -> TokenList:
    """The tokens of a UTF-8 text, whose language is a row of SYNTAX."""
    tokens = Tokens.room_for(len(data))
    arrays = (np.frombuffer(data, np.uint8), np.array([language], np.int64))
    count, strings = run_lexer(_read_one, arrays, tokens, is_worth_compiling(len(data)))
    return TokenList(
        tokens.literal[:count],
        tokens.blind[:count],
        tokens.places[:count],
        tokens.strings[:strings],
    )


def is_worth_compiling(size: int) -> bool:
    return _RUNNER.is_worth_compiling(size)


def run_lexer(function: Any, arrays: tuple[Array, ...], tokens: Tokens, compiled: bool) -> Any:
    """Call a kernel on `arrays`, of which the first is text, then the tables and `tokens`."""
    data, rest = arrays[0], [*arrays[1:], TABLES.syntax.ravel(), TABLES.classes, TABLES.roles]
    if compiled:
        data = data.view()
        data.flags.writeable = False  # or Numba would compile one version for each
        return function(data, *rest, tokens)
    # Memory views give Python plain integers, which are quick and do not overflow.
    views = (array.data for array in (data, *rest))
    return function.plain(*views, tuple(buffer.data for buffer in tokens))


@kernel
def _read_one(
    data: Array, language: Array, syntaxes: Array, classes: Array, roles: Array, tokens: Tokens
) -> tuple[int, int]:
    syntax = syntaxes[language[0] * SYNTAX_WIDTH :]
    count, extra, imports = read_tokens(data, 0, len(data), syntax, classes, roles, tokens)
    strings = tokens[3]
    strings[extra] = imports
    return count, extra + (imports != 0)
