"""Compressing with Zstandard."""

from compression import zstd
from typing import Any

_OPTION = zstd.CompressionParameter


def pack(data: bytes | memoryview, level: int = 3, dictionary: Any = None) -> bytes:
    """One frame, with its size and a checksum."""
    options: dict[int, int] = {_OPTION.compression_level: level, _OPTION.checksum_flag: 1}
    compressor = zstd.ZstdCompressor(None, options, dictionary and dictionary.as_digested_dict)
    return compressor.compress(data, compressor.FLUSH_FRAME)
