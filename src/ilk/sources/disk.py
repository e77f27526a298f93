"""Reading files that someone else made: never through a link, never without a bound."""

import os
import stat
from operator import attrgetter
from pathlib import Path

from ilk.errors import SourceError
from ilk.sources.addresses import printable

Entries = dict[str, os.DirEntry[str]]

_NAME = attrgetter("name")
# A file may have turned into a link or a pipe since it was listed.
_FLAGS = os.O_RDONLY | sum(getattr(os, f, 0) for f in ("O_BINARY", "O_NOFOLLOW", "O_NONBLOCK"))
# Far above any real .gitignore or git configuration.
_SETTINGS_BYTES = 1 << 20


def scan(folder: str) -> Entries:
    """A folder's entries by name, in the same order on any system."""
    with os.scandir(folder) as entries:
        return {entry.name: entry for entry in sorted(entries, key=_NAME)}


def read_bytes(path: str, limit: int) -> bytes:
    """At most `limit` bytes from the start of a regular file. Anything else is empty."""
    descriptor = os.open(path, _FLAGS)
    try:
        status = os.fstat(descriptor)
        wanted = min(status.st_size, limit) if stat.S_ISREG(status.st_mode) else 0
        data = b""
        while len(data) < wanted and (more := os.read(descriptor, wanted - len(data))):
            data += more
        return data
    finally:
        os.close(descriptor)


def read_settings(path: str) -> str:
    """One of git's small files, decoded as file names are, or "" if it cannot be read."""
    try:
        return os.fsdecode(read_bytes(path, _SETTINGS_BYTES)).removeprefix("\ufeff")
    except OSError, ValueError:
        return ""


def file_stamp(status: os.stat_result) -> str:
    """The change time notices an edit that kept the size and put the modification time back."""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def unreadable(path: str | Path, error: OSError) -> SourceError:
    place = printable(str(path))
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return SourceError(f"{place} does not exist. Check the path.")
    cause = error.strerror or error
    return SourceError(f"{place} cannot be read ({cause}). Check its permissions and its disk.")
