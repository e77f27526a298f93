"""An HTML page as a doc: its main content as text, cut into sections by headings and API entries.

Control characters are planted in the tree to mark its structure, so that the parser can write out
all of the text in one call, and Python never visits the many nodes that only style it.
"""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser, LexborNode

from ilk.items import Section
from ilk.sources.outlines import PASSAGE_CHARACTERS, Doc, covering, tidy_title
from ilk.text.html import fenced

# The level of an API entry, below that of any heading.
ENTRY_LEVEL = 7
# Browsers stop at 512. The parser's time grows with the square of the depth.
MAX_NESTING = 5000

_MARKS = "\x01\x02\x03\x04\x05"
_PARAGRAPH, _LINE, _CODE, _LINK, _SECTION = tuple(_MARKS)
_ESCAPED_MARK = re.compile(r"&#(?:[xX]0*+[1-5](?![0-9a-fA-F])|0*+[1-5](?![0-9]));?")
_BREAKS = re.compile(r"[\x01\x02][\x01\x02 ]*")
_NESTING_TAG = re.compile(
    r"<(/?)(?!(?:p|li|d[dt]|t[dhr]|w?br|hr|img|input|meta|link|option|col|area)\b)[a-z]", re.I
)

_NOT_CONTENT = """script, style, noscript, template, svg, iframe, button, select, nav, footer,
    [role=navigation], [role=banner], [role=search], [role=contentinfo], [hidden], body > header,
    body > aside, .headerlink, .hash-link, .viewcode-link, .toctree-wrapper, .sphinxsidebar,
    .linenos, .topNav, .subNav, .bottomNav, .legalCopy"""
# Tables that repeat the first sentence of each member, and lists of related types.
_JAVADOC_NOT_CONTENT = """section.summary, div.summary, section.details h2, section.detail > h3,
    .class-description > dl.notes:has(~ hr), div.details h3"""
_JAVADOC = ".type-signature, .package-signature, .module-signature, .contentContainer"
_PARAGRAPHS = "p, div, section, article, blockquote, table, ul, ol, dl, h1, h2, h3, h4, h5, h6"
_UNMARKED = "pre :not(span), dt[id] code, code code, :is(li, td, th) > p:only-child"
_OPENERS = "h1, h2, h3, h4, h5, h6, dt[id]:not(.label), section.detail"


def read_page(html: str) -> Doc:
    tree = LexborHTMLParser(_without_marks(html))
    head_title = tree.css_first("title")
    title = tidy_title(head_title.text()) if head_title else ""
    main = tree.css_first("main, [role=main]") or tree.body
    if main is None:
        return Doc(title, "", ())
    _prune(main)
    if first := main.css_first("h1"):
        title = tidy_title(first.text()) or title
    openers = _mark_sections(main)
    _mark_layout(main)
    return _assemble(title, main.text().split(_SECTION), openers)


def is_too_deep(html: str) -> bool:
    if html.count("<") < 4 * MAX_NESTING:
        return False
    steps = (-1 if closes else 1 for closes in _NESTING_TAG.findall(html))
    return max(accumulate(steps, lambda depth, step: max(depth + step, 0)), default=0) > MAX_NESTING


def _without_marks(html: str) -> str:
    for mark in _MARKS:
        html = html.replace(mark, " ")
    return _ESCAPED_MARK.sub(" ", html)


def _prune(main: LexborNode) -> None:
    unwanted = [_JAVADOC_NOT_CONTENT] if main.css_first(_JAVADOC) else []
    for selector in [*unwanted, _NOT_CONTENT]:
        for node in reversed(main.css(selector)):  # inner ones first, while they are in the tree
            node.decompose(recursive=False)


def _mark_sections(main: LexborNode) -> list[Section]:
    """Plant its number where a section starts, and where it resumes after a list of entries."""
    sections: list[Section] = []
    heading = None
    last_entries: dict[int, int] = {}  # the number of the last entry in each list
    inner = _identities(main, f"section.detail :is({_OPENERS}), pre :is({_OPENERS})")
    for node in main.css(_OPENERS):
        if node.mem_id in inner or not (section := _section(node)).title:
            continue
        _plant(node.insert_before, len(sections))
        if node.tag != "dt" or not (entries := node.parent):
            heading = len(sections)
        else:
            if entries.mem_id not in last_entries:
                _plant(entries.insert_after, last_entries.get(_outer_list(entries), heading))
            last_entries[entries.mem_id] = len(sections)
        sections.append(section)
    return sections


def _plant(insert: Callable[[str], None], number: int | None) -> None:
    if number is not None:
        insert(f"{_SECTION}{number}{_SECTION}")


def _outer_list(entries: LexborNode) -> int:
    description = entries.parent
    return description.parent.mem_id if description and description.parent else 0


