"""What is known of each API before any question: how much it is used, and of what sort it is."""

import numpy as np

from ilk.apis.columns import Source
from ilk.apis.entries import Sort
from ilk.apis.joining import Table
from ilk.apis.names import owner_of
from ilk.apis.reading import Role
from ilk.arrays import Array
from ilk.store.arrayfile import Columns


def standing_columns(table: Table, paths: list[str]) -> Columns:
    """APIs of one type or module share their `owners`; `parents` is that API, or else -1."""
    numbers = {path: number for number, path in enumerate(paths)}
    parents = np.array([numbers.get(owner_of(path), -1) for path in paths], np.int32)
    owners = numbered([owner_of(path) or path for path in paths])
    sorts = np.array(table.catalogue.sorts)
    homes = np.where((sorts == Sort.TYPE) | (parents < 0), np.arange(len(paths)), parents)

    def tally(chosen: Array) -> Array:
        return np.bincount(table.apis[chosen], minlength=len(paths))

    is_thread, is_own = table.sources[table.passages] == Source.THREAD, table.roles == Role.OWN
    threads, mentions = (
        tally(is_thread & (table.roles != Role.PASSING)),
        tally(~is_thread & ~is_own),
    )
    shown, is_dated = tally(table.uses >= 0), tally(is_own & table.dated[table.passages]) > 0
    uses = [
        threads,
        _of_group(threads, owners),
        mentions,
        mentions[homes],
        _of_group(mentions, numbered([_package(path) for path in paths])),
        shown,
        shown[homes],
        np.array(table.catalogue.links),
    ]
    relative = [np.log1p(use) / np.log1p(max(use.max(), 1)) for use in uses]
    thread_count = np.count_nonzero(table.sources == Source.THREAD)
    others = [
        np.log1p(threads),
        np.sqrt(threads / (thread_count + 5)),
        np.sqrt(mentions / (len(table.sources) - thread_count + 5)),
        _of_group(mentions, numbered(table.catalogue.languages)) / max(mentions.sum(), 1),
        is_dated | is_dated[homes],
        *(sorts == sort for sort in (Sort.VALUE, Sort.MODULE, Sort.TYPE, Sort.UNKNOWN)),
    ]
    return {
        "owners": owners,
        "parents": parents,
        "standing": np.stack([*relative, *others], axis=1).astype(np.float32),
        # From 0 to 1, for choosing among namesakes and for keeping well-known APIs in the running.
        "renown": np.mean(relative[:4], axis=0).astype(np.float32),
    }


def numbered(labels: list[str]) -> Array:
    numbers = {label: number for number, label in enumerate(sorted(set(labels)))}
    return np.array([numbers[label] for label in labels], np.int32)


def _of_group(counts: Array, groups: Array) -> Array:
    totals: Array = np.bincount(groups, counts)[groups]
    return totals


def _package(path: str) -> str:
    """The name up to its first capitalised part, or else less its last part."""
    parts = path.split(".")[:-1]
    return ".".join(parts[: next((n for n, part in enumerate(parts) if part[:1].isupper()), None)])
