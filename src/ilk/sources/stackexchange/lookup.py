"""A map from Ids to values, on disk: Stack Overflow has tens of millions of users and answers."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Lookup[V: (int, str)]:
    path: Path

    def add(self, pairs: Iterable[tuple[int | None, V]]) -> None:
        with self._connected() as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS pairs (id INTEGER PRIMARY KEY, value)")
            database.executemany("REPLACE INTO pairs VALUES (?, ?)", pairs)

    def get(self, ids: Iterable[int | None]) -> dict[int | None, V]:
        if not self.path.exists():
            return {}
        with self._connected("?immutable=1") as database:
            query = "SELECT id, value FROM pairs WHERE id IN (SELECT value FROM json_each(?))"
            return dict(database.execute(query, [json.dumps(list(set(ids)))]))

    @contextmanager
    def _connected(self, options: str = "") -> Iterator[sqlite3.Connection]:
        try:
            address = self.path.absolute().as_uri() + options
            with closing(sqlite3.connect(address, uri=True)) as database:
                # Scratch data: after a crash it is written again.
                database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
                yield database
        except sqlite3.OperationalError as error:  # A full disk, most likely.
            raise OSError(f"{self.path}: {error}") from error
