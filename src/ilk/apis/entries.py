"""Where APIs are defined: entries of Sphinx sites and Javadoc, and headings that are signatures."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import pairwise

from msgspec import Struct

from ilk.apis.names import NAME, dotted, javadoc_member, last_part, suffixes
from ilk.items import Content, Section
from ilk.sources.pages import ENTRY_LEVEL


class Sort(IntEnum):
    UNKNOWN, MODULE, TYPE, CALLABLE, VALUE = range(5)


class Entry(Struct, array_like=True):
    """An API's own stretch of an item's text. Its description begins at `body`."""

    name: str
    sort: Sort
    language: str
    signature: str
    start: int
    body: int
    stop: int
    anchor: str = ""
    # A description from outside that stretch: a comment above a function, or an introduction.
    doc: str = ""


# What an inventory says of one page: each entry's name, role and anchor.
Listed = Sequence[tuple[str, str, str]]

_ROLES = {
    Sort.MODULE: "module namespace package",
    Sort.TYPE: "class exception struct union enum type interface trait",
    Sort.CALLABLE: "function method classmethod staticmethod decorator macro",
    Sort.VALUE: "data attribute property member var constant enumerator",
}
_SORTS = {role: sort for sort, roles in _ROLES.items() for role in roles.split()}
_DOMAINS = {"py": "python", "js": "javascript", "rb": "ruby", "c": "c", "cpp": "cpp", "php": "php"}
_JAVADOC_TITLE = re.compile(
    r"(?:Class|Interface|(?:Enum|Record)(?: Class)?|Annotation (?:Type|Interface)) ([\w.]+)(?:<.*)?"
)
_JAVADOC_HEAD = 4000
_SIGNATURE_HEADING = re.compile(rf"(?:(class|new) )?({NAME})\(.*\)(?: ?(?:->|→|:) .*)?")
# Sphinx gives no anchor to an entry marked :noindex:, as `list.append` is in Python's tutorial.
_UNANCHORED = re.compile(r"(?<=\n\n)([A-Za-z_]\w*+(?:\.\w++)++)\([^\n`]*\)(?=\n\n[A-Z])")


def is_api_role(role: str) -> bool:
    domain, _, kind = role.partition(":")
    return domain not in ("std", "rst") and kind in _SORTS


def spans(content: Content) -> Iterator[tuple[Section, int]]:
    """Each section, and where it stops."""
    for section, following in pairwise([*content.sections, Section("", len(content.text))]):
        yield section, following.start


def doc_entries(content: Content, listed: Listed) -> list[Entry]:
    """In the order of the text."""
    if owner := _javadoc_type(content):
        return list(_javadoc_entries(content, owner))
    entries = [*_listed_entries(content, listed)] if listed else [*_titled_entries(content)]
    if content.key.endswith(".html"):
        entries += _unanchored_entries(content)
    entries.sort(key=lambda entry: entry.start)
    for following, entry in pairwise(reversed(entries)):
        # Signatures stacked above one description share it.
        if entry.stop == following.start and not content.text[entry.body : entry.stop].strip():
            entry.body, entry.stop = following.body, following.stop
    return entries


def _entry(
    content: Content, section: Section, stop: int, name: str, sort: Sort, language: str = ""
) -> Entry:
    gap = content.text.find("\n\n", section.start, stop)
    signature = section.title if sort != Sort.MODULE else ""
    body = gap if gap >= 0 else stop
    return Entry(name, sort, language, signature, section.start, body, stop, section.anchor)


def _listed_entries(content: Content, listed: Listed) -> Iterator[Entry]:
    places = list(spans(content))
    by_anchor = {section.anchor: (section, stop) for section, stop in reversed(places)}
    before = {following.start: section for (section, _), (following, _) in pairwise(places)}
    for name, role, anchor in listed:
        domain, _, kind = role.partition(":")
        sort, language = _SORTS[kind], _DOMAINS.get(domain, "")
        if place := by_anchor.get(anchor) or (places and sort == Sort.MODULE and places[0]):
            entry = _entry(content, *place, name, sort, language)
            if sort == Sort.TYPE and entry.start in before:
                entry.doc = _introduction(content, before[entry.start], entry)
            yield entry


def _introduction(content: Content, section: Section, entry: Entry) -> str:
    """A class is often described under a heading of its own, and its entry lists arguments."""
    simple = last_part(entry.name)
    text = content.text[section.start : entry.start].partition("\n\n")[2].strip()
    names_it = simple in section.title.split() and f"`{simple}`" in text.partition(". ")[0]
    return text if names_it and section.level < ENTRY_LEVEL else ""


def _unanchored_entries(content: Content) -> Iterator[Entry]:
    text = content.text
    for section, stop in spans(content):
        signatures = _UNANCHORED.finditer(text, section.start + 1, stop)
        found = [m for m in signatures if text.count("```", section.start, m.start()) % 2 == 0]
        for match, end in zip(found, [*(m.start() for m in found[1:]), stop], strict=False):
            inner = Section(match[0], match.start(), section.anchor)
            yield _entry(content, inner, end, match[1], Sort.CALLABLE)


def _titled_entries(content: Content) -> Iterator[Entry]:
    """With no inventory, an entry is known by its anchor, or by a heading like `open(path)`."""
    for section, stop in spans(content):
        title, name = section.title, section.anchor
        if section.level == ENTRY_LEVEL and re.fullmatch(NAME, name) and last_part(name) in title:
            sort = Sort.CALLABLE if "(" in title else Sort.VALUE
            is_type = title.startswith(("class ", "exception "))
            yield _entry(content, section, stop, name, Sort.TYPE if is_type else sort)
        elif heading := _SIGNATURE_HEADING.fullmatch(title):
            sort = Sort.TYPE if heading[1] else Sort.CALLABLE
            yield _entry(content, section, stop, dotted(heading[2]), sort)


def _javadoc_type(content: Content) -> str:
    """The full name of the type that a Javadoc page describes, or ""."""
    *folders, file = content.key.split("/")
    title = _JAVADOC_TITLE.fullmatch(content.title)
    if not title or file != f"{title[1]}.html":
        return ""
    # The page names its package, which tells where in the path the package begins.
    head = set(content.text[:_JAVADOC_HEAD].partition(content.title)[0].split())
    package = next((name for name in suffixes(".".join(folders)) if name in head), "")
    return f"{package}.{title[1]}" if package else title[1]


def _javadoc_entries(content: Content, owner: str) -> Iterator[Entry]:
    simple = last_part(owner)
    declaration = re.compile(
        rf"^(?:[@a-z][^\n]*[ @])?(?:class|interface|enum|record) [\w.]*{re.escape(simple)}\b"
        r".*(?:\n(?:extends|implements).*)*(?:\n```)?",
        re.MULTILINE,
    )
    for section, stop in spans(content):
        if section.level == ENTRY_LEVEL:
            member = javadoc_member(section.anchor)
            name = owner if member in ("", simple) else f"{owner}.{member}"
            sort = Sort.CALLABLE if "(" in section.title else Sort.VALUE
            yield _entry(content, section, stop, name, sort, "java")
        elif declared := section.start == 0 and declaration.search(content.text, 0, stop):
            signature = " ".join(declared[0].rstrip("`").split())
            yield Entry(owner, Sort.TYPE, "java", signature, 0, declared.end(), stop)
