"""What has been fetched of a wiki, one file a module, so that no run fetches it again."""

import time
from collections.abc import Iterator
from compression import zstd
from pathlib import Path

import msgspec
from msgspec import Struct

from ilk import progress
from ilk.packing import pack
from ilk.sources.livewiki import queries
from ilk.sources.livewiki.api import Api
from ilk.sources.livewiki.queries import BATCH_PAGES, MAX_COUNT, Listing, Page, Revision
from ilk.sources.mediawiki.modules import Edit, history_figures

# A module's use changes without an edit to it, and nothing tells which module's has. So a small
# wiki is counted again after any edit, and every wiki after a week.
RECOUNT_SECONDS = 7 * 86_400
SMALL_WIKI_MODULES = 500
_LISTINGS: dict[str, Listing] = {
    "transclusions": "transcludedin",
    "links": "linkshere",
    "language_links": "langlinks",
}


class Module(Struct):
    """`edits` are newest first. `activity` stands for the wiki's state when `uses` were counted."""

    text: str | None
    edits: list[Edit]
    uses: dict[str, int] = {}
    counted: float = 0
    activity: str = ""

    def figures(self) -> dict[str, float]:
        figures = history_figures(self.edits[:MAX_COUNT])
        if len(self.edits) > MAX_COUNT:
            figures = {f"{name}_at_least": n for name, n in figures.items() if name != "first_edit"}
        for name, count in self.uses.items():
            figures[f"{name}_at_least" if count > MAX_COUNT else name] = min(count, MAX_COUNT)
        return figures | {"modified": self.edits[0].time}


class Mirror:
    def __init__(self, api: Api, folder: Path, activity: str) -> None:
        self._api, self._folder, self._activity = api, folder, activity

    def updated(self, pages: list[Page]) -> Iterator[tuple[Page, Module | None]]:
        """Each page with its module, or None if it was deleted since it was listed."""
        self._folder.mkdir(parents=True, exist_ok=True)
        for name in {path.name for path in self._folder.iterdir()} - {str(p.pageid) for p in pages}:
            (self._folder / name).unlink()
        with progress.task(f"Fetching {self._api.address}", len(pages)) as advance:
            for batch in _batches(self._outdated(pages, advance)):
                self._fetch(batch)
                self._count([page.pageid for page in batch])
                advance(len(batch))
        return ((page, self._load(page.pageid)) for page in pages)

    def _outdated(self, pages: list[Page], advance: progress.Advance) -> list[Page]:
        outdated = []
        for page in pages:
            module = self._load(page.pageid)
            if (
                not module
                or module.edits[0].id != page.lastrevid
                or time.time() - module.counted > RECOUNT_SECONDS
                or (module.activity != self._activity and len(pages) <= SMALL_WIKI_MODULES)
            ):
                outdated.append(page)
        advance(len(pages) - len(outdated))
        return outdated

    def _fetch(self, pages: list[Page]) -> None:
        known = {p.pageid: module.edits if (module := self._load(p.pageid)) else [] for p in pages}
        ids = [p.pageid for p in pages if [e.id for e in known[p.pageid][:1]] != [p.lastrevid]]
        for id, revision in (queries.newest_revisions(self._api, ids) if ids else {}).items():
            self._save(id, Module(revision.text, self._edits(id, revision, known.get(id, []))))

    def _edits(self, id: int, newest: Revision, known: list[Edit]) -> list[Edit]:
        """The history is asked for only if there is a gap between what is known and the newest."""
        follows = newest.parentid == (known[0].id if known else 0)
        between = [] if follows else queries.history(self._api, id, known[0].time if known else 0)
        earlier = {edit.id: edit for edit in (*known, *between) if edit.id != newest.revid}
        return [newest.edit, *sorted(earlier.values(), reverse=True)[:MAX_COUNT]]

    def _count(self, ids: list[int]) -> None:
        counts = {name: queries.counts(self._api, ids, kind) for name, kind in _LISTINGS.items()}
        for id in ids:
            if module := self._load(id):
                uses = {name: by_page[id] for name, by_page in counts.items()}
                self._save(id, Module(module.text, module.edits, uses, time.time(), self._activity))

    def _load(self, id: int) -> Module | None:
        """A file that an interruption left half-written is as good as none."""
        try:
            packed = (self._folder / str(id)).read_bytes()
            return msgspec.msgpack.decode(zstd.decompress(packed), type=Module)
        except FileNotFoundError, zstd.ZstdError, msgspec.DecodeError:
            return None

    def _save(self, id: int, module: Module) -> None:
        (self._folder / str(id)).write_bytes(pack(msgspec.msgpack.encode(module)))


def _batches(pages: list[Page]) -> list[list[Page]]:
    return [pages[start : start + BATCH_PAGES] for start in range(0, len(pages), BATCH_PAGES)]
