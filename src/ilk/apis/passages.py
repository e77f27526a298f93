"""Items cut into passages: a doc by its headings and entries, code by its definitions."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from textwrap import dedent

from ilk.apis.entries import Entry, Sort, spans
from ilk.apis.names import linked_name
from ilk.items import Content, Section
from ilk.text.html import post_text

# What lies beyond this is a log or a table, and would only cost time.
MOST_CHARACTERS = 30_000
LONGEST_SUMMARY = 240
_LONGEST_TITLE = 200

_CODE_BLOCK = re.compile(
    r"^(`{3,}+)[^\n`]*+\n((?s:.*?))(?:\n\1|\Z)|(?<=\n)[ ]*+\n((?:(?:[ ]{4}|\t).*+\n?)++)", re.M
)
_HTML_BLOCK = re.compile(r"<(?:p|pre|blockquote|ul|ol|h\d)>")
_ADDRESS = re.compile(r'https?://[^\s"<>]++')
# Askers write "I" and question marks, and answerers write "you".
_VOICE = re.compile(
    r"\b(?:([Ii]|[Mm]y|me|[Tt]hanks?|[Hh]elp|[Pp]lease)|([Yy]our?|Use|Try|should))\b|\w ?(\?)\s"
)
_ASKING = {1: 0.6, 2: -1.5, 3: 3.0}
_FIRST_SENTENCE = re.compile(r"(?s:.*?)(?:(?<!\b[ei]\.[ge])[.!?](?=\s|\Z)|\n\n|\Z)")
_PREAMBLE = re.compile(r"\s*+(?:(?:Source code:|Deprecated\b|(?:New|Added) in version).*+\s*+)*+")
_NUMBERING = re.compile(r"\A(?:#+ |(?:\d+\.)+ )")


@dataclass(frozen=True)
class Passage:
    """`text` has code in fences. A thread's answers begin at `answers`, and it has `links` links.

    `linked` are the names that its links lead to.
    """

    title: str
    text: str
    start: int = 0
    stop: int = 0
    anchor: str = ""
    linked: tuple[str, ...] = ()
    entry: Entry | None = None
    answers: int = 0
    links: int = 0

    @cached_property
    def blocks(self) -> list[tuple[int, int]]:
        """Where each block of code starts and stops."""
        found = _CODE_BLOCK.finditer(self.text) if "```" in self.text or "\n  " in self.text else ()
        return [block.span(2 if block[1] else 3) for block in found]

    @cached_property
    def code(self) -> list[str]:
        return [dedent(self.text[start:stop]).strip("\n") for start, stop in self.blocks]

    @cached_property
    def prose(self) -> str:
        bounds = [0, *(bound for block in self.blocks for bound in block), len(self.text)]
        pieces = (self.text[a:b] for a, b in zip(bounds[::2], bounds[1::2], strict=True))
        return "\n\n".join(pieces).replace("```", "")

    @property
    def is_deprecated(self) -> bool:
        preamble = next(_PREAMBLE.finditer(self.text))[0]
        return "@Deprecated" in self.title or "Deprecated" in preamble

    @cached_property
    def summary(self) -> str:
        """The first sentence."""
        rest = _PREAMBLE.sub("", self.prose[: 4 * LONGEST_SUMMARY], count=1)
        sentence = " ".join(next(_FIRST_SENTENCE.finditer(rest))[0].replace("`", "").split())
        return sentence[:LONGEST_SUMMARY]


def passages_of(content: Content, entries: Sequence[Entry]) -> list[Passage]:
    """The entries, in their order, and then the rest."""
    own = [entry_passage(content, entry) for entry in entries]
    if content.kind == "code":
        return own or ([other_passage(content, 0)] if content.apis else [])
    taken = {entry.start for entry in entries}
    if not content.sections:
        return [other_passage(content, 0)]
    rest = (
        _section_passage(content, s, stop) for s, stop in spans(content) if s.start not in taken
    )
    return [*own, *rest]


def entry_passage(content: Content, entry: Entry) -> Passage:
    text = content.text[entry.body : min(entry.stop, entry.body + MOST_CHARACTERS)].strip()
    if content.kind == "code":
        # A class's methods have entries of their own.
        source = entry.signature if entry.sort == Sort.TYPE else text
        text = f"````\n{source}\n````"
    text = f"{entry.doc}\n\n{text}".lstrip()
    section = _section_at(content, entry.start)
    linked = _linked(section.links, content) if section else ()
    title = section.title if section and entry.sort == Sort.MODULE else entry.signature
    return Passage(title, text, entry.start, entry.stop, entry.anchor, linked, entry)


def other_passage(content: Content, start: int) -> Passage:
    """The passage that begins at `start` and is no API's entry."""
    if content.posts:
        return _thread(content)
    if content.sections:
        section, stop = next(place for place in spans(content) if place[0].start == start)
        return _section_passage(content, section, stop)
    if content.kind == "code":
        return Passage(content.title, f"````\n{content.text[:MOST_CHARACTERS]}\n````")
    return _record(content)


def _section_at(content: Content, start: int) -> Section | None:
    place = bisect_left(content.sections, start, key=lambda section: section.start)
    return next((s for s in content.sections[place : place + 1] if s.start == start), None)


def _section_passage(content: Content, section: Section, stop: int) -> Passage:
    text = content.text[section.start : min(stop, section.start + MOST_CHARACTERS)]
    heading, _, rest = text.lstrip().partition("\n")
    if section.title.replace("`", "") in heading.replace("`", ""):
        text = rest.lstrip("=-~^")
    title, linked = _NUMBERING.sub("", section.title), _linked(section.links, content)
    return Passage(title, text.strip("\n"), section.start, stop, section.anchor, linked)


def _thread(content: Content) -> Passage:
    question, *answers = (post_text(post.html[:MOST_CHARACTERS]) for post in content.posts)
    question = question[: MOST_CHARACTERS // 3]
    question += "\n```" * (question.count("```") % 2)
    text = "\n\n".join([question, *answers])[:MOST_CHARACTERS]
    hrefs = [href for post in content.posts for href in _ADDRESS.findall(post.html)]
    linked = _linked(hrefs, content)
    return Passage(content.title, text, linked=linked, answers=len(question), links=len(hrefs))


def _record(content: Content) -> Passage:
    """A record may hold HTML, its title as the first line, and a question with its answer."""
    title, text = content.title, content.text[:MOST_CHARACTERS]
    hrefs = _ADDRESS.findall(text)
    if markup := _HTML_BLOCK.search(text, 0, 2 * _LONGEST_TITLE):
        text = f"{text[: markup.start()]}\n\n{post_text(text[markup.start() :])}".lstrip()
    first, _, rest = text.partition("\n")
    is_titled = content.kind == "question" or first.startswith("#")
    if not title and is_titled and len(first) <= _LONGEST_TITLE:
        title, text = _NUMBERING.sub("", first).strip(), rest
    answers = _end_of_question(text) if content.kind == "question" else 0
    return Passage(title, text, linked=_linked(hrefs, content), answers=answers, links=len(hrefs))


def _end_of_question(text: str) -> int:
    """Where nothing marks the answer, it is taken to begin where the voice changes."""
    signs = list(_VOICE.finditer(text))
    totals = [0, *accumulate(_ASKING[sign.lastindex or 1] for sign in signs)]
    last = totals.index(max(totals))
    asked = signs[last - 1].end() - 1 if last else 0
    return max(text.find("\n\n", asked), asked)


def _linked(hrefs: Iterable[str], content: Content) -> tuple[str, ...]:
    return tuple(filter(None, (linked_name(href, content.key) for href in hrefs)))
