"""Families as documents for people, spreadsheets, wikis and CI. Users' text stays text in each."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from ilk.errors import UsageError

if TYPE_CHECKING:
    from ilk.families.results import Family, Overview

# Each format is a module of this package, imported when it is used.
FORMATS = {
    "json": (".json",),
    "csv": (".csv",),
    "markdown": (".md", ".markdown"),
    "wikitable": (".wiki", ".wikitext", ".mediawiki"),
    "sarif": (".sarif", ".sarif.json"),
    "html": (".html", ".htm"),
}
# The versions whose diffs a page shows: after the reference's, the five with the most copies.
HTML_DIFFS = range(2, 7)
# These show no telling words, which take a while to find.
FOR_PROGRAMS = ("json", "csv", "sarif")


def encoding_of(format: str) -> str:
    """Without the mark, Excel reads a CSV file in the system's old code page."""
    return "utf-8-sig" if format == "csv" else "utf-8"


def render(families: Sequence[Family], format: str, overview: Overview) -> str:
    """One of FORMATS. HTML shows the diffs that the families' versions come with."""
    return "".join(pieces(families, format, overview))


def pieces(families: Sequence[Family], format: str, overview: Overview) -> Iterable[str]:
    """The same bit by bit, as a whole report can take hundreds of megabytes."""
    if format not in FORMATS:
        raise UsageError(f"there is no format {format!r}. Choose from {', '.join(FORMATS)}.")
    text: Iterable[str] = import_module(f"{__name__}.{format}").pieces(families, overview)
    return text
