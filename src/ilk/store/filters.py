"""Narrowing a snapshot by origin, kind, language and tag."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import TypedDict

import numpy as np

from ilk.arrays import Array
from ilk.errors import NotFoundError, UsageError
from ilk.items import KINDS, Item
from ilk.store.lookup import find, predicted_tags_at, untagged
from ilk.store.snapshot import LabelSets, Snapshot
from ilk.text.languages import canonical_language

Names = str | Iterable[str] | None


class FilterArguments(TypedDict, total=False):
    """The keyword arguments with which verbs filter: one name, or several."""

    origin: Names
    kind: Names
    language: Names
    tag: Names


@dataclass(frozen=True)
class Filters:
    """An item passes with any of the origins, kinds and languages, and all of the tags."""

    origins: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, origin: Names = None, kind: Names = None, language: Names = None, tag: Names = None
    ) -> Filters:
        kinds = tuple(name.lower() for name in as_names(kind))
        for name in set(kinds) - set(KINDS):
            raise UsageError(f"there is no kind {name!r}. Choose from {', '.join(KINDS)}.")
        languages = tuple(map(canonical_language, as_names(language)))
        return cls(as_names(origin), kinds, languages, as_names(tag))


def as_names(given: Names) -> tuple[str, ...]:
    return tuple(filter(None, [given] if isinstance(given, str) else given or ()))


def select(snapshot: Snapshot, filters: Filters) -> Array:
    """A read-only mask of the live rows that pass. Repositories pass only when asked for."""
    for origin in filters.origins:
        require_origin(snapshot, origin)
    kinds = tuple(sorted(set(filters.kinds) or set(KINDS) - {"repo"}))
    mask = snapshot.memo(("kinds", kinds), lambda: snapshot.live & _any_of(snapshot, "kind", kinds))
    for name, wanted in (("origin", filters.origins), ("language", filters.languages)):
        if wanted:
            mask = mask & _any_of(snapshot, name, wanted)
    for tag in filters.tags:
        mask = mask & tagged(snapshot, tag)
    mask.flags.writeable = False
    return mask


def require_origin(snapshot: Snapshot, origin: str) -> None:
    if origin not in snapshot.origins:
        raise NotFoundError(f"the index has no origin {origin!r}. `ilk status` lists them.")


def tagged(snapshot: Snapshot, tag: str) -> Array:
    """A mask of the rows that have this tag, in any letter case, given or predicted."""
    mask = _holding(snapshot.label_sets("tags"), tag)
    rows = untagged(snapshot)
    if len(rows) and snapshot.predict_tags and (mask & snapshot.live).any():
        predicted = snapshot.memo("predicted tags", partial(snapshot.predict_tags, snapshot, rows))
        mask[rows] = _holding(predicted, tag)
    return mask


def mark_predicted[T: Item](snapshot: Snapshot, items: list[T], filters: Filters) -> list[T]:
    """Fill in `predicted_tags` where they are what let an item through the filters."""
    if filters.tags:
        guessed = [item for item in items if not item.tags]
        rows = [find(snapshot, item.id) for item in guessed]
        for item, tags in zip(guessed, predicted_tags_at(snapshot, rows), strict=True):
            item.predicted_tags = tags
    return items


def _holding(label_sets: LabelSets, tag: str) -> Array:
    sets, names = label_sets
    wanted = np.array([name.casefold() == tag.casefold() for name in names], np.bool_)
    mask = np.zeros(len(sets.offsets) - 1, np.bool_)
    mask[sets.offsets.searchsorted(np.flatnonzero(wanted[sets.values]), "right") - 1] = True
    return mask


def _any_of(snapshot: Snapshot, column: str, wanted: tuple[str, ...]) -> Array:
    numbers, names = snapshot.labels(column)
    mask: Array = np.array([name in wanted for name in names], np.bool_)[numbers]
    return mask
