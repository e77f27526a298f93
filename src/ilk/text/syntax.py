"""Syntax trees, and the definitions, imports and calls in them.

Only this module and `grammars` know tree-sitter. Its parser recovers from any error and nothing
here recurses, so broken or deeply nested code gives whatever could be read of it.
"""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from importlib import import_module
from inspect import cleandoc
from operator import attrgetter
from typing import Literal, NamedTuple

from msgspec import Struct
from tree_sitter import Language, Node, Parser, Query, QueryCursor, Tree

from ilk.text.grammars import BARE_PHP, DIALECTS, GRAMMARS, Grammar

PARSED_LANGUAGES = frozenset(GRAMMARS)

# A query slows down with the square of the nesting. Written code stays far above this depth.
MAX_QUERY_DEPTH = 200
# Longer names are expressions or minified code, and longer signatures hold default values.
MAX_NAME_BYTES = 120
MAX_SIGNATURE_BYTES = 400

_DOTTED_TAIL = re.compile(r"[\w$]+(?:(?:\.|::?|->|\\)[\w$]+)*[?!]?$")
_TYPE_ARGUMENTS = re.compile(r"(?:::)?[<\[].*[>\]]$", re.DOTALL)
_LAST_STRING = re.compile(r"""["'`<]([^"'`<>]+)["'`>][\s)]*$""")
_COMMENT_MARKS = re.compile(
    r"^[ \t]*(?:--+(?:\[=*\[)?|//[/!]*|/\*+!?|\*+(?!/)|#+|=begin|=end) ?|\s*(?:\*+/|\]=*\])\s*$",
    re.MULTILINE,
)

Captures = dict[str, list[Node]]


class Definition(Struct, frozen=True):
    """A function, method or class.

    `start` and `end` are offsets in the UTF-8 bytes. Lines count from 1 and include the last.
    `depth` is the number of functions around it, so 0 for a method too.
    """

    kind: Literal["function", "method", "class"]
    name: str
    qualified_name: str
    signature: str
    doc: str
    start: int
    end: int
    line: int
    end_line: int
    depth: int


class Call(NamedTuple):
    """`caller` is the qualified name of the function that calls, or "" at the top level."""

    caller: str
    callee: str


class _Scope(NamedTuple):
    end: int
    prefix: str
    holds_methods: bool
    depth: int


