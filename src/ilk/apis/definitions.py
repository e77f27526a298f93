"""The APIs that source code defines: its public functions, methods and classes."""

import re
from itertools import accumulate

from ilk.apis.entries import Entry, Sort
from ilk.items import Content
from ilk.text.languages import language_of_file
from ilk.text.paths import roles_of
from ilk.text.syntax import Definition, parse

_PACKAGE = re.compile(r"^\s*(?:package|namespace)\s+([\w.\\]+)\s*(?:[;{]|$)", re.MULTILINE)
_DECLARES_PACKAGE = frozenset({"java", "go", "php"})
# In these languages a name's scope is written around it, and the file adds nothing.
_NAMED_WITHOUT_FILE = frozenset({"c", "cpp", "csharp", "ruby"})
_SOURCE_ROOT = re.compile(r"\A(?:.*/)?(?:src|site-packages)/|\Alib/")
_FOLDER_FILES = frozenset({"__init__", "index", "init", "mod", "lib"})
_HIDDEN = re.compile(r"\b(?:private|local)\s[^(]*\(")


def code_entries(content: Content) -> list[Entry]:
    """None come from tests, nor from vendored or generated files."""
    if roles_of(content.key, content.text) or not (syntax := parse(content.text, content.language)):
        return []
    module = _module(content)
    line_starts = [0, *accumulate(len(line) + 1 for line in content.text.split("\n"))]
    entries = []
    for found in syntax.definitions:
        if _is_public(found, content.language):
            start, stop = line_starts[found.line - 1], line_starts[found.end_line]
            sort = Sort.TYPE if found.kind == "class" else Sort.CALLABLE
            # A Lua module calls its own table `p` or `M`, and its users do not.
            own = found.name if content.language == "lua" else found.qualified_name
            name = f"{module}.{own}" if module else own
            place = start, start, stop
            entries.append(
                Entry(name, sort, content.language, found.signature, *place, "", found.doc)
            )
    return entries


def _is_public(found: Definition, language: str) -> bool:
    parts = found.qualified_name.split(".")
    if found.depth or not found.name or any(part.startswith(("_", "#")) for part in parts):
        return False
    if language == "go":
        return found.name[0].isupper()
    is_static = language == "c" and found.signature.startswith("static ")
    return not (is_static or _HIDDEN.search(found.signature))


def _module(content: Content) -> str:
    if content.language in _DECLARES_PACKAGE:
        package = _PACKAGE.search(content.text)
        return package[1].replace("\\", ".") if package else ""
    if content.language in _NAMED_WITHOUT_FILE:
        return ""
    if not language_of_file(content.key):  # a wiki's module, or a record
        return content.key.partition(":")[2].replace("/", ".")
    *folders, file = _SOURCE_ROOT.sub("", content.key).split("/")
    stem = file.rpartition(".")[0]
    return ".".join(folders if stem in _FOLDER_FILES else [*folders, stem])
