"""API names: dotted paths such as `java.util.List.add`, however they were written."""

import posixpath
import re
from functools import lru_cache
from urllib.parse import unquote

from ilk.text.terms import tokens_of

NAME = r"[A-Za-z_$][\w$]*+(?:(?:\.|::|\#|->)[A-Za-z_$][\w$]*+)*+"

_SEPARATOR = re.compile(r"::?|\#|->|\\")
_SPHINX_ANCHOR = re.compile(r"(?:module-|c\.)?([A-Za-z_][\w.]*)")
_JAVADOC_PAGE = re.compile(r"((?:[a-z]\w*/)*)([A-Z][\w.]*)\.html\Z")
_MEMBER = re.compile(r"\w*")
_HUMPS = re.compile(r"[a-z\d][A-Z_]|[A-Z]{2}[a-z]{2}")


def dotted(name: str) -> str:
    """`List#add(E)`, `List::add` and `List.add` are one name."""
    return _SEPARATOR.sub(".", name.partition("(")[0].strip().lstrip("@")).strip(".")


def last_part(name: str) -> str:
    return name.rpartition(".")[2]


def owner_of(name: str) -> str:
    return name.rpartition(".")[0]


def suffixes(name: str) -> list[str]:
    """Longest first: `a.b.c`, `b.c`, `c`."""
    parts = name.split(".")
    return [".".join(parts[start:]) for start in range(len(parts))]


def is_coined(word: str) -> bool:
    """Whether no sentence would hold this word by chance: `ArrayList`, `read_text`, not `List`."""
    return _HUMPS.search(word) is not None


def words_of(text: str) -> list[str]:
    """Folded words in order, with each identifier as its parts."""
    return [word for whole, parts in tokens_of(text) for word in parts or (whole,)]


def linked_name(href: str, page: str) -> str:
    """The API that a link from `page` (a key) leads to, if it is spelled like Sphinx or Javadoc."""
    path, _, anchor = href.partition("#")
    if "://" in path:
        path = path.partition("://")[2].partition("/")[2]
    else:
        path = _resolved(posixpath.dirname(page), path) if path else page
    return _name_at(path, anchor)


def javadoc_member(anchor: str) -> str:
    """The name in `add(int,E)` or, up to Java 9, `add-int-E-`; "" for a constructor."""
    return next(_MEMBER.finditer(anchor))[0]


@lru_cache(maxsize=1 << 14)
def _resolved(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path))


@lru_cache(maxsize=1 << 14)
def _name_at(path: str, anchor: str) -> str:
    if page := _JAVADOC_PAGE.search(path[-300:]):
        member = javadoc_member(unquote(anchor))
        return page[1].replace("/", ".") + page[2] + (f".{member}" if member else "")
    named = _SPHINX_ANCHOR.fullmatch(anchor)
    return named[1] if named else ""