class Syntax:
    """One parsed text. Each property runs its own query, when first asked for."""

    def __init__(self, source: bytes, tree: Tree, grammar: Grammar) -> None:
        self.source = source
        self.root = tree.root_node
        self._grammar = grammar

    @cached_property
    def definitions(self) -> list[Definition]:
        """In the order of the text, each before those inside it."""
        definitions = []
        scopes = [_Scope(len(self.source) + 1, "", False, 0)]
        for role, node, captures in self._defining_nodes():
            while scopes[-1].end <= node.start_byte:
                scopes.pop()
            outer, name = scopes[-1], self._name(captures)
            if role != "scope":
                definitions.append(self._define(node, captures, name, outer))
            holds_methods = role == "class" or (role == "scope" and "receiver" in captures)
            depth = outer.depth + (role == "function")
            scopes.append(_Scope(node.end_byte, f"{outer.prefix}{name}.", holds_methods, depth))
        return definitions

    @cached_property
    def imports(self) -> list[str]:
        """Each module once, as written: `os.path`, `..sibling`, `./util`, `Module:Yesno`."""
        written = (self._text(node) for node in self._captured(self._grammar.imports, "import"))
        names = (found[1] if (found := _LAST_STRING.search(text)) else text for text in written)
        return list(dict.fromkeys(names))

    @cached_property
    def calls(self) -> list[Call]:
        """Each edge of the call graph once, in the order of the text."""
        waiting = [found for found in reversed(self.definitions) if found.kind != "class"]
        around: list[Definition] = []
        edges = []
        for node in self._captured(self._grammar.calls, "callee"):
            while waiting and waiting[-1].start <= node.start_byte:
                around.append(waiting.pop())
            while around and around[-1].end <= node.start_byte:
                around.pop()
            if callee := self._dotted_name(node):
                edges.append(Call(around[-1].qualified_name if around else "", callee))
        return list(dict.fromkeys(edges))

    @cached_property
    def remarks(self) -> list[tuple[int, int]]:
        """The (start, end) bytes of each comment and docstring, in the order of the text."""
        nodes = [self._docstring_node(self.root)]
        for captures in self._definition_matches:
            nodes += [
                *captures.get("comment", ()),
                *map(self._docstring_node, captures.get("body", ())),
            ]
        return sorted(node.byte_range for node in nodes if node)

    def text_of(self, definition: Definition) -> str:
        return self._between(definition.start, definition.end)

    def _define(self, node: Node, captures: Captures, name: str, outer: _Scope) -> Definition:
        body = captures["body"][0] if "body" in captures else None
        is_method = outer.holds_methods or "receiver" in captures
        return Definition(
            kind="class" if "class" in captures else "method" if is_method else "function",
            name=re.split("[.:]", name)[-1],
            qualified_name=outer.prefix + name,
            signature=self._signature(node, body),
            doc=self._docstring(body) or self._leading_comment(node),
            start=node.start_byte,
            end=node.end_byte,
            line=node.start_point[0] + 1,
            end_line=_last_row(node) + 1,
            depth=outer.depth,
        )

    def _defining_nodes(self) -> list[tuple[str, Node, Captures]]:
        found = [
            (role, captures[role][0], captures)
            for captures in self._definition_matches
            for role in ("function", "class", "scope")
            if role in captures
        ]
        return sorted(found, key=lambda entry: (entry[1].start_byte, -entry[1].end_byte))

    @cached_property
    def _definition_matches(self) -> list[Captures]:
        matches = self._cursor(self._grammar.definitions).matches(self.root)
        return [captures for _, captures in matches]

    def _name(self, captures: Captures) -> str:
        if "declarator" in captures:
            return self._dotted_name(_declared(captures["declarator"][0]), or_as_written=True)
        nodes = captures.get("receiver", []) + captures.get("name", [])
        return ".".join(self._dotted_name(node, or_as_written=True) for node in nodes)

    def _dotted_name(self, node: Node, *, or_as_written: bool = False) -> str:
        """`b.c` of `a().b.c<int>`: the plain name that an expression ends in."""
        text = self._between(max(node.start_byte, node.end_byte - MAX_NAME_BYTES), node.end_byte)
        tail = _DOTTED_TAIL.search(_TYPE_ARGUMENTS.sub("", text))
        if or_as_written and (not tail or "operator" in text or "~" in text):
            return text.strip("\"'")
        return tail[0] if tail else ""

    def _signature(self, node: Node, body: Node | None) -> str:
        end = min(body.start_byte if body else node.end_byte, node.start_byte + MAX_SIGNATURE_BYTES)
        # Comments between the header and the first statement lie outside the body.
        comments = (child for child in node.children if child.is_extra)
        end = min(
            [end, *(child.start_byte for child in comments if _opens_line(self.source, child))]
        )
        return " ".join(self._between(node.start_byte, end).split()).rstrip(":; ")

    def _docstring(self, body: Node | None) -> str:
        if not (string := self._docstring_node(body)):
            return ""
        return cleandoc(self._between(string.children[0].end_byte, string.children[-1].start_byte))

    def _docstring_node(self, body: Node | None) -> Node | None:
        if body is None or self._grammar is not GRAMMARS["python"]:
            return None
        statement = next((child for child in body.named_children if not child.is_extra), None)
        first = (
            statement.child(0) if statement and statement.type == "expression_statement" else None
        )
        return first if first and first.type == "string" else None

    def _leading_comment(self, node: Node) -> str:
        comments = [self._text(found) for found in self._comments_above(node.start_point[0])]
        return cleandoc(_COMMENT_MARKS.sub("", "\n".join(reversed(comments)))).strip()

    def _comments_above(self, row: int) -> Iterator[Node]:
        while above := self._preambles.get(row - 1):
            row = above.start_point[0]
            if "comment" in above.type:
                yield above

    @cached_property
    def _preambles(self) -> dict[int, Node]:
        """Comments on lines of their own, and attributes, by their last row."""
        nodes: list[Node] = []
        for captures in self._definition_matches:
            nodes += captures.get("attribute", ())
            nodes += [
                node for node in captures.get("comment", ()) if _opens_line(self.source, node)
            ]
        return {_last_row(node): node for node in nodes}

    def _captured(self, query: str, capture: str) -> list[Node]:
        nodes = self._cursor(query).captures(self.root).get(capture, [])
        return sorted(nodes, key=attrgetter("start_byte", "end_byte"))

    def _cursor(self, query: str) -> QueryCursor:
        cursor = QueryCursor(_query(self._grammar, query))
        cursor.set_max_start_depth(MAX_QUERY_DEPTH)
        return cursor

    def _text(self, node: Node) -> str:
        return self._between(node.start_byte, node.end_byte).rstrip("\n")

    def _between(self, start: int, end: int) -> str:
        return self.source[start:end].decode(errors="ignore")


def parse(text: str | bytes, language: str) -> Syntax | None:
    """Parse text, or its UTF-8 bytes. None only for a language outside PARSED_LANGUAGES."""
    if language not in GRAMMARS:
        return None
    source = text.encode(errors="replace") if isinstance(text, str) else text
    bare_php = language == "php" and b"<?" not in source
    syntax = _parse_with(BARE_PHP if bare_php else GRAMMARS[language], source)
    if syntax.root.has_error and language in DIALECTS:
        sign, dialect = DIALECTS[language]
        if re.search(sign, source):
            return _parse_with(dialect, source)
    return syntax


def _parse_with(grammar: Grammar, source: bytes) -> Syntax:
    return Syntax(source, Parser(_language(grammar)).parse(source), grammar)


@cache
def _language(grammar: Grammar) -> Language:
    return Language(getattr(import_module(grammar.module), grammar.entry)())


@cache
def _query(grammar: Grammar, source: str) -> Query:
    return Query(_language(grammar), source)


def _declared(declarator: Node) -> Node:
    """The name inside a C declarator such as `*(name)(int)`."""
    while declarator.type.endswith("_declarator") and declarator.named_child_count:
        declarator = declarator.child_by_field_name("declarator") or declarator.named_children[-1]
    return declarator


def _last_row(node: Node) -> int:
    row, column = node.end_point
    return row - 1 if column == 0 and row > node.start_point[0] else row


def _opens_line(source: bytes, node: Node) -> bool:
    indent = min(node.start_point[1], MAX_NAME_BYTES)
    return not source[node.start_byte - indent : node.start_byte].strip()
