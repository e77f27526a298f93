"""What is computed from an index and worth keeping: concept spaces, pairs of copies, parses.

These files are caches. Any of them may be deleted, and `remove` deletes them all, so that no
removed text survives in one. What users train or embed lives in MODELS instead.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from ilk.errors import DamagedError
from ilk.store.arrayfile import ArrayFile
from ilk.store.files import delete
from ilk.store.manifest import DERIVED, MODELS, read_manifest
from ilk.store.segment import Segment
from ilk.store.snapshot import Snapshot

# Raise this when the meaning of any cache changes.
_VERSION = 1
_PER_SEGMENT = "@"


def derived(
    snapshot: Snapshot, name: str, build: Callable[[], ArrayFile], key: str | None = None
) -> ArrayFile:
    """The cached result of `build`, made anew when `key` changes: by default, at each commit.

    One file is kept for each name, which holds no dot. Where the index is read-only, the result
    lasts as long as the snapshot.
    """
    key = snapshot.fingerprint if key is None else key

    def load_or_build() -> ArrayFile:
        version = xxh3_64_hexdigest(f"{_VERSION} {key}".encode())
        path = snapshot.folder / DERIVED / f"{name}.{version}"
        with suppress(FileNotFoundError, DamagedError):
            return ArrayFile.open(path)
        built = build()
        _keep(snapshot, path, built)
        return built

    return snapshot.memo(("derived", name, key), load_or_build)


def derived_for_segment(
    snapshot: Snapshot, segment: Segment, name: str, build: Callable[[], ArrayFile], key: str = ""
) -> ArrayFile:
    """The same for one segment: it lasts through commits for as long as the segment does."""
    return derived(snapshot, f"{name}{_PER_SEGMENT}{segment.entry.name}", build, key)


def previous(snapshot: Snapshot, name: str) -> ArrayFile | None:
    """The file last kept under a name, whatever its key, for a `build` that reuses work."""
    for path in (snapshot.folder / DERIVED).glob(f"{name}.*"):
        with suppress(FileNotFoundError, DamagedError):
            return ArrayFile.open(path)
    return None


def model_path(snapshot: Snapshot, name: str) -> Path:
    """Where a trained model or a set of vectors is kept."""
    return snapshot.folder / MODELS / name


def delete_orphans(snapshot: Snapshot) -> None:
    segments = {entry.name for entry in snapshot.manifest.segments}
    owned = (snapshot.folder / DERIVED).glob(f"*{_PER_SEGMENT}*")
    delete(path for path in owned if path.stem.partition(_PER_SEGMENT)[2] not in segments)


def _keep(snapshot: Snapshot, path: Path, built: ArrayFile) -> None:
    if not snapshot.may_cache:
        return
    # A cache that cannot be written costs time and nothing else.
    with suppress(OSError):
        # A slow reader must not bring back what a later commit removed.
        if read_manifest(snapshot.folder).generation <= snapshot.manifest.generation:
            built.save(path)
            delete(other for other in path.parent.glob(f"{path.stem}.*") if other != path)
