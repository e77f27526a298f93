"""Code as coloured HTML."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from html import escape
from typing import Any, ClassVar

from markupsafe import Markup
from pygments.lexer import Lexer, RegexLexer, words
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Name, Number, Operator, String, Text
from pygments.util import ClassNotFound

from ilk.escaping import for_terminal

# Colouring is slow, and on minified lines can be far slower. Past these, code is shown plain.
COLOURED_CHARACTERS, COLOURED_LINE = 200_000, 2_000
CLASSES = {
    Comment: "comment",
    String: "string",
    Number: "literal",
    Keyword.Constant: "literal",
    Keyword: "keyword",
    Operator.Word: "keyword",
    Name.Function: "name",
    Name.Class: "name",
    Name.Tag: "name",
    Name.Decorator: "name",
    Name.Builtin: "literal",
}
_KEYWORDS = """break case catch class const continue def elif else end except export false finally
    fn for func function if import let local new nil None null private public return static switch
    then throw true True False try var void while""".split()
_LEXER_NAMES = {"visual-basic": "vb.net", "assembly": "gas"}


class _AnyCode(RegexLexer):  # type: ignore[misc]
    """For the many blocks that name no language: what most languages have in common."""

    tokens: ClassVar[dict[str, list[Any]]] = {
        "root": [
            (r"(?<!\S)(?:#|//) .*", Comment),
            (r""""(?:\\.|[^"\\\n])*"|(?<!\w)'(?:\\.|[^'\\\n])*'""", String),
            (words(_KEYWORDS, prefix=r"(?<![\w./-])", suffix=r"(?![\w./-])"), Keyword),
            (r"(?<![\w./-])\d+(?:\.\d+)?(?![\w./-])", Number),
            (r"\w+|\s+|.", Text),
        ]
    }


def coloured_lines(code: str, language: str) -> list[Markup]:
    """One piece of HTML for each line, as the index counts lines."""
    lines: list[list[str]] = [[]]
    for kind, text in _tokens(code.replace("\r\n", "\n").removesuffix("\n") + "\n", language):
        style = _class_of(kind)
        for number, piece in enumerate(text.split("\n")):
            if number:
                lines.append([])
            if shown := escape(for_terminal(piece), quote=False):
                lines[-1].append(f'<span class="{style}">{shown}</span>' if style else shown)
    return [Markup("".join(line)) for line in lines[:-1]]


def coloured(code: str, language: str) -> Markup:
    return Markup("\n").join(coloured_lines(code, language))


def _tokens(code: str, language: str) -> Iterator[tuple[Any, str]]:
    if len(code) > COLOURED_CHARACTERS or max(map(len, code.split("\n"))) > COLOURED_LINE:
        return iter([(Text, code)])
    if language == "python" and code.startswith(">>> "):
        language = "pycon"
    return ((kind, text) for _, kind, text in _lexer(language).get_tokens_unprocessed(code))


@lru_cache
def _lexer(language: str) -> Lexer:
    with suppress(ClassNotFound):
        return get_lexer_by_name(_LEXER_NAMES.get(language, language))
    return _AnyCode()


@lru_cache(None)
def _class_of(kind: Any) -> str:
    return next((name for family, name in CLASSES.items() if kind in family), "")
