"""Work that is done once for each segment, on every core, and kept while the segment lasts."""

from collections.abc import Callable

from ilk import progress
from ilk.store.arrayfile import ArrayFile, Columns
from ilk.store.derived import derived_for_segment, previous
from ilk.store.segment import Segment
from ilk.store.snapshot import Snapshot
from ilk.store.workers import Workers

# Starting workers takes about as long as reading this much of the index's files.
_BYTES_WORTH_WORKERS = 4 << 20


def for_each_segment[J](
    snapshot: Snapshot,
    name: str,
    key: str,
    label: str,
    job_of: Callable[[Segment], J],
    work: Callable[[J], Columns],
) -> list[ArrayFile]:
    """The columns that `work` makes of each segment's job, made again only if `key` changes."""
    stale = [s for s in snapshot.segments if not _is_kept(snapshot, f"{name}@{s.entry.name}", key)]
    size = sum(segment.file.size for segment in stale)

    def kept(segment: Segment, columns: Columns | None = None) -> ArrayFile:
        def build() -> ArrayFile:
            return ArrayFile.of(columns or work(job_of(segment)), key)

        return derived_for_segment(snapshot, segment, name, build, key)

    with Workers(int(size < _BYTES_WORTH_WORKERS)) as pool, progress.task(label, size) as advance:
        for segment, columns in zip(stale, pool.map(work, map(job_of, stale)), strict=True):
            kept(segment, columns)
            advance(segment.file.size)
    return [kept(segment) for segment in snapshot.segments]


def _is_kept(snapshot: Snapshot, name: str, key: str) -> bool:
    file = previous(snapshot, name)
    return file is not None and file.meta == key
