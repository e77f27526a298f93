"""The eight figures of every item, from whatever its source can tell. NaN is unknown, not zero."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from ilk.arrays import Array
from ilk.families.history import HISTORY_FIGURES, read_history
from ilk.families.importers import count_importers
from ilk.families.results import MEMBER_WEIGHTS
from ilk.store.arrayfile import ArrayFile
from ilk.store.derived import derived
from ilk.store.lookup import labels_at
from ilk.store.snapshot import Snapshot

FIGURES = tuple(MEMBER_WEIGHTS)
# Wikis differ in size a thousandfold, so these count as a share of their origin's total.
SHARED_FIGURES = ("transclusions", "major_edits", "editors", "links")

_USE_FIGURES = ("transclusions", "links", "language_links")
_SECONDS_A_DAY = 86_400

_HISTORY = "a dump with history, a live wiki, a full git clone (with --deep if long) or --usage"
_USES = "a whole dump, a live wiki or --usage"
REMEDIES = dict.fromkeys(FIGURES, _HISTORY) | {
    "transclusions": f"{_USES}; --deep counts the imports in large folders",
    "links": _USES,
    "language_links": "a live wiki or --usage",
}


class Figures(NamedTuple):
    """Arrays by row: each figure's value, and whether that is only a lower bound."""

    values: dict[str, Array]
    at_least: dict[str, Array]

    def fill(self, name: str, values: Array, at_least: Array | bool = False) -> None:
        """Take the values for those rows where no better source has given one."""
        wanted = np.isnan(self.values[name]) & ~np.isnan(values)
        self.values[name] = np.where(wanted, values, self.values[name])
        self.at_least[name] = np.where(wanted, at_least, self.at_least[name])


def gather_figures(snapshot: Snapshot, usage: Path | None, *, deep: bool) -> Figures:
    """The user's table counts first, then what the source said, then what can be worked out."""
    names = {*FIGURES, *HISTORY_FIGURES}
    unknown, exact = np.full(snapshot.size, np.nan), np.zeros(snapshot.size, np.bool_)
    figures = Figures(dict.fromkeys(names, unknown), dict.fromkeys(names, exact))
    if usage is not None:
        _fill_from_table(figures, snapshot, usage)
    for name in (*_USE_FIGURES, *HISTORY_FIGURES):
        figures.fill(name, snapshot.figure(name))
        figures.fill(name, snapshot.figure(f"{name}_at_least"), at_least=True)
    _fill_from_dumps(figures, snapshot)
    _fill_from_checkouts(figures, snapshot, deep)
    _fill_rates(figures)
    figures.fill("length", snapshot.column("bytes").astype(np.float64))
    return figures


def _fill_from_table(figures: Figures, snapshot: Snapshot, usage: Path) -> None:
    from ilk.families.usage import read_usage

    for name, by_row in read_usage(snapshot, usage).items():
        values = np.full(snapshot.size, np.nan)
        values[list(by_row)] = list(by_row.values())
        figures.fill(name, values)


def _fill_from_dumps(figures: Figures, snapshot: Snapshot) -> None:
    wikis = sorted({s.origin for s in snapshot.manifest.sources.values() if s.format == "wiki"})
    if wikis:
        counted = derived(snapshot, "uses", lambda: _count_in_dumps(snapshot, wikis))
        for name in _USE_FIGURES:
            figures.fill(name, counted[name])


def _count_in_dumps(snapshot: Snapshot, wikis: list[str]) -> ArrayFile:
    from ilk.sources.mediawiki.usage import count_uses

    uses = {wiki: count_uses(snapshot.notes(wiki)) for wiki in wikis}
    columns = {name: np.full(snapshot.size, np.nan) for name in _USE_FIGURES}
    numbers, names = snapshot.labels("origin")
    rows = np.flatnonzero(np.array([bool(uses.get(name)) for name in names])[numbers])
    origins, keys = labels_at(snapshot, "origin", rows), snapshot.strings("key", rows)
    for row, origin, key in zip(rows.tolist(), origins, keys, strict=True):
        for name, value in uses[origin].get(key, {}).items():
            columns[name][row] = value
    return ArrayFile.of(columns)


def _fill_from_checkouts(figures: Figures, snapshot: Snapshot, deep: bool) -> None:
    figures.fill("transclusions", count_importers(snapshot, deep=deep))
    if history := read_history(snapshot, deep=deep):
        for name, values in history.figures.items():
            figures.fill(name, values, history.is_partial)


def _fill_rates(figures: Figures) -> None:
    values = figures.values
    days = (values["modified"] - values["first_edit"]) / _SECONDS_A_DAY
    figures.fill("edits_per_editor", values["edits"] / np.maximum(values["editors"], 1))
    figures.fill("edits_per_day", values["edits"] / np.maximum(days, 1))
