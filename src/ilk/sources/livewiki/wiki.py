"""A live wiki as a source."""

import time
from collections.abc import Iterable, Iterator
from functools import cached_property
from urllib.parse import urljoin

from xxhash import xxh3_64_hexdigest

from ilk.items import Content
from ilk.sources.addresses import natural_name
from ilk.sources.base import Part, Planning, Report, SourceOptions
from ilk.sources.batching import spilled
from ilk.sources.livewiki import queries
from ilk.sources.livewiki.api import Api
from ilk.sources.livewiki.mirror import Mirror
from ilk.sources.mediawiki.site import (
    MODULES,
    NO_TEXT,
    SCRIBUNTO,
    Site,
    not_a_module,
    page_addresses,
)

NO_SCRIBUNTO = "wiki without Scribunto"


class LiveWiki:
    """Nothing is asked until it is needed, so one wiki of a list fails alone and in its turn."""

    format = "wiki"

    def __init__(self, address: str, options: SourceOptions) -> None:
        self.location, self._base_url = address, options.base_url
        self._api = Api(address, options.contact)

    @property
    def name(self) -> str:
        return natural_name(self._site.dbname)

    @property
    def about(self) -> dict[str, str]:
        return self._site.about

    def stamp(self) -> str:
        """With the day in it, counts that have grown old are noticed on a quiet wiki too."""
        revisions = [(page.pageid, page.title, page.lastrevid) for page in self._pages]
        return xxh3_64_hexdigest(f"{revisions} {self._activity} {time.time() // 86_400}".encode())

    def parts(self, planning: Planning) -> Iterable[Part]:
        mirror = Mirror(self._api, planning.state, self._activity)
        return spilled(self._contents(mirror, planning.report), planning.scratch)

    def _contents(self, mirror: Mirror, report: Report) -> Iterator[Content]:
        if not self._has_scribunto:
            report.leave_out(NO_SCRIBUNTO, self.location)
        for page in self._pages:
            if page.contentmodel != SCRIBUNTO:
                report.leave_out(not_a_module(page.contentmodel), page.title)
        for page, module in mirror.updated([p for p in self._pages if p.contentmodel == SCRIBUNTO]):
            if module is None or module.text is None:
                report.leave_out(NO_TEXT, page.title)
            else:
                yield self._site.module(page.title, module.text, module.figures(), self.location)

    @cached_property
    def _info(self) -> queries.SiteInfo:
        return queries.site_info(self._api)

    @cached_property
    def _pages(self) -> list[queries.Page]:
        return queries.module_pages(self._api) if self._has_scribunto else []

    @property
    def _has_scribunto(self) -> bool:
        return str(MODULES) in self._info.namespaces

    @property
    def _activity(self) -> str:
        return " ".join(str(self._info.statistics.get(name)) for name in ("edits", "pages"))

    @cached_property
    def _site(self) -> Site:
        general = self._info.general
        pages = self._base_url or urljoin(self.location, general.server + general.articlepath)
        return Site(general.wikiid, general.lang, page_addresses("", pages))
