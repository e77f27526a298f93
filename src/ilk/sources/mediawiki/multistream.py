"""A multistream dump read through its index, whose lines are `stream offset:page id:title`."""

import bz2
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from ilk.errors import SourceError
from ilk.items import Content
from ilk.sources.base import PART_BYTES, Report
from ilk.sources.mediawiki.pages import FOOTER, whole_pages
from ilk.sources.mediawiki.reading import OTHER_PAGE, Dump
from ilk.sources.mediawiki.site import MODULES, TEMPLATES
from ilk.sources.streams import (
    CHUNK_BYTES,
    Stream,
    cut_short,
    explained,
    streams_in,
    within_expansion_limit,
)

# A stream holds 100 pages, of about 4 KB each.
STREAM_BYTES = 400 << 10
_PACKED_CHUNK_BYTES = 32 << 10
_LONGEST_LINE = 4096
_INDEX_LINE = re.compile(rb"(\d{1,18}):\d+:")


@dataclass(frozen=True)
class ChosenStreams:
    dump: Dump
    index: Path
    offsets: list[int]

    @property
    def size(self) -> int:
        return len(self.offsets) * STREAM_BYTES

    def read(self, report: Report) -> Iterable[Content]:
        path = self.dump.file.stream.path
        streams = chain.from_iterable(_stream_at(path, start, self.index) for start in self.offsets)
        blocks = whole_pages(
            self.dump.file, within_expansion_limit(streams, path), CHUNK_BYTES, is_last=False
        )
        return self.dump.contents(self.dump.scan(blocks, report), report)


def index_beside(dump: Stream) -> Path | None:
    """`x-multistream1.xml-p1p9.bz2` has the index `x-multistream-index1.txt-p1p9.bz2`."""
    named = dump.path.name.replace("multistream", "multistream-index")
    if dump.packing != "bz2" or named == dump.path.name:
        return None
    as_text = named.replace(".xml", ".txt")
    paths = map(dump.path.with_name, (as_text, as_text.removesuffix(".bz2"), named))
    return next(filter(Path.is_file, paths), None)


def dump_of(index: Stream) -> Path | None:
    """The dump that a file is the index of, if it is an index."""
    if "multistream-index" not in index.path.name or not _INDEX_LINE.match(
        next(index.chunks(_LONGEST_LINE), b"")
    ):
        return None
    name = index.path.name.replace("multistream-index", "multistream").replace(".txt", ".xml")
    dump = index.path.with_name(name.removesuffix(".bz2") + ".bz2")
    if not dump.is_file():
        raise SourceError(
            f"{index} is only the index of a multistream dump. Put {dump.name} beside it."
        )
    return dump


def chosen_streams(dump: Dump, index: Path, report: Report) -> list[ChosenStreams]:
    """Parts that decompress only the streams which hold modules and templates."""
    modules, templates = (_titles_in(dump, namespace) for namespace in (MODULES, TEMPLATES))
    offsets, others, last = set[int](), 0, None
    for lines in _lines(index):
        found = modules.findall(lines)
        offsets.update(map(int, found + templates.findall(lines)))
        others += lines.count(b"\n") - len(found)
        last = _INDEX_LINE.match(lines.rpartition(b"\n")[2])
    if not last:
        raise _mismatch(index)
    _check_ending(dump.file.stream.path, int(last[1]), index)
    if others:
        report.leave_out(OTHER_PAGE, f"as listed in {index.name}", others)
    dump = replace(dump, skips_pages=True)
    ordered, step = sorted(offsets), PART_BYTES // STREAM_BYTES
    return [
        ChosenStreams(dump, index, ordered[at : at + step]) for at in range(0, len(ordered), step)
    ]


def _titles_in(dump: Dump, namespace: int) -> re.Pattern[bytes]:
    names = "|".join(map(re.escape, dump.site.names_of(namespace)))
    return re.compile(rb"\n(\d{1,18}+):\d++:(?:%b):" % names.encode())


def _lines(index: Path) -> Iterator[bytes]:
    """Runs of whole lines, each with a line break before it."""
    rest = b"\n"
    for chunk in chain(*(stream.chunks() for stream in streams_in(index)), [b"\n"]):
        lines, _, unfinished = (rest + chunk).rpartition(b"\n")
        rest = b"\n" + unfinished[:_LONGEST_LINE]
        if lines := lines.rstrip():
            yield lines


def _stream_at(path: Path, start: int, index: Path) -> Iterator[bytes]:
    with explained(path), path.open("rb") as file:
        file.seek(start)
        if not file.peek(3).startswith(b"BZh"):
            raise _mismatch(index)
        stream = bz2.BZ2Decompressor()
        while not stream.eof:
            packed = file.read(_PACKED_CHUNK_BYTES) if stream.needs_input else b""
            if stream.needs_input and not packed:
                raise EOFError
            yield stream.decompress(packed, CHUNK_BYTES)


def _check_ending(path: Path, last_stream: int, index: Path) -> None:
    """Skipping streams must not hide that the file was cut short."""
    if last_stream >= path.stat().st_size:
        raise cut_short(path, "before the last stream that its index lists")
    next(_stream_at(path, last_stream, index))
    with explained(path), path.open("rb") as file:
        file.seek(last_stream)
        rest, ending = bz2.BZ2File(file), b""
        for chunk in within_expansion_limit(iter(lambda: rest.read(CHUNK_BYTES), b""), path):
            ending = (ending + chunk)[-_LONGEST_LINE:]
    if FOOTER not in ending:
        raise cut_short(path, "before </mediawiki>")


def _mismatch(index: Path) -> SourceError:
    return SourceError(
        f"{index} does not fit the dump beside it. Download both again, or move the index away."
    )
