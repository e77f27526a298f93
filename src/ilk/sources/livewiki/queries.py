"""What ilk asks a wiki, and the parts of the answers that it reads."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, Literal
from urllib.parse import urljoin, urlsplit

from msgspec import Struct, field

from ilk.sources.livewiki.api import Api, Reply
from ilk.sources.mediawiki.modules import Edit
from ilk.sources.mediawiki.site import MODULES
from ilk.sources.times import epoch

# The most pages that a client without a bot's rights may name in one request.
BATCH_PAGES = 50
# Counts cost a request for every 500, and the most used modules are on millions of pages.
MAX_COUNT = 5000

Listing = Literal["transcludedin", "linkshere", "langlinks"]
_LISTING_PARAMETERS: dict[Listing, dict[str, str]] = {
    "transcludedin": {"tilimit": "max", "tiprop": "pageid"},
    "linkshere": {"lhlimit": "max", "lhprop": "pageid"},
    "langlinks": {"lllimit": "max"},
}
_EDIT = "ids|timestamp|flags|user"


class Slot(Struct):
    content: str | None = None


class Revision(Slot):
    """Before MediaWiki 1.32 the content is not in a slot."""

    revid: int = 0
    parentid: int = 0
    minor: bool = False
    user: str = ""
    timestamp: str = ""
    slots: dict[str, Slot] = {}

    @property
    def text(self) -> str | None:
        return self.slots.get("main", self).content

    @property
    def edit(self) -> Edit:
        time = epoch(self.timestamp) or 0.0
        return Edit(time, self.revid, self.minor, bool(self.parentid), self.user)


class Page(Struct):
    pageid: int = 0
    title: str = ""
    contentmodel: str = ""
    lastrevid: int = 0
    revisions: list[Revision] = []
    transcludedin: list[Any] = []
    linkshere: list[Any] = []
    langlinks: list[Any] = []


class General(Struct):
    wikiid: str
    lang: str = ""
    server: str = ""
    articlepath: str = ""


class SiteInfo(Struct):
    general: General
    namespaces: dict[str, Any]
    statistics: dict[str, Any] = {}


class _Pages(Struct):
    pages: list[Page] = []


class _PagesReply(Reply):
    query: _Pages = field(default_factory=_Pages)


class _SiteReply(Reply):
    query: SiteInfo | None = None


class _Member(Struct):
    url: str
    private: bool = False


class _Language(Struct):
    site: list[_Member] = []


class _MatrixReply(Reply):
    sitematrix: dict[str, int | _Language | list[_Member]] = field(default_factory=dict)


def site_info(api: Api) -> SiteInfo:
    reply = next(api.replies(_SiteReply, meta="siteinfo", siprop="general|namespaces|statistics"))
    if not reply.query:
        raise api.failure("does not say which wiki it is. Check the address.")
    return reply.query


def farm_addresses(api: Api) -> list[str]:
    """The API of each public wiki in the site matrix. They all keep it at the same path."""
    members: list[_Member] = []
    for reply in api.replies(_MatrixReply, action="sitematrix", smlimit="max"):
        for group in reply.sitematrix.values():
            if not isinstance(group, int):
                members += group if isinstance(group, list) else group.site
    if not members:
        raise api.failure("lists no wikis in a site matrix. Leave out --farm.")
    path = urlsplit(api.address).path
    return [urljoin(api.address, m.url.rstrip("/") + path) for m in members if not m.private]


def module_pages(api: Api) -> list[Page]:
    """Every page of the module namespace, with the number of its newest revision."""
    listing = {"generator": "allpages", "gapnamespace": MODULES, "gaplimit": "max"}
    return list(_pages(api, prop="info", **listing))


def newest_revisions(api: Api, ids: Sequence[int]) -> dict[int, Revision]:
    asked = {"rvprop": f"{_EDIT}|content", "rvslots": "main", "pageids": _joined(ids)}
    pages = _pages(api, prop="revisions", **asked)
    return {page.pageid: page.revisions[0] for page in pages if page.revisions}


def history(api: Api, id: int, since: float) -> list[Edit]:
    """Newest first, and one more than MAX_COUNT at most. The API takes one page at a time."""
    asked = {"rvprop": _EDIT, "rvlimit": "max"} | ({"rvend": f"{since:.0f}"} if since else {})
    pages = _pages(api, prop="revisions", pageids=id, **asked)
    return list(islice((r.edit for page in pages for r in page.revisions), MAX_COUNT + 1))


def counts(api: Api, ids: Sequence[int], listing: Listing) -> dict[int, int]:
    """The length of a list that each page has, which is over MAX_COUNT if it was given up."""
    known: dict[int, int] = {}
    while waiting := [id for id in ids if id not in known]:
        known |= _count_until_capped(api, waiting, listing)
    return known


def _count_until_capped(api: Api, ids: list[int], listing: Listing) -> dict[int, int]:
    """Lists come one page's after another's, so one that a reply does not add to is whole."""
    totals = Counter[int]()
    asked = {"prop": listing, "pageids": _joined(ids), **_LISTING_PARAMETERS[listing]}
    for reply in api.replies(_PagesReply, **asked):
        added = +Counter({page.pageid: len(getattr(page, listing)) for page in reply.query.pages})
        totals += added
        if reply.more and any(totals[id] > MAX_COUNT for id in ids):
            return {id: n for id, n in totals.items() if n > MAX_COUNT or id not in added}
    return {id: totals[id] for id in ids}


def _pages(api: Api, **parameters: Any) -> Iterator[Page]:
    for reply in api.replies(_PagesReply, **parameters):
        yield from reply.query.pages


def _joined(ids: Sequence[int]) -> str:
    return "|".join(map(str, ids))
