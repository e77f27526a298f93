"""Which families are asked for."""

import os
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Unpack, get_args

import numpy as np

from ilk.arrays import Array
from ilk.errors import NotFoundError, UsageError
from ilk.families.grouping import DEFAULT_THRESHOLD
from ilk.families.marks import is_data
from ilk.families.results import DataFilter, Unit
from ilk.store.filters import FilterArguments, Filters, Names, as_names, select
from ilk.store.snapshot import Snapshot


class Usage(NamedTuple):
    """A user's table as it is now, so that what was kept of it lapses when it is saved again."""

    path: Path
    stamp: tuple[int, int] | None = None

    @classmethod
    def at(cls, path: Path) -> Usage:
        with suppress(OSError):
            stat = path.stat()
            return cls(path, (stat.st_mtime_ns, stat.st_size))
        return cls(path)


@dataclass(frozen=True)
class Scope:
    filters: Filters
    threshold: float
    unit: Unit
    data: DataFilter = "include"
    projects: tuple[str, ...] = ()
    wiki_languages: tuple[str, ...] = ()
    holding: tuple[str, ...] = ()
    usage: Usage | None = None
    deep: bool = False
    # These say where the work is done, and change no result.
    workers: int = field(default=0, compare=False)
    cluster: str = field(default="", compare=False)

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
        workers: int = 0,
        cluster: str = "",
        **filters: Unpack[FilterArguments],
    ) -> Scope:
        _require_choice("unit", unit, get_args(Unit))
        _require_choice("data", data, get_args(DataFilter))
        chosen = Filters.of(**filters)
        return cls(
            replace(chosen, kinds=chosen.kinds or ("code",)),
            DEFAULT_THRESHOLD if threshold is None else threshold,
            unit,
            data,
            as_names(project),
            as_names(wiki_language),
            as_names(holding),
            Usage.at(Path(usage)) if usage else None,
            deep,
            workers,
            cluster,
        )

    @property
    def grouped(self) -> Scope:
        """What is grouped before the filters apply, so that none changes what belongs together.

        Functions must be parsed first, so there the filters on items do spare work.
        """
        filters = self.filters if self.unit == "function" else Filters(kinds=self.filters.kinds)
        wide = replace(self, projects=(), wiki_languages=(), holding=())
        return replace(wide, filters=filters, data="include")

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
