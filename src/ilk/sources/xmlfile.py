"""A dump's XML as blocks of UTF-8 that hold whole records, so that any core can read any block."""

import codecs
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from ilk.errors import SourceError
from ilk.sources.streams import Stream, read_range

HEAD_BYTES = 64 << 10
# MediaWiki stops a revision at 2 MB and Stack Exchange a post at 65,000 characters.
MAX_RECORD_BYTES = 64 << 20

_ROOT = re.compile(
    rb"(?:\xef\xbb\xbf|\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*+(?:\[.*?\]\s*+)?>)*+"
    rb"<([\w.-]++:)?([\w.-]++)",
    re.DOTALL,
)
_DECLARED_ENCODING = re.compile(
    rb"""<\?xml[^>]*\sencoding\s*=\s*["']((?:iso|windows|cp|latin)[\w-]*)""", re.I
)
_UTF16_STARTS = {
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    b"<\0": "utf-16-le",
    b"\0<": "utf-16-be",
}


@dataclass(frozen=True)
class Span:
    """A stretch of a plain file, which a worker reads for itself."""

    path: Path
    start: int
    end: int


Block = bytes | Span


def load(block: Block) -> bytes:
    return read_range(block.path, block.start, block.end) if isinstance(block, Span) else block


@dataclass(frozen=True)
class XmlFile:
    """`head` is the start of the text, from the root element on."""

    stream: Stream
    root: str
    head: bytes
    encoding: str
    prefix: bytes

    def __str__(self) -> str:
        return str(self.stream)

    @property
    def is_seekable(self) -> bool:
        return not self.stream.packing and self.encoding == "utf-8" and not self.prefix

    def chunks(self) -> Iterator[bytes]:
        return _as_utf8(self.stream.chunks(), self.encoding)

    def blocks(self, tag: bytes, size: int) -> Iterator[Block]:
        """All of the text in blocks of about `size`, each but the first starting with `tag`."""
        if self.is_seekable:
            return self._spans(tag, size)
        return self.cut(self.chunks(), tag, size)

    def cut(self, chunks: Iterable[bytes], tag: bytes, size: int) -> Iterator[bytes]:
        tag, held = tag.replace(b"<", b"<" + self.prefix), bytearray()
        for chunk in chunks:
            searched = max(len(held) - len(tag), 0)
            held += chunk
            while (end := held.find(tag, max(size, searched))) > 0:
                yield self.unprefixed(bytes(memoryview(held)[:end]))
                del held[:end]
                searched = 0
            self._check_record(len(held) - size)
        yield self.unprefixed(bytes(held))

    def _spans(self, tag: bytes, size: int) -> Iterator[Span]:
        cuts = [0]
        while cuts[-1] < self.stream.size or len(cuts) == 1:
            cuts.append(self.find(tag, cuts[-1] + size))
            self._check_record(cuts[-1] - cuts[-2] - size)
        return (Span(self.stream.path, start, end) for start, end in pairwise(cuts))

    def find(self, tag: bytes, start: int) -> int:
        """The next offset of a tag in a plain file, or else its end."""
        for place in range(start, self.stream.size, HEAD_BYTES):
            found = read_range(self.stream.path, place, place + HEAD_BYTES + len(tag)).find(tag)
            if found >= 0:
                return place + found
        return self.stream.size

    def _check_record(self, size: int) -> None:
        if size > MAX_RECORD_BYTES:
            raise SourceError(
                f"{self} holds a record of over {MAX_RECORD_BYTES >> 20} MB, which no real dump "
                "does. Remove that record, or download the file again."
            )

    def unprefixed(self, text: bytes) -> bytes:
        """Python's ElementTree, often used to filter a dump, writes `<ns0:page>`."""
        if not self.prefix:
            return text
        return text.replace(b"<" + self.prefix, b"<").replace(b"</" + self.prefix, b"</")


def open_xml(stream: Stream, root: str) -> XmlFile | None:
    """The stream as XML, if its root element has that name."""
    start = _first_bytes(stream.chunks(HEAD_BYTES))
    encoding = _encoding_of(start)
    head = b"".join(_as_utf8([start], encoding))
    found = _ROOT.match(head)
    if not found or found[2].lower() != root.encode():
        return None
    if b"<!ENTITY" in found[0]:
        raise SourceError(
            f"{stream} declares XML entities, which no dump does and ilk never expands. "
            "Remove its DOCTYPE, or download it again."
        )
    return XmlFile(
        stream, root, head[head.rindex(b"<", 0, found.end()) :], encoding, found[1] or b""
    )


def _first_bytes(chunks: Iterator[bytes]) -> bytes:
    start = b""
    while len(start) < HEAD_BYTES and (chunk := next(chunks, b"")):
        start += chunk
    return start


def _encoding_of(start: bytes) -> str:
    """The bytes count for more than the declaration, which editors leave as it was."""
    if start[:2] in _UTF16_STARTS:
        return _UTF16_STARTS[start[:2]]
    declared = _DECLARED_ENCODING.match(start)
    try:
        return codecs.lookup(declared[1].decode()).name if declared else "utf-8"
    except LookupError:
        return "utf-8"


def _as_utf8(chunks: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    if encoding == "utf-8":
        return iter(chunks)
    return (text.encode() for text in codecs.iterdecode(chunks, encoding, "replace"))
