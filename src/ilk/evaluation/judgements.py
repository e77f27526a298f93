"""Judged queries, from a user's table or from the links between a dump's questions."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from xxhash import xxh3_64_intdigest

from ilk.arrays import Array
from ilk.errors import NotFoundError, SourceError
from ilk.sources.rows import Row
from ilk.sources.tables import read_table
from ilk.store.lookup import labels_at
from ilk.store.snapshot import Snapshot

# More would add time and no accuracy to a model of thirty weights.
MOST_LINKED = 2000
_COLUMNS = {
    "query": ("question", "q"),
    "relevant": ("id", "ids", "key", "item", "doc id", "docid"),
    "grade": ("relevance", "label", "rating"),
    "exclude": (),
}


@dataclass
class Judged:
    """Grades by row, 0 being not relevant. An item that the index lacks has a negative row."""

    query: str
    grades: dict[int, float] = field(default_factory=dict)
    excluded: set[int] = field(default_factory=set)


class _Finder:
    """Finds selected items by id, or by key alone."""

    def __init__(self, snapshot: Snapshot, selected: Array) -> None:
        self._snapshot, rows = snapshot, np.flatnonzero(selected)
        self._rows = rows[np.argsort(snapshot.column("key_hash")[rows])]
        self._hashes = snapshot.column("key_hash")[self._rows]

    def rows(self, name: str) -> list[int]:
        origin, _, key = name.partition(":")
        rows = self._with_key(key)
        origins = labels_at(self._snapshot, "origin", rows)
        return [rows[origins.index(origin)]] if origin in origins else self._with_key(name)

    def _with_key(self, key: str) -> list[int]:
        wanted = np.uint64(xxh3_64_intdigest(key.encode(errors="replace")))
        span = slice(self._hashes.searchsorted(wanted), self._hashes.searchsorted(wanted, "right"))
        rows: list[int] = self._rows[span].tolist()
        return rows


def judged_queries(snapshot: Snapshot, table: Path | None, selected: Array) -> list[Judged]:
    if table:
        return read_judgements(snapshot, table, selected)
    return linked_questions(snapshot, selected)


def read_judgements(snapshot: Snapshot, path: Path, selected: Array) -> list[Judged]:
    """The queries that have a relevant item. Rows with the same query and exclusions are joined."""
    finder, missing = _Finder(snapshot, selected), dict[str, int]()
    queries: dict[tuple[str, frozenset[int]], Judged] = {}
    for row in read_table(path, _COLUMNS, ["query", "relevant"]):
        if not (query := row.text("query")):
            raise row.error("the query is empty. Fill it in, or delete the row.")
        excluded = {found for _, found in _named(finder, row, "exclude") if found is not None}
        judged = queries.setdefault((query, frozenset(excluded)), Judged(query, {}, excluded))
        for name, found in _named(finder, row, "relevant"):
            number = missing.setdefault(name, -1 - len(missing)) if found is None else found
            judged.grades[number] = _grade(row)
    usable = [judged for judged in queries.values() if any(judged.grades.values())]
    if not any(row >= 0 and grade for judged in usable for row, grade in judged.grades.items()):
        raise SourceError(
            f"{path} calls no item of the index relevant. Give ids as `ilk search` shows them."
        )
    if missing:
        message = "%d judged items, such as %r, are not in the index, and count as not found."
        logging.getLogger("ilk").warning(message, len(missing), next(iter(missing)))
    if unusable := len(queries) - len(usable):
        logging.getLogger("ilk").warning("%d queries have no relevant item; left out.", unusable)
    return usable


def linked_questions(snapshot: Snapshot, selected: Array) -> list[Judged]:
    """A question's title is a query, and the questions that it links to are relevant."""
    finder, found = _Finder(snapshot, selected), []
    numbers, names = snapshot.labels("origin")
    origins = {names[number] for number in np.unique(numbers[selected]).tolist()}
    dumps = [s for o in sorted(origins) for s in snapshot.origins[o] if s.format == "stackexchange"]
    for dump in dumps:
        for post, targets in _links(Path(dump.location), -(-MOST_LINKED // len(dumps))).items():
            related = [row for target in targets for row in finder.rows(f"{dump.origin}:{target}")]
            for row in finder.rows(f"{dump.origin}:{post}") if related else ():
                (title,) = snapshot.strings("title", [row])
                found.append(Judged(title, dict.fromkeys(related, 1.0), {row}))
    if not found:
        raise NotFoundError(
            "the index has no linked questions: it needs a dump with its PostLinks table, still "
            "where it was indexed from. Or give a table of judgements."
        )
    return found


def _links(dump: Path, most: int) -> dict[int, list[int]]:
    from ilk.sources.stackexchange.dump import post_links

    links = np.fromiter(post_links(dump) if dump.exists() else (), np.dtype((np.int64, 3)))
    links = links[links[:, 0] != links[:, 1]]
    sample = np.random.default_rng(0).permutation(np.unique(links[:, 0]))[:most]
    targets = defaultdict(list)
    for post, target, _ in links[np.isin(links[:, 0], sample)].tolist():
        targets[post].append(target)
    return targets


def _named(finder: _Finder, row: Row, column: str) -> Iterator[tuple[str, int | None]]:
    """A cell holds one item or a list. A key may itself hold a comma."""
    whole = row.text(column)
    for name in [whole] if whole and finder.rows(whole) else row.items(column):
        # A column of numbers with a gap in it is often saved as decimals.
        if len(rows := finder.rows(name) or finder.rows(name.removesuffix(".0"))) > 1:
            raise row.error(f"several origins have {name!r}. Write ORIGIN:KEY, or give --origin.")
        yield name, rows[0] if rows else None


def _grade(row: Row) -> float:
    if row.text("grade").isalpha():
        return float(row.truth("grade") is not False)
    grade = row.number("grade")
    return 1.0 if grade is None else max(grade, 0.0)
