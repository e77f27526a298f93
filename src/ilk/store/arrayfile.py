"""One immutable file of named arrays, memory-mapped, with a checksum.

Layout: magic, header length, a MessagePack header, the arrays (each aligned), and the XXH3 of
all that. Segments, caches and trained models all use it.
"""

import math
import mmap
from collections.abc import Collection, Iterator, Mapping
from compression import zstd
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from xxhash import xxh3_64, xxh3_64_digest

from ilk.arrays import Array, Ragged
from ilk.errors import DamagedError
from ilk.packing import pack
from ilk.store.files import write_atomically

_MAGIC = b"ilkarr\x00\x01"
_PREAMBLE = len(_MAGIC) + 8
_CHECKSUM = 8
_ALIGNMENT = 64
_OFFSETS = ".offsets"

Columns = Mapping[str, Array | Ragged]


class _Place(msgspec.Struct, array_like=True):
    dtype: str
    shape: tuple[int, ...]
    start: int
    size: int
    compressed: bool


class _Header(msgspec.Struct):
    places: dict[str, _Place]
    size: int
    meta: Any


class ArrayFile:
    """Read-only arrays by name, and `meta`, any MessagePack value."""

    def __init__(self, data: bytes | mmap.mmap, name: str) -> None:
        self._data, self.size = data, len(data)
        self._arrays: dict[str, Array] = {}
        self._raggeds: dict[str, Ragged] = {}
        length = int.from_bytes(data[len(_MAGIC) : _PREAMBLE], "little")
        self._start = _aligned(_PREAMBLE + length)
        try:
            header = msgspec.msgpack.decode(data[_PREAMBLE : _PREAMBLE + length], type=_Header)
        except (msgspec.DecodeError, UnicodeError, OverflowError) as error:
            raise DamagedError(name, "has an unreadable header") from error
        if len(data) != self._start + header.size + _CHECKSUM:
            raise DamagedError(name, "has been cut short or added to")
        self._places, self.meta = header.places, header.meta

    @classmethod
    def open(cls, path: Path) -> ArrayFile:
        with path.open("rb") as file:
            empty = not file.read(1)
            data = b"" if empty else mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        return cls(data, str(path))

    @classmethod
    def of(cls, columns: Columns, meta: Any = None) -> ArrayFile:
        """The same, held in memory until it is saved."""
        return cls(b"".join(_chunks(columns, meta, ())), "memory")

    def save(self, path: Path) -> None:
        write_atomically(path, [memoryview(self._data)])

    def __contains__(self, name: str) -> bool:
        return name in self._places

    def __getitem__(self, name: str) -> Array:
        if name not in self._arrays:
            place = self._places[name]
            start = self._start + place.start
            stored = memoryview(self._data)[start : start + place.size]
            data = zstd.decompress(stored) if place.compressed else stored
            values = np.frombuffer(data, place.dtype, math.prod(place.shape))
            self._arrays[name] = values.reshape(place.shape)
        return self._arrays[name]

    def ragged(self, name: str) -> Ragged:
        if name not in self._raggeds:
            self._raggeds[name] = Ragged(self[name], self[name + _OFFSETS])
        return self._raggeds[name]

    def is_intact(self) -> bool:
        return xxh3_64_digest(memoryview(self._data)[:-_CHECKSUM]) == self._data[-_CHECKSUM:]


def write_arrays(
    path: Path, columns: Columns, meta: Any = None, compress: Collection[str] = ()
) -> None:
    """Columns named in `compress` take less disk, and are unpacked whole when first used."""
    write_atomically(path, _chunks(columns, meta, compress))


def _chunks(columns: Columns, meta: Any, compress: Collection[str]) -> Iterator[bytes | memoryview]:
    places, body, size = {}, list[bytes | memoryview](), 0
    for name, array in _flattened(columns):
        data: bytes | memoryview = np.ascontiguousarray(array).reshape(-1).view(np.uint8).data
        compressed = name.removesuffix(_OFFSETS) in compress
        if compressed:
            data = pack(data, 1)
        places[name] = _Place(array.dtype.str, array.shape, size, len(data), compressed)
        body += [data, _padding(len(data))]
        size += _aligned(len(data))
    header = msgspec.msgpack.encode(_Header(places, size, meta))
    head = _MAGIC + len(header).to_bytes(8, "little") + header
    checksum = xxh3_64()
    for chunk in (head, _padding(len(head)), *body):
        checksum.update(chunk)
        yield chunk
    yield checksum.digest()


def _flattened(columns: Columns) -> Iterator[tuple[str, Array]]:
    for name, column in columns.items():
        if isinstance(column, Ragged):
            narrow = len(column.values) < 1 << 32
            yield name, column.values
            yield name + _OFFSETS, column.offsets.astype(np.uint32 if narrow else np.int64)
        else:
            yield name, column


def _aligned(size: int) -> int:
    return size + -size % _ALIGNMENT


def _padding(size: int) -> bytes:
    return bytes(_aligned(size) - size)
