"""The headings of docs whose text is the file's own: Markdown, reStructuredText, plain text."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from html import unescape
from itertools import pairwise
from typing import NamedTuple

from ilk.items import Section

MAX_TITLE_CHARACTERS = 500
# Less text than this (a badge, a breadcrumb, "Instance methods:") is no passage of its own.
PASSAGE_CHARACTERS = 200

_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(.{0,10000}?)\n\1 *\n", re.DOTALL)
_DECLARED_TITLE = re.compile(r"^title *[:=](.+)", re.MULTILINE)
# Code and comments are matched only to be stepped over.
_MARKDOWN_BLOCK = re.compile(
    r"""^[ ]{0,3}(?:
        (?:(?:[-*+]|\d+\.)[ ]+)?(?P<fence>```++(?![^\n`]*`)|~~~++)
            (?s:.*?)(?:\n[ \t]*+(?P=fence)[`~]*+[ \t]*+$|\Z)
      | <!--(?s:.*?)(?:-->|\Z)
      | (?P<hashes>\#{1,6})[ \t]++(?P<title>.+)
      | <h(?P<level>[1-6])\b[^>\n]*+>(?P<html>(?s:.){1,500}?)</h[1-6]>
      | (?P<underlined>(?![-*+>][ ]|\d+[.)][ ])[^\s<|].*+)\n[ ]{0,3}(?P<rule>=++|--++)[ \t]*+$
    )""",
    re.MULTILINE | re.VERBOSE,
)
_MARKDOWN_INLINE = re.compile(
    r"`++([^`]*)`+|\\([^\w\s])|!\[[^\]]*\]\([^)]*\)|\](?:\([^)]*\)|\[[^\]]*\])"
    r"|\[(?=.*\][(\[])|</?[a-zA-Z][^<>]*>|\*\*|(?<!\S)\*(?=\S)|(?<=\S)\*(?!\S)"
)
_OWN_ANCHOR = re.compile(r" \{ ?#([^\s{}]+) ?\}$")
_ADDRESS = r"""https?://(?:[^\s<>()"'`\]]|\([^\s<>()]{0,200}\))++"""
_MARKDOWN_LINK = re.compile(
    r"""\]\(<?((?:[^\s<>()]|\([^\s<>()]{0,200}\))++)|href="([^"\n]++)"|"""
    rf"({_ADDRESS})|\[([^\[\]\n]{{1,200}}+)\](?![(:])"
)
_LINK_DEFINITION = re.compile(r"^ {0,3}\[([^\]\n]{1,200})\]: *<?([^\s>]+)", re.MULTILINE)

_ADORNMENT = re.compile(r"""\n(([=\-~^"'`#*+:._])\2{2,}+)[ \t]*+$""", re.MULTILINE)
_RST_INLINE = re.compile(r"(?::[\w:]+:)?`++~?([^`<]*)(?:<[^`]*>)?`+_*|\*\*")
_RST_LINK = re.compile(rf"<([^\s<>]++)>`_|({_ADDRESS})")


class Doc(NamedTuple):
    title: str
    text: str
    sections: tuple[Section, ...]


def read_markdown(text: str) -> Doc:
    front = _FRONT_MATTER.match(text)
    declared = _DECLARED_TITLE.search(front[2]) if front else None
    defined = {label.lower(): href for label, href in _LINK_DEFINITION.findall(text)}

    def links(start: int, end: int) -> Iterator[str]:
        for inline, html, bare, label in _MARKDOWN_LINK.findall(text, start, end):
            yield inline or html or bare.rstrip(".,;:") or defined.get(label.lower(), "")

    headings = list(_markdown_headings(text, front.end() if front else 0))
    title = declared[1].strip().strip("\"'") if declared else ""
    return _linked(title, text, headings, links)


def read_rst(text: str) -> Doc:
    """Also for plain text, where an underlined line is a heading too."""

    def links(start: int, end: int) -> Iterator[str]:
        for named, bare in _RST_LINK.findall(text, start, end):
            yield named or bare.rstrip(".,;:")

    return _linked("", text, list(_underlined_headings(text)), links)


def tidy_title(title: str) -> str:
    return " ".join(title.split())[:MAX_TITLE_CHARACTERS]


def covering(title: str, headings: list[Section]) -> list[Section]:
    """The headings, changed so that the first starts where the text does."""
    if not headings or headings[0].start >= PASSAGE_CHARACTERS:
        return [Section(title, 0), *headings]
    headings[0].start = 0
    return headings


def _linked(
    title: str, text: str, headings: list[Section], links: Callable[[int, int], Iterable[str]]
) -> Doc:
    title = tidy_title(title) or (headings[0].title if headings else "")
    sections = covering(title, headings)
    for section, following in pairwise([*sections, Section("", len(text))]):
        section.links = tuple(dict.fromkeys(filter(None, links(section.start, following.start))))
    return Doc(title, text, tuple(sections))


def _markdown_headings(text: str, start: int) -> Iterator[Section]:
    used: Counter[str] = Counter()
    for block in _MARKDOWN_BLOCK.finditer(text, start):
        written = tidy_title(block["title"] or block["html"] or block["underlined"] or "")
        written, *own = _OWN_ANCHOR.split(re.sub(r" #+$", "", written))
        if title := tidy_title(unescape(_MARKDOWN_INLINE.sub(r"\1\2", written))):
            slug = re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")  # as GitHub makes it
            anchor = own[0] if own else f"{slug}-{used[slug]}" if used[slug] else slug
            used[slug] += 1
            yield Section(title, block.start(), anchor, _markdown_level(block))


def _markdown_level(block: re.Match[str]) -> int:
    if block["rule"]:
        return 1 if "=" in block["rule"] else 2
    return int(block["level"] or len(block["hashes"]))


def _underlined_headings(text: str) -> Iterator[Section]:
    """A style of adornment has the level at which it first appears."""
    levels: dict[tuple[str, bool], int] = {}
    for rule in _ADORNMENT.finditer(text):
        start = text.rfind("\n", 0, rule.start()) + 1
        above = text.rfind("\n", 0, max(start - 1, 0)) + 1
        line, before = text[start : rule.start()], text[above:start].strip()
        overlined = before == rule[1]
        stands_alone = not before or _ADORNMENT.match(f"\n{before}")
        if not stands_alone or not re.search(r"\w", line) or (line[0] == " " and not overlined):
            continue
        title = tidy_title(_RST_INLINE.sub(r"\1", tidy_title(line)))
        level = min(levels.setdefault((rule[2], overlined), len(levels) + 1), 6)
        anchor = re.sub(r"[\W_]+", "-", title.lower()).lstrip("-0123456789").rstrip("-")
        yield Section(title, above if overlined else start, anchor, level)
