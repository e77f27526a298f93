"""Threads and docs, arranged for reading."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt
from markupsafe import Markup

from ilk.escaping import web_address
from ilk.items import FullItem, Post, Section, in_reading_order
from ilk.sources.pages import ENTRY_LEVEL
from ilk.web.markup import Setting, safe_html

# For dumps that predate the licence column: the day on which Stack Exchange took up each version.
_LICENCES_FROM = {"2018-05-02": "4.0", "2011-04-08": "3.0", "0": "2.5"}
_SHARE_ALIKE = re.compile(r"CC BY-SA (\d\.\d)")

_MARKDOWN = MarkdownIt("gfm-like", {"linkify": False})
# A web page is stored as text in which only code is marked.
_STORED_PAGE = MarkdownIt("zero", {"breaks": True}).enable(["fence", "backticks", "newline"])
_COMMENT = MarkdownIt("zero").enable(["backticks", "emphasis", "link", "autolink", "escape"])
_READERS = {"md": _MARKDOWN, "markdown": _MARKDOWN, "html": _STORED_PAGE, "htm": _STORED_PAGE}


class ShownPost(NamedTuple):
    post: Post
    body: Markup
    comments: list[Markup]
    source: str
    profile: str
    licence: str
    licence_address: str


class Passage(NamedTuple):
    """`heading` is empty where the body has its own, or the page's title stands for it."""

    section: Section
    heading: str
    body: Markup
    lines: range

    @property
    def is_entry(self) -> bool:
        return self.section.level == ENTRY_LEVEL


def posts_of(thread: FullItem, setting: Setting) -> list[ShownPost]:
    question, *answers = in_reading_order(thread.posts)
    site = web_address(thread.url).rpartition("/questions/")[0]
    return [
        ShownPost(
            post,
            safe_html(post.html, setting),
            [safe_html(_COMMENT.renderInline(comment.text), setting) for comment in post.comments],
            site and web_address(f"{site}/{'questions' if post is question else 'a'}/{post.id}"),
            site and post.author_id and web_address(f"{site}/users/{post.author_id}"),
            *_licence(post),
        )
        for post in (question, *answers)
    ]


def _licence(post: Post) -> tuple[str, str]:
    version = next((v for day, v in _LICENCES_FROM.items() if post.created >= day), "")
    name = post.licence or f"CC BY-SA {version}".strip()
    known = _SHARE_ALIKE.fullmatch(name)
    return name, f"https://creativecommons.org/licenses/by-sa/{known[1]}/" if known else ""


def is_formatted(doc: FullItem) -> bool:
    return doc.kind == "doc" and _suffix(doc) in _READERS


def passages_of(doc: FullItem, setting: Setting) -> Iterator[Passage]:
    reader, line = _READERS[_suffix(doc)], 1
    # Markdown may define a link at its end and use it in any section.
    references: dict[str, object] = {}
    if reader is _MARKDOWN:
        reader.parse(doc.text, references)
    sections = [*(doc.sections or [Section("", 0)]), Section("", len(doc.text))]
    for section, following in pairwise(sections):
        text, heading = doc.text[section.start : following.start], ""
        lines = range(line, line := line + text.count("\n"))
        first, _, rest = text.partition("\n")
        if section.start == 0 and first.strip("# ").replace("`", "") == doc.title:
            text = rest
        elif reader is _STORED_PAGE and first.replace("`", "") == section.title:
            heading, text = section.title, rest
        yield Passage(section, heading, safe_html(reader.render(text, references), setting), lines)


def _suffix(doc: FullItem) -> str:
    return doc.key.rpartition(".")[2].lower()
