"""What the reading of a dump keeps, so that uses can be counted over all of a wiki's files."""

from collections import Counter
from collections.abc import Iterator, Mapping
from compression import zstd
from typing import Any

import msgspec
from msgspec import Struct

from ilk.packing import pack
from ilk.sources.base import Report

_COVERAGE = "wiki coverage"
# A file's name, which says what kind of dump it is, and a hash of its place.
FileId = tuple[str, int]
Notes = Mapping[str, list[Any]]


class Coverage(Struct, array_like=True):
    """Which pages a stretch of a file held. Ordinary pages are neither templates nor modules."""

    file: FileId
    pages: int = 0
    ordinary: int = 0
    articles: int = 0
    # The lowest and highest page id, or nothing.
    ids: tuple[int, ...] = ()
    ordinary_ids: tuple[int, ...] = ()

    def absorb(self, other: Coverage) -> None:
        self.pages += other.pages
        self.ordinary += other.ordinary
        self.articles += other.articles
        self.ids = extremes(self.ids + other.ids)
        self.ordinary_ids = extremes(self.ordinary_ids + other.ordinary_ids)


class Definition(Struct, array_like=True):
    """A template or a module, and what it uses in turn. Only modules have keys."""

    name: str
    modified: float
    uses: list[str]
    key: str = ""


class Uses(Struct, array_like=True):
    """`pages[i]` pages transclude exactly the `names` at the positions `sets[i]`."""

    file: FileId
    names: list[str]
    sets: list[list[int]]
    pages: list[int]
    links: dict[str, int]

    @classmethod
    def of(cls, file: FileId, sets: Counter[frozenset[str]], links: Counter[str]) -> Uses:
        names = sorted(frozenset().union(*sets))
        position = {name: number for number, name in enumerate(names)}.__getitem__
        return cls(
            file,
            names,
            [sorted(map(position, used)) for used in sets],
            list(sets.values()),
            dict(sorted(links.items())),
        )


class Definitions(Struct, array_like=True):
    definitions: list[Definition]
    language_links: dict[str, int] = {}


def note_coverage(report: Report, coverage: Coverage) -> None:
    report.note(_COVERAGE, msgspec.to_builtins(coverage))


def note(report: Report, value: Uses | Definitions) -> None:
    report.note(_topic(type(value)), pack(msgspec.msgpack.encode(value)))


def coverages(notes: Notes) -> list[Coverage]:
    """One for each file."""
    files: dict[FileId, Coverage] = {}
    for stretch in msgspec.convert(notes.get(_COVERAGE, []), list[Coverage]):
        files.setdefault(stretch.file, Coverage(stretch.file)).absorb(stretch)
    return list(files.values())


def noted[N: (Uses, Definitions)](notes: Notes, kind: type[N]) -> Iterator[N]:
    for packed in notes.get(_topic(kind), []):
        yield msgspec.msgpack.decode(zstd.decompress(packed), type=kind)


def extremes(values: tuple[int, ...] | list[int]) -> tuple[int, ...]:
    return (min(values), max(values)) if values else ()


def _topic(kind: type) -> str:
    return f"wiki {kind.__name__.lower()}"
