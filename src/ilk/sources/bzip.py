"""bzip2 on several cores. Most dumps come in it, and one core unpacks it slower than ilk reads."""

import atexit
import bz2
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

# Below this, loading the library and starting its threads gains nothing.
PARALLEL_FROM_BYTES = 2 << 20
# More would outrun the one thread that cuts the text into blocks.
MAX_THREADS = 4


class _Window(io.RawIOBase):
    """A stretch of a file that looks like a whole file."""

    def __init__(self, file: io.BufferedReader, start: int, size: int) -> None:
        self._file, self._start, self._size, self._place = file, start, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._place = offset + (0, self._place, self._size)[whence]
        return self._place

    def readinto(self, buffer: Any) -> int:
        self._file.seek(self._start + self._place)
        count = self._file.readinto(memoryview(buffer)[: max(self._size - self._place, 0)])
        self._place += count
        return count


@contextmanager
def open_bzip2(path: Path, start: int = 0, size: int | None = None) -> Iterator[io.BufferedIOBase]:
    """The data packed in a stretch of a file. Damage raises what the standard library's would."""
    with path.open("rb") as file:
        size = path.stat().st_size if size is None else size
        packed = _Window(file, start, size)
        if size < PARALLEL_FROM_BYTES:
            yield bz2.BZ2File(packed)
            return
        import indexed_bzip2

        try:
            with indexed_bzip2.open(packed, min(os.cpu_count() or 1, MAX_THREADS)) as unpacked:
                # Its threads abort the process if a reader that was abandoned outlives Python.
                atexit.register(unpacked.close)
                try:
                    yield unpacked
                finally:
                    atexit.unregister(unpacked.close)
        except (RuntimeError, ValueError) as error:
            if "End of file" in str(error):
                raise EOFError from error
            raise OSError(" ".join(str(error).split())[:100]) from error
