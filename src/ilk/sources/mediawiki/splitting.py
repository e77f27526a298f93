"""Cutting a dump into parts, each of which holds all the revisions of its modules."""

from collections.abc import Iterable, Iterator
from compression import zstd
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

import msgspec

from ilk.items import Content
from ilk.packing import pack
from ilk.sources.base import PART_BYTES, Part, Planning, Report
from ilk.sources.mediawiki.pages import PAGE, title_in, whole_pages
from ilk.sources.mediawiki.reading import Dump, Modules
from ilk.sources.streams import CHUNK_BYTES, read_range
from ilk.sources.xmlfile import XmlFile

# A worker's share of a compressed dump. Notes shrink as it grows, since names repeat less often.
SHARE_BYTES = 16 << 20
# Holds a title of 255 bytes, escaped.
_TITLE_BYTES = 2048


@dataclass(frozen=True)
class Stretch:
    """The pages between two offsets of a plain file, or all those of any small file."""

    dump: Dump
    start: int
    end: int

    @property
    def size(self) -> int:
        return self.end - self.start

    def read(self, report: Report) -> Iterable[Content]:
        file = self.dump.file
        blocks = whole_pages(file, self._chunks(), CHUNK_BYTES, self.end == file.stream.size)
        return self.dump.contents(self.dump.scan(blocks, report), report)

    def _chunks(self) -> Iterator[bytes]:
        if not self.dump.file.is_seekable:
            return self.dump.file.chunks()
        cuts = pairwise([*range(self.start, self.end, CHUNK_BYTES), self.end])
        return (read_range(self.dump.file.stream.path, *cut) for cut in cuts)


@dataclass(frozen=True)
class SpilledModules:
    dump: Dump
    path: Path
    size: int

    def read(self, report: Report) -> Iterable[Content]:
        packed = zstd.decompress(self.path.read_bytes())
        return self.dump.contents(msgspec.msgpack.decode(packed, type=Modules), report)


def split(dump: Dump, planning: Planning) -> Iterable[Part]:
    size = dump.file.stream.size
    if size <= PART_BYTES:
        return [Stretch(dump, 0, size)]
    if dump.file.is_seekable:
        return [Stretch(dump, start, end) for start, end in pairwise(_cuts(dump.file))]
    return list(_spilled(dump, planning))


def _cuts(file: XmlFile) -> Iterator[int]:
    place = 0
    while place < file.stream.size:
        yield place
        place = _next_title(file, place + PART_BYTES)
    yield file.stream.size


def _next_title(file: XmlFile, start: int) -> int:
    """The start of a page whose title is not that of the one before it."""
    place = file.find(PAGE, start)
    title = title_in(read_range(file.stream.path, place, place + _TITLE_BYTES))
    while place < file.stream.size:
        place = file.find(PAGE, place + 1)
        if title_in(read_range(file.stream.path, place, place + _TITLE_BYTES)) != title:
            break
    return place


def _spilled(dump: Dump, planning: Planning) -> Iterator[SpilledModules]:
    """This process decompresses, the workers scan, and only the modules go to disk."""
    planning.scratch.mkdir(parents=True, exist_ok=True)
    for number, modules in enumerate(_gathered(dump, planning)):
        path = planning.scratch / f"modules-{dump.id[1]}-{number}"
        path.write_bytes(pack(msgspec.msgpack.encode(modules), 1))
        yield SpilledModules(dump, path, _text_size(modules))


def _gathered(dump: Dump, planning: Planning) -> Iterator[Modules]:
    blocks = whole_pages(dump.file, dump.file.chunks(), SHARE_BYTES, is_last=True)
    held = Modules()
    for found, report in planning.map(partial(_scan, dump), blocks):
        planning.report.absorb(report)
        held.has_history |= found.has_history
        for page in found.pages.values():
            held.add(page)
        if _text_size(held) > PART_BYTES - SHARE_BYTES // 2:
            title, unfinished = held.pages.popitem()
            yield held
            held = Modules({title: unfinished}, held.has_history)
    yield held


def _scan(dump: Dump, block: bytes) -> tuple[Modules, Report]:
    report = Report()
    return dump.scan([block], report), report


def _text_size(modules: Modules) -> int:
    return sum(len(page.newest.text) for page in modules.pages.values() if page.newest)
