"""Byte strings stored in small compressed blocks, so that reading one unpacks little."""

import itertools
from collections.abc import Sequence
from compression import zstd
from contextlib import suppress

import numpy as np

from ilk.arrays import Array, Ragged, offsets_of
from ilk.packing import pack
from ilk.store.arrayfile import ArrayFile

# Level and block size. Alone, halving a block costs a tenth more disk. With a dictionary it
# packs at half the speed, a seventh smaller, and unpacks twice as fast.
_ALONE, _WITH_DICTIONARY = (1, 32 << 10), (3, 8 << 10)
_DICTIONARY_BYTES = 110 << 10
# A larger sample takes longer and packs no better.
_SAMPLE_BYTES, _LEAST_FOR_DICTIONARY = 512 << 10, 3 << 20


def block_columns(
    name: str, values: Sequence[bytes], *, with_dictionary: bool = False
) -> dict[str, Array | Ragged]:
    """A dictionary pays for many short values, such as threads."""
    starts = offsets_of(map(len, values))
    dictionary = _trained(values, int(starts[-1])) if with_dictionary else b""
    level, block_bytes = _WITH_DICTIONARY if dictionary else _ALONE
    # A block holds the values that start in one stretch of block_bytes.
    firsts = np.flatnonzero(np.diff(starts[:-1] // block_bytes, prepend=-1))
    bounds = [*firsts.tolist(), len(values)]
    loaded = _loaded(dictionary)
    blocks = [pack(b"".join(values[a:b]), level, loaded) for a, b in itertools.pairwise(bounds)]
    return {
        name: Ragged.of_bytes(blocks),
        f"{name}.firsts": firsts.astype(np.uint16),
        f"{name}.starts": starts.astype(np.uint32),
        **({f"{name}.dictionary": np.frombuffer(dictionary, np.uint8)} if dictionary else {}),
    }


def _trained(values: Sequence[bytes], size: int) -> bytes:
    if size >= _LEAST_FOR_DICTIONARY:
        sample = [*filter(None, values)][:: size // _SAMPLE_BYTES]
        # Zstandard refuses a sample of only a few long values.
        with suppress(zstd.ZstdError):
            return zstd.train_dict(sample, _DICTIONARY_BYTES).dict_content
    return b""


def _loaded(dictionary: bytes) -> zstd.ZstdDict | None:
    return zstd.ZstdDict(dictionary) if dictionary else None


class Blocks:
    def __init__(self, file: ArrayFile, name: str) -> None:
        self._blocks = file.ragged(name)
        self._firsts, self._starts = file[f"{name}.firsts"], file[f"{name}.starts"]
        trained = f"{name}.dictionary"
        self._dictionary = _loaded(file[trained].tobytes() if trained in file else b"")
        self._latest = (-1, b"")

    def __getitem__(self, number: int) -> bytes:
        start, stop = self._starts[number : number + 2].tolist()
        if start == stop:
            return b""
        block = int(self._firsts.searchsorted(np.uint16(number), "right")) - 1
        latest = self._latest
        if latest[0] != block:
            packed = self._blocks.row(block).data
            latest = self._latest = block, zstd.decompress(packed, self._dictionary)
        base = int(self._starts[self._firsts[block]])
        return latest[1][start - base : stop - base]
