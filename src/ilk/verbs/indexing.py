"""Verbs that change the index or say what it holds."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from ilk.errors import IncompleteError, UsageError
from ilk.items import FullItem
from ilk.sources.base import SourceOptions
from ilk.store.checking import Checked, check
from ilk.store.filters import Names, as_names
from ilk.store.links import Place, follow
from ilk.store.lookup import find, full_item
from ilk.store.status import Status, Summary, status
from ilk.verbs.base import Base, StrPath

if TYPE_CHECKING:
    from ilk.store.snapshot import Snapshot

Paths = StrPath | Iterable[StrPath]


class Indexing(Base):
    def index(
        self,
        *sources: Paths,
        each: Paths = (),
        name: str = "",
        base_url: str = "",
        exclude: Names = None,
        contact: str = "",
        farm: bool = False,
        workers: int = 0,
        cluster: str = "",
    ) -> Summary:
        """Add or refresh sources; with none, refresh every source that the index knows.

        Every child folder of `each` is a source. If some sources fail, the rest are still
        indexed, and IncompleteError carries the summary.
        """
        from ilk.sources.addresses import without_credentials
        from ilk.store import writer
        from ilk.store.refreshing import Request
        from ilk.store.workers import Workers

        locations = [location for given in sources for location in _strings(given)]
        locations += [child for top in _strings(each) for child in writer.children(Path(top))]
        # An empty glob is kept: it clears the remembered ones.
        globs = ("",) if exclude in ("", [""], ("",)) else as_names(exclude)
        options = SourceOptions(name, without_credentials(base_url), globs, contact, farm)
        if ":" in name or not name.isprintable():
            raise UsageError(f"{name!r} cannot name an origin. Use plain text with no colon.")
        if name and each:
            raise UsageError("--each names origins after their folders. Leave out --name.")
        if not locations and options != SourceOptions():
            raise UsageError("those options apply to a source. Name the source too.")
        requests = [Request(location, options) for location in locations] or None
        with Workers(workers, cluster) as pool:
            summary = writer.refresh(self._writable_path(), requests, pool, _prepare)
        if summary.failed:
            raise IncompleteError(summary)
        return summary

    def remove(self, *origins: str) -> Summary:
        """Erase origins and all their text from the index. Their sources are not touched."""
        from ilk.store import writer
        from ilk.store.workers import Workers

        with Workers() as pool:
            return writer.remove(self._writable_path(), origins, pool, _prepare)

    def status(self) -> Status:
        """Count the items, by origin and by kind."""
        return status(self.snapshot())

    def show(self, id: str, *, predict: bool = True) -> FullItem:
        """Give an item with its whole text and, with `predict`, tags where it has none."""
        snapshot = self.snapshot()
        return full_item(snapshot, find(snapshot, id), predict=predict)

    def follow(self, link: str, id: str) -> Place | None:
        """The indexed item that a link in the item `id` leads to. Nothing is fetched."""
        return follow(self.snapshot(), link, id)

    def check(self) -> Checked:
        """Read every file of the index against its checksum."""
        return check(self.path)


def _strings(paths: Paths) -> list[str]:
    return [os.fspath(p) for p in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def _prepare(snapshot: "Snapshot") -> None:
    from ilk.search.preparing import prepare

    prepare(snapshot)
