"""A dump's pages. They are found by searching the bytes, and only modules are ever parsed."""

import re
from collections.abc import Iterable, Iterator
from html import unescape
from typing import Any, NamedTuple

from lxml import etree

from ilk.errors import SourceError
from ilk.sources.mediawiki.site import ARTICLES, MODULES, TEMPLATES, Site, page_addresses
from ilk.sources.streams import corrupt, cut_short
from ilk.sources.xmlfile import XmlFile
from ilk.text.decoding import decode

PAGE, PAGE_END, REVISION, FOOTER = b"<page>", b"</page>", b"<revision>", b"</mediawiki>"
# Closes a stretch of a long history whose later revisions are in the next block.
_TO_BE_CONTINUED = b"<continued/>"

_USUAL_HEADER = re.compile(rb"\s*<title>([^<]*)</title>\s*<ns>(-?\d{1,9})</ns>\s*<id>(\d{1,18})<")
_FORBIDDEN = re.compile(
    r"[\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
    r"|&#x0*(?:[0-8bcef]|1[0-9a-f]|fff[ef]|d[89a-f][0-9a-f]{2});"
    r"|&#0*(?:[0-8]|1[124-9]|2\d|3[01]|6553[45]);",
    re.IGNORECASE,
)
_PREFIX_DECLARATION = re.compile(rb"""\sxmlns:[\w.-]+=(?:"[^"]*"|'[^']*')""")
_LANGUAGE = re.compile(rb"""xml:lang=["']([\w-]+)""")


class Page(NamedTuple):
    """`xml` is what lies between the page's tags."""

    title: str
    namespace: int
    id: int
    xml: bytes

    @property
    def is_continued(self) -> bool:
        return self.xml.endswith(_TO_BE_CONTINUED)


class PageReader:
    """Reads the pages of one file. It is made where it is used, as a parser does not pickle."""

    def __init__(self, file: XmlFile) -> None:
        self.file = file
        self.root_tag = file.head.partition(b">")[0]
        self.wrapper = b"<wrapper%b>" % b"".join(_PREFIX_DECLARATION.findall(self.root_tag))
        self.parser = etree.XMLParser(resolve_entities=False, remove_comments=True, huge_tree=True)

    def site(self, base_url: str) -> Site:
        """A file without `<siteinfo>` gives a site of which little is known."""
        info = self.parsed(text_of(self.file.unprefixed(self.file.head), b"siteinfo"), "<siteinfo>")
        language = _LANGUAGE.search(self.root_tag)
        names = {space.get("key", ""): space.text or "" for space in info.iter("namespace")}
        return Site(
            dbname=info.findtext("dbname", "").strip(),
            language=language[1].decode() if language else "",
            pages=page_addresses(info.findtext("base", ""), base_url),
            namespaces={number: names.get(str(number), "") for number in (TEMPLATES, MODULES)},
            is_case_sensitive=info.findtext("case") == "case-sensitive",
        )

    def pages(self, block: bytes, site: Site) -> Iterator[Page]:
        for piece in block.split(PAGE)[1:]:
            xml, end, after = piece.partition(PAGE_END)
            page = _page(xml, site)
            if not end or not page.title or PAGE_END in after or b"\0" in piece:
                raise corrupt(self.file, f"at page {page.title!r}")
            yield page

    def parsed(self, xml: bytes, what: str) -> Any:
        """An element with that XML inside it. With no DOCTYPE in sight, it can name no entity."""
        whole = b"%b%b</wrapper>" % (self.wrapper, xml)
        try:
            return etree.fromstring(whole, self.parser)
        except etree.XMLSyntaxError:
            tidied = _FORBIDDEN.sub("", decode(whole))
        try:
            return etree.fromstring(tidied, self.parser)
        except etree.XMLSyntaxError as error:
            cause = " ".join(error.msg.partition(", line")[0].split())
            raise corrupt(self.file, f"in {what} ({cause})") from error


def whole_pages(
    file: XmlFile, chunks: Iterable[bytes], size: int, is_last: bool
) -> Iterator[bytes]:
    """Blocks of closed pages. A history too long for one block is repeated as several pages."""
    header = ending = b""
    for piece in file.cut(chunks, REVISION, size):
        block = ending = header + piece
        start = block.rfind(PAGE)
        if start < 0 or block.find(PAGE_END, start) >= 0:
            header = b""
        elif (revisions := block.find(REVISION, start)) >= 0 and _ends_revision(block):
            block, header = block + _TO_BE_CONTINUED + PAGE_END, block[start:revisions]
        else:
            block, header = block[:start], block[start:]
        yield block
    if header and not is_last:
        raise corrupt(file, f"at page {title_in(header)!r}")
    if is_last and (header or FOOTER not in ending[max(ending.rfind(PAGE_END), 0) :]):
        raise _cut_short(file, ending, is_inside=bool(header))


def text_of(xml: bytes, name: bytes) -> bytes:
    """What the first element of that name holds, still escaped."""
    start = xml.find(b"<%b>" % name)
    end = xml.find(b"</%b>" % name, start) if start >= 0 else -1
    return xml[start + len(name) + 2 : end] if end >= 0 else b""


def title_in(xml: bytes) -> str:
    return plain(text_of(xml, b"title"))


def plain(escaped: bytes) -> str:
    return unescape(escaped.decode(errors="replace")).strip()


def _page(xml: bytes, site: Site) -> Page:
    if usual := _USUAL_HEADER.match(xml):
        return Page(plain(usual[1]), int(usual[2]), int(usual[3]), xml)
    header = xml.partition(REVISION)[0]
    title, namespace = title_in(header), _number(text_of(header, b"ns"))
    if namespace is None:
        prefix = title.partition(":")[0]
        namespace = next((n for n in (TEMPLATES, MODULES) if prefix in site.names_of(n)), ARTICLES)
    return Page(title, namespace, _number(text_of(header, b"id")) or 0, xml)


def _ends_revision(block: bytes) -> bool:
    return block[-256:].rstrip().endswith(b"</revision>")


def _number(digits: bytes) -> int | None:
    return int(digits) if re.fullmatch(rb"\s*-?\d{1,18}\s*", digits) else None


def _cut_short(file: XmlFile, ending: bytes, is_inside: bool) -> SourceError:
    title = title_in(ending[max(ending.rfind(PAGE), 0) :])
    if not title:
        return cut_short(file, "before </mediawiki>")
    return cut_short(file, f"{'inside' if is_inside else 'after'} page {title!r}")
