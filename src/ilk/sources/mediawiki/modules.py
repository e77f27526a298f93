"""A module's page over all its revisions, wherever in the dump they are."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from msgspec import Struct

from ilk.sources.mediawiki.site import NO_TEXT, SCRIBUNTO, not_a_module
from ilk.sources.times import epoch

# What MediaWiki and its extensions assume of a title, for a dump that names no content model.
_MODEL_BY_ENDING = {"/doc": "wikitext", ".css": "css", ".js": "javascript", ".json": "json"}
_WIKITEXT_REDIRECT = re.compile(r"\s*#\w+\s*:?\s*\[\[")


class Edit(NamedTuple):
    """Edits sort by age. A time that is unknown is 0."""

    time: float
    id: int
    is_minor: bool
    has_parent: bool
    editor: str


class Version(NamedTuple):
    edit: Edit
    model: str
    text: str


class ModulePage(Struct):
    """`newest` is the last revision whose text the dump holds."""

    title: str
    edits: set[Edit]
    newest: Version | None

    @classmethod
    def of(cls, title: str, page: Any) -> ModulePage:
        module = cls(title, set(), None)
        for revision in page.iterchildren("revision"):
            fields = {child.tag: child for child in revision}
            edit = _edit(fields)
            module.edits.add(edit)
            if (text := _text(fields.get("text"))) is not None:
                module._offer(Version(edit, _value(fields, "model") or _implied_model(title), text))
        return module

    def absorb(self, later: ModulePage) -> None:
        self.edits |= later.edits
        if later.newest:
            self._offer(later.newest)

    def fault(self) -> str:
        """Why the page is no item, if it is none."""
        if not self.newest:
            return NO_TEXT
        if _WIKITEXT_REDIRECT.match(self.newest.text):
            return "redirect in the module namespace"
        return (
            ""
            if self.newest.model.lower() == SCRIBUNTO.lower()
            else not_a_module(self.newest.model)
        )

    def figures(self, dump_has_history: bool) -> dict[str, float]:
        first, last = min(self.edits), max(self.edits)
        figures = {"modified": last.time} if last.time else {}
        if len(self.edits) > 1 or (dump_has_history and not first.has_parent):
            figures |= history_figures(self.edits)
        return figures

    def _offer(self, version: Version) -> None:
        if not self.newest or version.edit[:2] >= self.newest.edit[:2]:
            self.newest = version


def history_figures(edits: Iterable[Edit]) -> dict[str, float]:
    """Editors whose names are hidden are not counted."""
    edits = sorted(edits)
    figures = {
        "edits": len(edits),
        "major_edits": sum(not edit.is_minor for edit in edits),
        "editors": len({edit.editor for edit in edits} - {""}) or None,
        "first_edit": edits[0].time or None,
    }
    return {name: float(value) for name, value in figures.items() if value is not None}


def _edit(fields: dict[str, Any]) -> Edit:
    contributor, number = fields.get("contributor"), _value(fields, "id")
    names = () if contributor is None else contributor.iterchildren("username", "ip")
    return Edit(
        time=epoch(_value(fields, "timestamp")) or 0.0,
        id=int(number[:18]) if number.isdecimal() else 0,
        is_minor="minor" in fields,
        has_parent=_value(fields, "parentid") not in ("", "0"),
        editor=next((name.text or "" for name in names), ""),
    )


def _value(fields: dict[str, Any], name: str) -> str:
    return (fields[name].text or "").strip() if name in fields else ""


def _text(element: Any) -> str | None:
    """None for text that was deleted, or that a stub dump only gives the size of."""
    if element is None or element.get("deleted") is not None:
        return None
    text: str = element.text or ""
    if not text and element.get("bytes", "0") != "0":
        return None
    return text.replace("\r\n", "\n") if "\r" in text else text


def _implied_model(title: str) -> str:
    endings = _MODEL_BY_ENDING.items()
    return next((model for ending, model in endings if title.endswith(ending)), SCRIBUNTO)