def _identities(main: LexborNode, selector: str) -> set[int]:
    # Nodes themselves compare by their HTML, which is slow and takes equal ones for the same.
    return {node.mem_id for node in main.css(selector)}


def _section(node: LexborNode) -> Section:
    if node.tag == "dt":
        return Section(tidy_title(node.text()), 0, node.id or "", ENTRY_LEVEL)
    if node.tag == "section":
        signature = node.css_first(".member-signature, .memberSignature, pre")
        title = signature.text() if signature else node.id
        return Section(tidy_title(title or ""), 0, _own_anchor(node), ENTRY_LEVEL)
    if node.tag == "h4" and (member := _old_member(node)):
        return member
    return Section(tidy_title(node.text()), 0, _anchor(node), int((node.tag or "h1")[1]))


def _old_member(heading: LexborNode) -> Section | None:
    """Up to Java 11, a member is an anchor and then a list that holds its name and signature."""
    item, signature = heading.parent, next(_elements(heading, "next"), None)
    if item and item.tag == "li" and item.parent and signature and signature.tag == "pre":
        before = next(_elements(item.parent, "prev"), None)
        if before and before.tag == "a":
            return Section(tidy_title(signature.text()), 0, _own_anchor(before), ENTRY_LEVEL)
    return None


def _anchor(heading: LexborNode) -> str:
    if own := _own_anchor(heading):
        return own
    for before in _elements(heading, "prev"):
        if before.tag not in ("a", "span"):
            return ""
        if before.tag == "a":
            return _own_anchor(before)
    parent = heading.parent
    return (parent.id or "") if parent and parent.tag in ("section", "div") else ""


def _own_anchor(node: LexborNode) -> str:
    named = node if node.id else node.css_first("a[id], a[name]")
    return (named.id or named.attrs.get("name") or "") if named else ""


def _elements(node: LexborNode, direction: str) -> Iterator[LexborNode]:
    while node := getattr(node, direction):
        if node.is_element_node:
            yield node


def _mark_layout(main: LexborNode) -> None:
    unmarked = {main.mem_id, *_identities(main, _UNMARKED)}
    for selector, before, after in (
        ("pre", _CODE, _CODE),
        ("code, tt", "`", "`"),
        (_PARAGRAPHS, _PARAGRAPH, _PARAGRAPH),
        ("li, dt, dd, tr", _LINE, _LINE),
        ("td + td, th + td, th + th", " | ", ""),
    ):
        for node in main.css(selector):
            if node.mem_id not in unmarked:
                node.insert_before(before)
                if after:
                    node.insert_after(after)
    for node in main.css("br"):
        node.insert_before("\n" if node.mem_id in unmarked else _LINE)
    for node in main.css("a[href]"):
        node.insert_before(f"{_LINK}{node.attrs['href'] or ''}{_LINK}")


def _assemble(title: str, pieces: list[str], openers: list[Section]) -> Doc:
    """`pieces` are the text before any section, then each mark's number and the text after it."""
    lead, lead_links = _rendered(pieces[0])
    texts, sections, seen = [lead] if lead else [], [], set()
    length = len(lead) + 2 if lead else 0
    for number, piece in zip(pieces[1::2], pieces[2::2], strict=True):
        text, links = _rendered(piece)
        if number not in seen or len(text) >= PASSAGE_CHARACTERS:
            sections.append(replace(openers[int(number)], start=length))
        seen.add(number)
        if text:
            sections[-1].links = tuple(dict.fromkeys((*sections[-1].links, *links)))
            texts.append(text)
            length += len(text) + 2
    title = title or (sections[0].title if sections else "")
    sections = covering(title, sections)
    sections[0].links = tuple(dict.fromkeys((*lead_links, *sections[0].links)))
    for section in sections:  # the last ones may be empty
        section.start = min(section.start, max(length - 2, 0))
    return Doc(title, "\n\n".join(texts), tuple(sections))


def _rendered(marked: str) -> tuple[str, list[str]]:
    pieces = marked.split(_LINK)
    blocks = "".join(pieces[::2]).split(_CODE)
    blocks[::2] = map(_prose, blocks[::2])
    blocks[1::2] = map(_fenced, blocks[1::2])
    return "\n\n".join(filter(None, blocks)), [href for href in pieces[1::2] if href]


def _prose(marked: str) -> str:
    text = " ".join(marked.replace("\u200b", "").split())
    text = _BREAKS.sub(lambda breaks: "\n\n" if _PARAGRAPH in breaks[0] else "\n", text)
    return text.replace(" \n", "\n").strip()


def _fenced(code: str) -> str:
    code = code.replace("\xa0", " ").strip("\n").rstrip()
    return fenced(code) if code else ""
