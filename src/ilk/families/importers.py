"""How many files of its own repository import each file."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from ilk.arrays import Array
from ilk.progress import task
from ilk.store.arrayfile import ArrayFile
from ilk.store.derived import derived
from ilk.store.lookup import labels_at
from ilk.store.snapshot import Snapshot

if TYPE_CHECKING:
    from tree_sitter import Node

# Parsing this much takes about half a second. More is parsed only when asked for.
PARSED_BYTES = 3 << 20

# Their imports name files. Those of Go and C# name packages, and Java needs none in its own.
_LANGUAGES = ("python", "lua", "javascript", "typescript", "c", "cpp", "rust", "php", "ruby")
_PACKAGE_FILE = re.compile(r"/(?:__init__|index|init|mod)$")
_SUFFIX = re.compile(r"\.(?:[cm]?[jt]sx?|py|lua|rs|php|rb)$")
_SEPARATORS = re.compile(r"\.|::|\\")
_ROOTS = re.compile(r"^(?:Module:|crate::|self::|super::|[@~]?/)")


def count_importers(snapshot: Snapshot, *, deep: bool) -> Array:
    """By row; NaN where imports were not read, or where none leads to a file of the origin."""
    formats = {id: source.format for id, source in snapshot.manifest.sources.items()}
    sources, languages = snapshot.labels("source"), snapshot.labels("language")
    in_folder = np.array([formats.get(id) == "folder" for id in sources.names], np.bool_)
    readable = np.isin(languages.names, _LANGUAGES)
    rows = np.flatnonzero(snapshot.live & in_folder[sources.numbers] & readable[languages.numbers])
    if not len(rows) or (not deep and snapshot.column("bytes")[rows].sum() > PARSED_BYTES):
        return np.full(snapshot.size, np.nan)
    return derived(snapshot, "importers", lambda: _count(snapshot, rows))["counts"]


def _count(snapshot: Snapshot, rows: Array) -> ArrayFile:
    counts = np.full(snapshot.size, np.nan)
    repositories: dict[str, dict[int, str]] = defaultdict(dict)
    origins, keys = labels_at(snapshot, "origin", rows), snapshot.strings("key", rows)
    for row, origin, key in zip(rows.tolist(), origins, keys, strict=True):
        repositories[origin][row] = key
    imports = _imports_by_row(snapshot, rows)
    for paths in repositories.values():
        modules = _Modules(paths)
        imported = [found for row in paths for found in modules.imported_by(row, imports[row])]
        if imported:
            counts[list(paths)] = 0
            np.add.at(counts, imported, 1)
    return ArrayFile.of({"counts": counts})


def _imports_by_row(snapshot: Snapshot, rows: Array) -> dict[int, list[str]]:
    from ilk.text.syntax import parse

    texts = list(
        zip(
            snapshot.column("digest")[rows].tolist(),
            labels_at(snapshot, "language", rows),
            strict=True,
        )
    )
    distinct = dict(zip(texts, rows.tolist(), strict=True))
    imports = {}
    with task("reading imports", len(distinct)) as advance:
        for (digest, language), row in sorted(distinct.items(), key=lambda entry: entry[1]):
            syntax = parse(snapshot.text(row), language)
            imports[digest, language] = (
                [*syntax.imports, *_submodules(syntax.root)] if syntax else []
            )
            advance(1)
    return {row: imports[text] for row, text in zip(rows.tolist(), texts, strict=True)}


def _submodules(root: Node) -> Iterator[str]:
    """In Python's `from a import b`, b may be the file a/b.py."""
    for statement in root.children:
        if statement.type == "import_from_statement":
            package = _text(statement.child_by_field_name("module_name"))
            for name in statement.children_by_field_name("name"):
                dot = "" if package.endswith(".") else "."
                yield package + dot + _text(name.child_by_field_name("name") or name)


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


class _Modules:
    """One repository's files by every tail of their paths: `src/a/b.py` is `a/b` and `b` too."""

    def __init__(self, paths: dict[int, str]) -> None:
        self._paths = paths
        self._by_tail: dict[str, list[tuple[str, int]]] = defaultdict(list)
        for row, path in paths.items():
            name = _module_name(f"/{path}")
            for slash in re.finditer("/", name):
                self._by_tail[name[slash.end() :]].append((name[: slash.start()], row))

    def imported_by(self, row: int, imports: list[str]) -> set[int]:
        folder = posixpath.dirname(f"/{self._paths[row]}")
        found = (next(self._matches(folder, written), row) for written in imports)
        return set(found) - {row}

    def _matches(self, folder: str, written: str) -> Iterator[int]:
        """A name that several files could answer to means the one beside or above the importer."""
        for tail in _readings(folder, written):
            homes = self._by_tail.get(tail, [])
            above = [(home, row) for home, row in homes if f"{folder}/".startswith(f"{home}/")]
            if above:
                yield (min(above) if written.startswith(".") else max(above))[1]
            elif len(homes) == 1 and not written.startswith("."):
                yield homes[0][1]


def _readings(folder: str, written: str) -> list[str]:
    """The module names that an import may stand for, likeliest first."""
    if written.startswith("."):
        if "/" not in written:
            dots = len(written) - len(written.lstrip("."))
            written = "../" * (dots - 1) + written[dots:].replace(".", "/")
        return [_module_name(posixpath.normpath(f"{folder}/{written}")).lstrip("/")]
    written = _ROOTS.sub("", written)
    path = _SEPARATORS.sub("/", written)
    # `use a::b::Item` names an item of the file a/b.
    return [_module_name(written), path, *([posixpath.dirname(path)] if "::" in written else [])]


def _module_name(path: str) -> str:
    return _PACKAGE_FILE.sub("", _SUFFIX.sub("", path))
