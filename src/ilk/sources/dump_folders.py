"""Folders that are a dump, or that hold nothing but dumps and what is downloaded with them."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from ilk.errors import SourceError
from ilk.sources import screening
from ilk.sources.addresses import natural_name, printable, storable
from ilk.sources.base import Part, Planning, Source, SourceOptions
from ilk.sources.disk import Entries, scan
from ilk.text.languages import language_of_file

_POSTS = re.compile(r"posts\.(?:7z|xml(?:\.(?:7z|gz|bz2|xz))?)", re.IGNORECASE)
_DUMP_NAME = re.compile(r"\.xml(?:-p\d+p\d+)?(?:\.(?:gz|bz2|xz))?$|\.7z$", re.IGNORECASE)
_COMPANION = re.compile(
    r"^\.|^(?:readme|licen[cs]e|sites\.xml|dumpstatus|dumpruninfo)|sums?(?:\.\w+)?$|\.(?:md5|sha\d*)$"
    r"|multistream-index|_(?:files|meta|reviews)\.xml$|-rss\.xml$|-titles\.txt$",
    re.IGNORECASE,
)
# Mirrors keep dumps as wiki/date/file.
_LEVELS = 3
# A folder whose first XML files are all something else is not searched to its end.
_TRIES = 20


@dataclass(frozen=True)
class Broken:
    """A dump among others that cannot be opened. It fails in its turn, and the others go on."""

    location: str
    name: str
    message: str
    format: str = "file"
    about: dict[str, str] = field(default_factory=dict)

    def stamp(self) -> str:
        raise SourceError(self.message)

    def parts(self, planning: Planning) -> list[Part]:
        raise SourceError(self.message)


def dump_at(path: Path, options: SourceOptions) -> Source | None:
    from ilk.sources import mediawiki, stackexchange

    if path.is_dir():
        return stackexchange.recognise(path, options)
    return mediawiki.recognise(path, options) or stackexchange.recognise(path, options)


def dumps_in(folder: str, top: Entries, options: SourceOptions) -> list[Source]:
    """One source for each dump, or none if this is an ordinary folder."""
    if not (paths := _candidates(folder, top, _LEVELS)):
        return []
    if paths == [folder]:
        return [dump] if (dump := dump_at(Path(folder), options)) else []
    sources: dict[str, Source] = {}  # several tables stand for one dump
    strangers = 0
    for path in paths:
        if (source := _opened(path, options)) is None:
            strangers += 1
            source = _broken(path, f"{printable(path)} is not a dump. Move it out of the folder.")
        sources.setdefault(source.location, source)
        if strangers == len(sources) == _TRIES:
            break
    return list(sources.values()) if 2 * strangers <= len(sources) else []


def _opened(path: str, options: SourceOptions) -> Source | None:
    try:
        return dump_at(Path(path), options)
    except SourceError as error:
        return _broken(path, str(error))


def _broken(path: str, message: str) -> Broken:
    return Broken(storable(path), natural_name(Path(path).stem), message)


def _candidates(folder: str, entries: Entries, levels: int) -> list[str] | None:
    """What may be dumps, going by names alone, or None if anything else of worth is there."""
    if any(map(_POSTS.fullmatch, entries)):
        return [folder]
    is_mirror = any(name.endswith("-Posts.7z") for name in entries)  # whatever else it holds
    found = []
    for name, entry in entries.items():
        if _may_be_dump(entry):
            found.append(entry.path)
        elif entry.is_dir(follow_symlinks=False) and not name.startswith("."):
            if (inside := _candidates_below(entry.path, levels - 1)) is None and not is_mirror:
                return None
            found += inside or []
        elif not is_mirror and not _is_companion(name):
            return None
    return found


def _candidates_below(folder: str, levels: int) -> list[str] | None:
    try:
        return _candidates(folder, scan(folder), levels) if levels else None
    except OSError:
        return None


def _may_be_dump(entry: os.DirEntry[str]) -> bool:
    named = _DUMP_NAME.search(entry.name) and not _COMPANION.search(entry.name)
    return bool(named) and entry.is_file(follow_symlinks=False)


def _is_companion(name: str) -> bool:
    if language_of_file(name) not in screening.NOT_PROGRAMS:
        return False
    unread = (screening.BINARY, screening.DUMP)
    return bool(_COMPANION.search(name)) or screening.reason_by_name(name) in unread
