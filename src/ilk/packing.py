"""Zstandard, which is in the standard library from Python 3.14."""

import sys
from typing import Any

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

__all__ = ["pack", "zstd"]

_OPTION = zstd.CompressionParameter


def pack(data: bytes | memoryview, level: int = 3, dictionary: Any = None) -> bytes:
    """One frame, with its size and a checksum."""
    options: dict[int, int] = {_OPTION.compression_level: level, _OPTION.checksum_flag: 1}
    compressor = zstd.ZstdCompressor(None, options, dictionary and dictionary.as_digested_dict)
    return compressor.compress(data, compressor.FLUSH_FRAME)
