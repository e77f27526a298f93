"""One pass over a stretch of a dump: its modules, and notes of what its other pages use."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import xxhash
from msgspec import Struct

from ilk.items import Content
from ilk.sources.base import Report
from ilk.sources.mediawiki import notes
from ilk.sources.mediawiki.mentions import MODULE, TEMPLATE, Mentions, languages_linked
from ilk.sources.mediawiki.modules import ModulePage
from ilk.sources.mediawiki.notes import Coverage, Definition, Definitions, Uses, extremes
from ilk.sources.mediawiki.pages import REVISION, Page, PageReader, text_of
from ilk.sources.mediawiki.site import ARTICLES, MODULES, SCRIBUNTO, TEMPLATES, Site
from ilk.sources.times import epoch
from ilk.sources.xmlfile import XmlFile

OTHER_PAGE = "page outside the module namespace"
_NAMED_AS_HISTORY = re.compile(r"history|pages_full")


class Modules(Struct):
    """Pages of the module namespace by title, and whether any page came with its history."""

    pages: dict[str, ModulePage] = {}
    has_history: bool = False

    def add(self, page: ModulePage) -> None:
        if self.pages.setdefault(page.title, page) is not page:
            self.pages[page.title].absorb(page)
        self.has_history |= len(self.pages[page.title].edits) > 1


@dataclass(frozen=True)
class Dump:
    """`skips_pages` is set where only some streams of the file are read."""

    file: XmlFile
    site: Site
    skips_pages: bool = False

    @property
    def id(self) -> notes.FileId:
        return self.file.stream.name, xxhash.xxh32_intdigest(
            str(self.file).encode(errors="replace")
        )

    def scan(self, blocks: Iterable[bytes], report: Report) -> Modules:
        scan = _Scan(self, report)
        for block in blocks:
            scan.read(block)
        scan.write_notes()
        return scan.modules

    def contents(self, modules: Modules, report: Report) -> Iterator[Content]:
        has_history = modules.has_history or bool(_NAMED_AS_HISTORY.search(self.file.stream.name))
        mentions, definitions = Mentions(self.site), []
        for title, page in modules.pages.items():
            if (fault := page.fault()) or not page.newest:
                report.leave_out(fault, title)
                continue
            if page.newest.edit != max(page.edits):
                report.leave_out("newest revision without text (an earlier one is used)", title)
            text, name = page.newest.text, mentions.name(MODULE, _without_namespace(title))
            definitions.append(
                Definition(name, page.newest.edit.time, mentions.loaded_by(text), title)
            )
            yield self.site.module(
                title, text, page.figures(has_history), str(self.file.stream.path)
            )
        notes.note(report, Definitions(definitions))


class _Scan:
    def __init__(self, dump: Dump, report: Report) -> None:
        self.dump, self.report = dump, report
        self.reader, self.mentions = PageReader(dump.file), Mentions(dump.site)
        self.modules = Modules()
        self.coverage = Coverage(dump.id)
        self.templates = Definitions([])
        self.sets: Counter[frozenset[str]] = Counter()
        self.links: Counter[str] = Counter()

    def read(self, block: bytes) -> None:
        """A page that is repeated for each revision counts once, by its newest."""
        newest: dict[str, tuple[Page, bytes]] = {}
        for page in self.reader.pages(block, self.dump.site):
            if _is_module(page):
                self.modules.add(
                    ModulePage.of(page.title, self.reader.parsed(page.xml, f"page {page.title!r}"))
                )
            if not page.is_continued:
                earlier = newest[page.title][1:] if page.title in newest else ()
                newest[page.title] = page, self._newest([*earlier, *_revisions(page)])
        self._cover([page for page, _ in newest.values()])
        for page, revision in newest.values():
            self._read_wikitext(page, revision)

    def write_notes(self) -> None:
        notes.note(self.report, self.templates)
        if not self.dump.skips_pages:
            notes.note_coverage(self.report, self.coverage)
            notes.note(self.report, Uses.of(self.coverage.file, self.sets, self.links))

    def _newest(self, revisions: list[bytes]) -> bytes:
        if len(revisions) < 2:
            return b"".join(revisions)
        self.modules.has_history = True
        return max(reversed(revisions), key=lambda revision: text_of(revision, b"timestamp"))

    def _cover(self, pages: list[Page]) -> None:
        ordinary = [page.id for page in pages if page.namespace not in (TEMPLATES, MODULES)]
        articles = sum(page.namespace == ARTICLES for page in pages)
        ids = extremes([page.id for page in pages]), extremes(ordinary)
        self.coverage.absorb(
            Coverage(self.coverage.file, len(pages), len(ordinary), articles, *ids)
        )
        others = [page.title for page in pages if page.title not in self.modules.pages]
        if others and not self.dump.skips_pages:
            self.report.leave_out(OTHER_PAGE, others[0], len(others))

    def _read_wikitext(self, page: Page, revision: bytes) -> None:
        if not self._is_wikitext(page, revision):
            return
        text = revision[revision.find(b"<text") :]
        if page.namespace == TEMPLATES:
            self._define_template(page, revision, text)
        elif page.namespace == MODULES and (languages := languages_linked(text)):
            documented = _without_namespace(page.title).rpartition("/")[0]
            self.templates.language_links[self.mentions.name(MODULE, documented)] = languages
        if not self.dump.skips_pages:
            transcluded, linked = self.mentions.on_page(text)
            if transcluded:
                self.sets[transcluded] += 1
            if linked:
                self.links.update(linked)

    def _is_wikitext(self, page: Page, revision: bytes) -> bool:
        if module := self.modules.pages.get(page.title):
            return bool(module.newest and module.newest.model == "wikitext")
        return text_of(revision, b"model") in (b"wikitext", b"proofread-page", b"")

    def _define_template(self, page: Page, revision: bytes, text: bytes) -> None:
        name = self.mentions.name(TEMPLATE, _without_namespace(page.title))
        uses = self.mentions.when_used(page.xml[: page.xml.find(REVISION)], text, name)
        modified = epoch(text_of(revision, b"timestamp").decode(errors="replace")) or 0.0
        self.templates.definitions.append(Definition(name, modified, uses))


def _is_module(page: Page) -> bool:
    """The content model can make a module of a page in any namespace."""
    return page.namespace == MODULES or text_of(page.xml, b"model") == SCRIBUNTO.encode()


def _revisions(page: Page) -> list[bytes]:
    return page.xml.split(REVISION)[1:]


def _without_namespace(title: str) -> str:
    return title.split(":", 1)[-1]
