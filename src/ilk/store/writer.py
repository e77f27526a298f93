"""The two ways to change an index: refresh sources, and remove origins."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from ilk.compiled import text_kernels_cached
from ilk.errors import IlkError, NotFoundError
from ilk.sources.addresses import storable
from ilk.store.checking import without_damaged
from ilk.store.committing import Changes, Prepare, commit
from ilk.store.filters import require_origin
from ilk.store.locking import writing
from ilk.store.manifest import Manifest, read_manifest
from ilk.store.refreshing import Refresh, Request, source_id
from ilk.store.segment_building import warm_up
from ilk.store.snapshot import Snapshot
from ilk.store.status import Failure, Summary, difference, origins
from ilk.store.workers import Workers


def refresh(
    folder: Path, requests: Sequence[Request] | None, workers: Workers, prepare: Prepare
) -> Summary:
    """Read the requested sources, or with None every source that the index knows."""
    with writing(folder, create=requests is not None):
        manifest = read_manifest(folder)
        if requests is None:
            requests = _known(manifest, manifest.sources)
        if not requests:
            raise NotFoundError(
                f"{folder} has no sources to refresh. Give one: `ilk index SOURCE`."
            )
        old = Snapshot(folder, without_damaged(folder, manifest, _named(manifest, requests)))
        damaged = (id for id, source in old.manifest.sources.items() if not source.stamp)
        if not text_kernels_cached():
            workers.before_start = warm_up
        run = Refresh(old, workers)
        new = commit(old, run.run([*requests, *_known(manifest, damaged)]), workers, prepare)
    summary, read = difference(old, new), set(run.origins.values())
    summary.origins = [origin for origin in origins(new) if origin.name in read]
    summary.left_out = run.report.left_out
    summary.failed = [Failure(*failure) for failure in run.errors.items()]
    return summary


def remove(folder: Path, names: Sequence[str], workers: Workers, prepare: Prepare) -> Summary:
    with writing(folder):
        old = Snapshot(folder, without_damaged(folder, read_manifest(folder), set()))
        for name in names:
            require_origin(old, name)
        sources = {id: s for id, s in old.manifest.sources.items() if s.origin not in names}
        numbers, ids = old.labels("source")
        dead = np.array([id not in sources for id in ids], np.bool_)[numbers]
        return difference(old, commit(old, Changes(sources, dead), workers, prepare))


def children(parent: Path) -> list[str]:
    """The folders in a folder, for `--each`. Hidden ones are not projects."""
    try:
        found = [str(p) for p in parent.iterdir() if not p.name.startswith(".") and p.is_dir()]
    except OSError as error:
        raise IlkError(f"cannot list {parent}: {error.strerror}. Give --each a folder.") from error
    if not found:
        raise IlkError(f"{parent} has no child folders. Index it without --each.")
    return sorted(found)


def _known(manifest: Manifest, ids: Iterable[str]) -> list[Request]:
    return [Request(manifest.sources[id].location, manifest.sources[id].options) for id in ids]


def _named(manifest: Manifest, requests: Sequence[Request]) -> set[str]:
    """The known sources that the requests name."""
    if not manifest.sources:
        return set()
    locations = (request.location for request in requests)
    # As sources name themselves: a link keeps its own name.
    ids = {source_id(at if "://" in at else storable(os.path.abspath(at))) for at in locations}  # noqa: PTH100
    return ids & manifest.sources.keys()
