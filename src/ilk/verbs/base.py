"""What every verb starts from: the index's folder and its latest state."""

import os
from contextlib import suppress
from pathlib import Path

from ilk.arrays import Array
from ilk.errors import UsageError
from ilk.store.manifest import MANIFEST
from ilk.store.snapshot import LabelSets, Snapshot

StrPath = str | os.PathLike[str]


class Base:
    def __init__(self, path: StrPath | None = None, *, read_only: bool = False) -> None:
        """Name an index: `path`, else $ILK_INDEX, else ./.ilk. Nothing is opened until needed.

        With `read_only`, nothing is ever written there, not even a cache.
        """
        self.path = Path(path or os.environ.get("ILK_INDEX") or ".ilk").expanduser().absolute()
        self.read_only = read_only
        self._opened: tuple[object, Snapshot] | None = None

    def snapshot(self) -> Snapshot:
        """The latest commit. It stays whole and unchanged for as long as it is held."""
        seen = None
        with suppress(OSError):
            stat = (self.path / MANIFEST).stat()
            seen = stat.st_ino, stat.st_mtime_ns, stat.st_size
        opened = self._opened
        if opened is None or opened[0] != seen:
            opened = self._opened = seen, Snapshot.open(self.path, may_cache=not self.read_only)
        opened[1].predict_tags = _predict_tags
        return opened[1]

    def _writable_path(self) -> Path:
        if self.read_only:
            raise UsageError(f"{self.path} was opened read-only. Open it without read_only.")
        return self.path


def _predict_tags(snapshot: Snapshot, rows: Array) -> LabelSets:
    from ilk.words.tagging import predicted_tags

    return predicted_tags(snapshot, rows)


def check_count(n: int, name: str = "n") -> None:
    if n < 0:
        raise UsageError(f"{name} is {n}. Give 0 or more.")
