"""What git knows of the items in checkouts: their edits, and which origins are forks."""

import logging
import os
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ilk.arrays import Array
from ilk.errors import SourceError
from ilk.progress import task
from ilk.store.arrayfile import ArrayFile
from ilk.store.derived import derived
from ilk.store.snapshot import Snapshot

# Folder entries to read: about a second in all, but some hundred commits of each repository.
BUDGET, LEAST_BUDGET, DEEP_BUDGET = 500_000, 20_000, 1 << 40

HISTORY_FIGURES = ("edits", "major_edits", "editors", "first_edit", "modified")


class History(NamedTuple):
    """Arrays by row. `lineage` is equal in forks of one repository, else -1.

    Of forks, the one with the least `seniority` is taken for the original.
    """

    figures: dict[str, Array]
    is_partial: Array
    lineage: Array
    seniority: Array


class _Repository(NamedTuple):
    """Sorts originals first: a clone has a remote more, and a stale fork fewer commits."""

    remotes: int
    fewer_commits: int
    top: str
    first_commit: str


def read_history(snapshot: Snapshot, *, deep: bool) -> History | None:
    """None if no origin lies in a checkout. It is read once for each state of the index."""
    folders = snapshot.memo("checkout folders", lambda: _folders_by_checkout(snapshot))
    if not folders:
        return None
    budget = DEEP_BUDGET if deep else max(LEAST_BUDGET, BUDGET // len(folders))
    name = "history-deep" if deep else "history"
    kept = derived(snapshot, name, lambda: ArrayFile.of(_read(snapshot, folders, budget)))
    figures = {name: kept[name] for name in HISTORY_FIGURES}
    return History(figures, kept["is_partial"], kept["lineage"], kept["seniority"])


def _folders_by_checkout(snapshot: Snapshot) -> dict[str, dict[str, str]]:
    """For the top of each checkout, the path that each source in it has there."""

    @cache
    def top_above(folder: str) -> str:
        if os.access(f"{folder}/.git", os.F_OK):
            return folder
        parent = os.path.dirname(folder)  # noqa: PTH120
        return top_above(parent) if parent != folder else ""

    folders: dict[str, dict[str, str]] = defaultdict(dict)
    for id, source in snapshot.manifest.sources.items():
        if source.format == "folder":
            place = source.location
            # Indexing has looked in each folder itself, which matters with thousands of them.
            top = place if "git" in source.about else top_above(place.rpartition(os.sep)[0])
            if top:
                folders[top][id] = f"{place[len(top) :]}/".replace(os.sep, "/").lstrip("/")
    return folders


def _read(snapshot: Snapshot, folders: dict[str, dict[str, str]], budget: int) -> dict[str, Array]:
    columns = {name: np.full(snapshot.size, np.nan) for name in HISTORY_FIGURES}
    columns["is_partial"] = np.zeros(snapshot.size, np.bool_)
    repositories: list[tuple[_Repository, list[int]]] = []
    with task("reading git history", len(folders)) as advance:
        for top, paths in _paths_by_checkout(snapshot, folders).items():
            try:
                repositories.append((_read_checkout(top, paths, budget, columns), list(paths)))
            except SourceError as error:
                logging.getLogger("ilk").info("%s", error)
            advance(1)
    return columns | _lineages(snapshot.size, repositories)


def _paths_by_checkout(
    snapshot: Snapshot, folders: dict[str, dict[str, str]]
) -> dict[str, dict[int, str]]:
    homes = {id: (top, prefix) for top, inside in folders.items() for id, prefix in inside.items()}
    numbers, ids = snapshot.labels("source")
    rows = np.flatnonzero(snapshot.live & np.array([id in homes for id in ids], np.bool_)[numbers])
    paths: dict[str, dict[int, str]] = defaultdict(dict)
    keys = snapshot.strings("key", rows)
    for row, source, key in zip(rows.tolist(), numbers[rows].tolist(), keys, strict=True):
        top, prefix = homes[ids[source]]
        paths[top][row] = prefix + key
    return paths


def _read_checkout(
    top: str, paths: dict[int, str], budget: int, columns: dict[str, Array]
) -> _Repository:
    from ilk.sources.git import Checkout

    checkout = Checkout(Path(top))
    # A shallow clone, like a dump without history, says nothing of edits.
    files, complete = ({}, False) if checkout.is_shallow else checkout.file_histories(budget)
    for row, path in paths.items():
        if file := files.get(path):
            values = (file.edits, file.major_edits, len(file.editors), file.first_edit)
            for name, value in zip(HISTORY_FIGURES, (*values, file.modified), strict=True):
                columns[name][row] = value
            columns["is_partial"][row] = not complete
    revisions = checkout.revisions()
    return _Repository(checkout.remotes, -len(revisions), top, revisions[0].id)


def _lineages(size: int, repositories: list[tuple[_Repository, list[int]]]) -> dict[str, Array]:
    lineage, seniority = np.full((2, size), -1, np.int32)
    first_of: dict[str, int] = {}
    for place, (repository, rows) in enumerate(sorted(repositories)):
        lineage[rows] = first_of.setdefault(repository.first_commit, place)
        seniority[rows] = place
    return {"lineage": lineage, "seniority": seniority}
