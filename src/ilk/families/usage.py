"""Figures from a table that the user supplies, for what no source could give."""

import logging
import unicodedata
from collections import defaultdict
from pathlib import Path

import numpy as np

from ilk.errors import SourceError
from ilk.sources.rows import Row
from ilk.sources.tables import read_table
from ilk.store.lookup import labels_at
from ilk.store.snapshot import Snapshot

# By origin and name in lower case: each row, with the name as it is written.
Named = dict[tuple[str, str], list[tuple[int, str]]]

_NAMING = {
    "id": (),
    "origin": ("wiki", "dbname", "site", "repo", "repository"),
    "key": ("title", "page", "page_title", "module", "path", "file", "name"),
}
_COUNTS = {
    "transclusions": ("transcluded_in", "uses", "usage", "imports", "count"),
    "language_links": ("langlinks", "langs"),
    "links": ("pagelinks", "backlinks", "pls"),
    "edits": ("revisions", "commits"),
    "major_edits": (),
    "editors": ("authors",),
}
_RATES = {"edits_per_editor": (), "edits_per_day": ()}


def read_usage(snapshot: Snapshot, path: Path) -> dict[str, dict[int, float]]:
    """For each figure that the table has, its value by row. A blank cell stays unknown."""
    items, unmatched = _rows_by_name(snapshot), []
    figures: dict[str, dict[int, float]] = defaultdict(dict)
    required = ["id|key", "|".join(_COUNTS | _RATES)]
    for line in read_table(path, _NAMING | _COUNTS | _RATES, required):
        rows = _rows_named(items, line)
        if not rows:
            unmatched.append(line)
        for name, value in _values(line).items():
            if any(figures[name].setdefault(row, value) != value for row in rows):
                raise line.error(f"an earlier row gives this item other {name}. Keep one of them.")
    _report(path, unmatched, any(figures.values()))
    return figures


def _values(line: Row) -> dict[str, float]:
    values = {name: line.number(name, count=name in _COUNTS) for name in _COUNTS | _RATES}
    for name, value in values.items():
        if value is not None and value < 0:
            raise line.error(f"{name} is negative. Leave the cell empty if it is unknown.")
    return {name: value for name, value in values.items() if value is not None}


def _rows_by_name(snapshot: Snapshot) -> Named:
    """A page also goes without its namespace, as databases list it, and without its origin."""
    rows = np.flatnonzero(snapshot.live)
    origins, keys = labels_at(snapshot, "origin", rows), snapshot.strings("key", rows)
    named = defaultdict(list)
    for row, origin, key in zip(rows.tolist(), origins, map(_plain, keys), strict=True):
        for name in {key, key.partition(":")[2] or key}:
            for place in (_plain(origin).casefold(), ""):
                named[place, name.casefold()].append((row, name))
    return named


def _rows_named(items: Named, line: Row) -> list[int]:
    """Letter case counts only where it tells items apart."""
    origin, _, key_in_id = line.text("id").partition(":")
    key = _plain(line.text("key") or line.text("id"))
    names = [(origin, _plain(key_in_id)), (line.text("origin"), key)]
    names.append((line.text("origin"), key.removeprefix("Module:")))
    for place, name in names:
        if found := items.get((_plain(place).casefold(), name.casefold())):
            return [row for row, exact in found if exact == name] or [row for row, _ in found]
    return []


def _plain(name: str) -> str:
    return unicodedata.normalize("NFKC", name).replace("_", " ").replace("\\", "/")


def _report(path: Path, unmatched: list[Row], any_matched: bool) -> None:
    if not any_matched:
        raise SourceError(
            f"{path} gives no figure for any item of the index. "
            "Name items by `id`, or by `origin` and `key`, as `ilk families --json` shows them."
        )
    if unmatched:
        message = "%s names no item of the index (rows like it: %s)"
        logging.getLogger("ilk").warning(message, unmatched[0].place, f"{len(unmatched):,}")
