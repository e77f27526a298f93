"""Byte strings stored in small compressed blocks, so that reading one unpacks little."""

import itertools
import threading
from collections.abc import Sequence

import numpy as np
import zstandard

from ilk.arrays import Array, Ragged, offsets_of
from ilk.store.arrayfile import ArrayFile

# A block unpacks in about 40 microseconds; halving it would cost a tenth more disk.
BLOCK_BYTES = 32 << 10
_LEVEL = 1
_decompressors = threading.local()


def block_columns(name: str, values: Sequence[bytes]) -> dict[str, Array | Ragged]:
    starts = offsets_of(map(len, values))
    # A block holds the values that start in one stretch of BLOCK_BYTES.
    firsts = np.flatnonzero(np.diff(starts[:-1] // BLOCK_BYTES, prepend=-1))
    bounds = [*firsts.tolist(), len(values)]
    compress = zstandard.ZstdCompressor(_LEVEL, write_checksum=True).compress
    blocks = [compress(b"".join(values[a:b])) for a, b in itertools.pairwise(bounds)]
    return {
        name: Ragged.of_bytes(blocks),
        f"{name}.firsts": firsts,
        f"{name}.starts": starts.astype(np.uint32),
    }


class Blocks:
    def __init__(self, file: ArrayFile, name: str) -> None:
        self._blocks = file.ragged(name)
        self._firsts, self._starts = file[f"{name}.firsts"], file[f"{name}.starts"]
        self._latest = (-1, b"")

    def __getitem__(self, number: int) -> bytes:
        start, stop = self._starts[number : number + 2].tolist()
        if start == stop:
            return b""
        block = int(self._firsts.searchsorted(number, "right")) - 1
        latest = self._latest
        if latest[0] != block:
            latest = self._latest = block, _decompress(self._blocks.row(block))
        base = int(self._starts[self._firsts[block]])
        return latest[1][start - base : stop - base]


def _decompress(block: Array) -> bytes:
    if not hasattr(_decompressors, "own"):
        _decompressors.own = zstandard.ZstdDecompressor()
    data: bytes = _decompressors.own.decompress(block)
    return data
