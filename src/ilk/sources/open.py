"""From what the user named to sources, recognised by their content."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from ilk.errors import SourceError
from ilk.sources.addresses import printable
from ilk.sources.base import Source, SourceOptions
from ilk.sources.disk import scan, unreadable
from ilk.sources.dump_folders import dump_at, dumps_in
from ilk.sources.folder import Folder
from ilk.sources.listing import INDEX_MARKER


def open_sources(location: str, options: SourceOptions) -> list[Source]:
    """The sources at a path or an address: one, or several for a folder or a list of them."""
    if location.lower().startswith(("http://", "https://")):
        from ilk.sources.livewiki.naming import wikis_at

        return wikis_at(location, options)
    path = _absolute(location)
    try:
        with suppress(NotADirectoryError):
            return _open_folder(path, options)
        if stat.S_ISREG(Path(path).stat().st_mode):
            return _open_file(Path(path), options)
    except OSError as error:
        raise unreadable(location, error) from error
    raise SourceError(f"{printable(location)} is a pipe or a device. Save it to a file first.")


def _absolute(location: str) -> str:
    if not location or "\0" in location:
        raise SourceError(f"{location!r} is not a path. Name a file or a folder.")
    if location.startswith("file:///"):
        from urllib.parse import unquote

        location = unquote(location.removeprefix("file://"), errors="surrogateescape")
        location = location.lstrip("/") if os.name == "nt" else location
    # Unlike Path.resolve, this keeps the name of a link, and costs no system call.
    return os.path.abspath(location)  # noqa: PTH100


def _open_folder(path: str, options: SourceOptions) -> list[Source]:
    top = scan(path)
    if INDEX_MARKER in top:
        raise SourceError(f"{printable(path)} is an ilk index. To use it, pass it as --index.")
    return dumps_in(path, top, options) or [Folder(path, options, top)]


def _open_file(path: Path, options: SourceOptions) -> list[Source]:
    from ilk.sources.livewiki.naming import wikis_listed
    from ilk.sources.records import Records, holds_records
    from ilk.sources.single import SingleFile

    if dump := dump_at(path, options):
        return [dump]
    if wikis := wikis_listed(path, options):
        return wikis
    return [Records(path, options) if holds_records(path) else SingleFile(path, options)]
