"""Members of a 7z archive as streams.

py7zr reads the directory. Its extractor only pushes whole members into writers, so the bytes are
pulled through other decompressors, in bounded memory.
"""

import lzma
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BufferedIOBase, BufferedReader
from pathlib import Path, PureWindowsPath
from typing import Any

from ilk.errors import SourceError
from ilk.sources.bzip import open_bzip2

MAGIC = b"7z\xbc\xaf\x27\x1c"
_START_HEADER = struct.Struct("<12xQQ4x")
_COPY, _LZMA, _LZMA2, _BZIP2 = b"\x00", b"\x03\x01\x01", b"\x21", b"\x04\x02\x02"
_SKIP_BYTES = 1 << 20
_SMALLEST_DICTIONARY = 4096


@dataclass(frozen=True)
class Member:
    """A file that lies `offset` bytes into the solid block whose data is `packed` at `start`."""

    name: str
    size: int
    crc: int | None
    start: int
    packed: int
    offset: int
    method: bytes
    properties: bytes


def members(path: Path) -> list[Member]:
    """The archive's files. Their names lose any folders, and are never used as paths."""
    import py7zr

    _check_length(path)
    try:
        with py7zr.SevenZipFile(path) as archive:
            return list(_members_of(archive))
    except py7zr.PasswordRequired as error:
        raise _unsupported(path) from error
    except Exception as error:  # A damaged directory raises nearly anything.
        raise OSError("the archive's directory is damaged") from error


def read(path: Path, member: Member, size: int) -> Iterator[bytes]:
    with _solid_block(path, member) as block:
        for _ in _take(block, member.offset, _SKIP_BYTES):
            pass
        crc = 0
        for chunk in _take(block, member.size, size):
            crc = zlib.crc32(chunk, crc)
            yield chunk
    if member.crc not in (None, crc):
        raise OSError(f"the checksum of {member.name} is wrong")


def _check_length(path: Path) -> None:
    """The directory comes last, and the first bytes say where it ends."""
    with path.open("rb") as file:
        head = file.read(_START_HEADER.size).ljust(_START_HEADER.size, b"\0")
    if _START_HEADER.size + sum(_START_HEADER.unpack(head)) > path.stat().st_size:
        raise EOFError


def _members_of(archive: Any) -> Iterator[Member]:
    files = [file for file in archive.files if not file.emptystream]
    if not files:
        return
    streams = archive.header.main_streams
    start, packed = archive.afterheader + streams.packinfo.packpos, iter(streams.packinfo.packsizes)
    for block in streams.unpackinfo.folders:
        method = b"+".join(coder["method"] for coder in block.coders)
        properties, offset = block.coders[0].get("properties") or b"", 0
        length = sum(next(packed) for _ in block.packed_indices)
        for file in files:
            if file.folder is block:
                name, size = PureWindowsPath(file.filename).name, file.uncompressed
                yield Member(name, size, file.crc32, start, length, offset, method, properties)
                offset += size
        start += length


@contextmanager
def _solid_block(path: Path, member: Member) -> Iterator[BufferedIOBase]:
    if member.method == _BZIP2:
        with open_bzip2(path, member.start, member.packed) as block:
            yield block
    else:
        with path.open("rb") as file:
            file.seek(member.start)
            yield _unpacking(file, member, path)


def _unpacking(file: BufferedReader, member: Member, path: Path) -> BufferedIOBase:
    if member.method == _COPY:
        return file
    # py7zr, unlike 7-Zip, puts a filter for x86 code in front of LZMA2 by default.
    method, _, prefilter = member.method.partition(b"+")
    if method not in (_LZMA, _LZMA2) or prefilter not in (b"", b"\x03\x03\x01\x03", b"\x04"):
        raise _unsupported(path)
    filters = [{"id": lzma.FILTER_X86}] if prefilter else []
    return lzma.LZMAFile(file, format=lzma.FORMAT_RAW, filters=[*filters, _filter(method, member)])


def _filter(method: bytes, member: Member) -> dict[str, int]:
    identity = lzma.FILTER_LZMA1 if method == _LZMA else lzma.FILTER_LZMA2
    # Private, but `zipfile` and py7zr rely on it too.
    options: dict[str, int] = lzma._decode_filter_properties(identity, member.properties)  # type: ignore[attr-defined]
    needed = max(member.offset + member.size, _SMALLEST_DICTIONARY)
    return options | {"dict_size": min(options["dict_size"], needed)}


def _take(block: BufferedIOBase, count: int, size: int) -> Iterator[bytes]:
    """Exactly `count` bytes. `read1` never looks past them, where no end mark need be."""
    while count:
        chunk = block.read1(min(count, size))
        if not chunk:
            raise EOFError
        count -= len(chunk)
        yield chunk


def _unsupported(path: Path) -> SourceError:
    return SourceError(
        f"{path} is encrypted, or packed by a method other than LZMA, LZMA2 and BZip2. "
        "Unpack it with 7-Zip and index the result."
    )
