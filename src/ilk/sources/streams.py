"""The bytes of a dump, whether it is plain, gzip, bzip2, xz or 7z. Nothing is unpacked to disk."""

import gzip
import lzma
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from io import BufferedIOBase
from pathlib import Path

from ilk.errors import SourceError
from ilk.sources import sevenzip
from ilk.sources.bzip import open_bzip2

CHUNK_BYTES = 1 << 20
# Page histories, the most repetitive real dumps, shrink a few hundred times in 7z, and a few
# dozen times in bzip2, which sees only 900 KB at once.
MAX_EXPANSION, MAX_BZIP2_EXPANSION = 2000, 200
FREE_EXPANSION_BYTES = 256 << 20
# For planning only: XML in gzip or bzip2, which do not record their size.
USUAL_EXPANSION = 5

_MAGIC = {b"\x1f\x8b": "gz", b"BZh": "bz2", b"\xfd7zXZ\0": "xz", sevenzip.MAGIC: "7z"}
_OPENERS: dict[str, Callable[[Path], AbstractContextManager[BufferedIOBase]]] = {
    "": lambda path: path.open("rb"),
    "gz": gzip.GzipFile,
    "bz2": open_bzip2,
    "xz": lzma.LZMAFile,
}
_FORMAT_SUFFIXES = {".xml", ".gz", ".bz2", ".xz", ".7z"}


@dataclass(frozen=True)
class Stream:
    """A file, or one member of a 7z archive. `packing` is empty for a plain file."""

    path: Path
    packing: str
    size: int
    member: sevenzip.Member | None = None

    @property
    def name(self) -> str:
        return self.member.name if self.member else self.path.name

    @property
    def size_is_exact(self) -> bool:
        return self.packing in ("", "7z")

    def __str__(self) -> str:
        return f"{self.name} in {self.path}" if self.member else str(self.path)

    def chunks(self, size: int = CHUNK_BYTES) -> Iterator[bytes]:
        with explained(self.path):
            limit = MAX_BZIP2_EXPANSION if self.packing == "bz2" else MAX_EXPANSION
            if self.member:
                _check_expansion(self.member.offset + self.size, self.path, limit)
            yield from within_expansion_limit(self._unpacked(size), self.path, limit)

    def _unpacked(self, size: int) -> Iterator[bytes]:
        if self.member:
            yield from sevenzip.read(self.path, self.member, size)
        else:
            with _OPENERS[self.packing](self.path) as file:
                yield from iter(partial(file.read, size), b"")


def streams_in(path: Path) -> list[Stream]:
    """What a file holds, told by its first bytes and never by its name."""
    with explained(path):
        with path.open("rb") as file:
            head = file.read(8)
        packing = next((name for magic, name in _MAGIC.items() if head.startswith(magic)), "")
        if packing == "7z":
            return [Stream(path, packing, member.size, member) for member in sevenzip.members(path)]
        return [Stream(path, packing, path.stat().st_size * (USUAL_EXPANSION if packing else 1))]


def read_range(path: Path, start: int, end: int) -> bytes:
    with explained(path), path.open("rb") as file:
        file.seek(start)
        return file.read(end - start)


def within_expansion_limit(
    chunks: Iterable[bytes], path: Path, limit: int = MAX_BZIP2_EXPANSION
) -> Iterator[bytes]:
    size = 0
    for chunk in chunks:
        size += len(chunk)
        _check_expansion(size, path, limit)
        yield chunk


def _check_expansion(size: int, path: Path, limit: int) -> None:
    if size > FREE_EXPANSION_BYTES and size > limit * path.stat().st_size:
        raise SourceError(
            f"{path} expands to over {limit:,} times its size, which no real dump does. "
            "If you trust it, unpack it and index the result."
        )


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn what files and decompressors raise into one line for the user."""
    try:
        yield
    except EOFError as error:
        raise cut_short(path, "inside its compressed data") from error
    except (OSError, lzma.LZMAError, zlib.error) as error:
        if isinstance(error, OSError) and error.errno:
            raise SourceError(
                f"{path} cannot be read ({error.strerror}). Check the path and its permissions."
            ) from error
        raise corrupt(path, f"in its compressed data ({error})") from error


def cut_short(place: object, where: str) -> SourceError:
    return SourceError(f"{place} ends {where}, so the download is incomplete. Download it again.")


def corrupt(place: object, where: str) -> SourceError:
    return SourceError(f"{place} is corrupt {where}. Download it again.")


def fingerprint(paths: Iterable[Path]) -> str:
    """Changes when one of the files is written, replaced, added or removed."""
    states = [(path.name, path.stat()) for path in sorted(set(paths))]
    return " ".join(f"{name}:{state.st_size}:{state.st_mtime_ns}" for name, state in states)


def bare_name(name: str) -> str:
    """A file's name less its format suffixes: `site.com.xml.gz` gives `site.com`."""
    stem, dot, suffix = name.rpartition(".")
    return bare_name(stem) if stem and (dot + suffix).lower() in _FORMAT_SUFFIXES else name
