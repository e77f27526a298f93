"""Which families are asked for."""

import os
from dataclasses import dataclass, replace
from typing import Unpack, get_args

import numpy as np

from ilk.arrays import Array
from ilk.errors import NotFoundError, UsageError
from ilk.families.grouping import DEFAULT_THRESHOLD
from ilk.families.marks import is_data
from ilk.families.results import DataFilter, Unit
from ilk.store.filters import FilterArguments, Filters, Names, as_names, select
from ilk.store.snapshot import Snapshot


@dataclass(frozen=True)
class Scope:
    filters: Filters
    threshold: float
    unit: Unit
    data: DataFilter = "include"
    projects: tuple[str, ...] = ()
    wiki_languages: tuple[str, ...] = ()
    holding: tuple[str, ...] = ()
    usage: str = ""
    deep: bool = False

    @classmethod
    def of(
        cls,
        *,
        threshold: float | None = None,
        unit: Unit = "file",
        data: DataFilter = "include",
        project: Names = None,
        wiki_language: Names = None,
        holding: Names = None,
        usage: str | os.PathLike[str] | None = None,
        deep: bool = False,
        **filters: Unpack[FilterArguments],
    ) -> "Scope":
        _require_choice("unit", unit, get_args(Unit))
        _require_choice("data", data, get_args(DataFilter))
        if threshold is not None and not 0 < threshold <= 1:
            raise UsageError(f"the threshold is {threshold}. Give a number above 0, up to 1.")
        chosen = Filters.of(**filters)
        return cls(
            replace(chosen, kinds=chosen.kinds or ("code",)),
            threshold or DEFAULT_THRESHOLD,
            unit,
            data,
            as_names(project),
            as_names(wiki_language),
            as_names(holding),
            os.fspath(usage or ""),
            deep,
        )

    @property
    def unfiltered(self) -> "Scope":
        kinds = Filters(kinds=self.filters.kinds)
        return Scope(kinds, self.threshold, self.unit, usage=self.usage, deep=self.deep)

    def rows(self, snapshot: Snapshot) -> Array:
        """A mask of the rows that may be members."""
        rows = select(snapshot, self.filters)
        if self.data != "include":
            rows = rows & (is_data(snapshot) == (self.data == "only"))
        for fact, wanted in (("project", self.projects), ("language", self.wiki_languages)):
            if wanted:
                rows = rows & _of_wikis(snapshot, fact, wanted)
        return rows

    def holds(self, snapshot: Snapshot) -> Array:
        """A mask of the rows of which a family must have one."""
        return select(snapshot, Filters(self.holding, self.filters.kinds))


def facts_of_origins(snapshot: Snapshot, fact: str) -> list[str]:
    """Each origin's `project` or `language`, in the order of the origins' names."""

    def collect() -> list[str]:
        return [snapshot.about(origin).get(fact, "").lower() for origin in snapshot.origins]

    return snapshot.memo(("origin facts", fact), collect)


def _of_wikis(snapshot: Snapshot, fact: str, wanted: tuple[str, ...]) -> Array:
    facts, names = facts_of_origins(snapshot, fact), [name.lower() for name in wanted]
    if not set(names) & set(facts):
        known = ", ".join(sorted(set(facts) - {""})) or "none, as no origin is a wiki"
        raise NotFoundError(f"no wiki in the index has the {fact} {wanted[0]!r}. It has: {known}.")
    rows: Array = np.isin(facts, names)[snapshot.labels("origin").numbers]
    return rows


def _require_choice(name: str, given: str, choices: tuple[str, ...]) -> None:
    if given not in choices:
        raise UsageError(f"{name} cannot be {given!r}. Choose from {', '.join(choices)}.")
