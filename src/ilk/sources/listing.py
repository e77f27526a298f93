"""One walk over a folder: the files worth reading, and why the rest are not."""

import errno
import os
import sys
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct
from xxhash import xxh3_64_intdigest

from ilk.sources import checkouts, screening
from ilk.sources.addresses import printable
from ilk.sources.base import Report, SourceOptions
from ilk.sources.disk import Entries, file_stamp, read_bytes, scan, unreadable
from ilk.sources.ignoring import Scopes, is_ignored, rules_of
from ilk.sources.sites import INVENTORY, Site, site_at

# Java's packages reach about 20.
MAX_DEPTH = 100
INDEX_MARKER = "ilk-index.json"
_HISTORY_FOLDERS = frozenset({".git", ".hg", ".svn"})

DEEP = f"nested more than {MAX_DEPTH} folders deep"
EXCLUDED = "matched by --exclude"
GENERATED = "generated navigation of a docs site"
IGNORED = "ignored by .gitignore"
INDEX = "an ilk index"
LINK = "a link (never followed)"
SPECIAL = "a pipe, socket or device"
UNREADABLE = "unreadable (out of the index until it can be read)"
# Failures that belong to one file. Any other, such as a failing disk, stops the whole source.
LASTING_ERRORS = frozenset(
    {errno.EACCES, errno.EPERM, errno.ENOENT, errno.ENOTDIR, errno.ELOOP, errno.ENAMETOOLONG}
)


class File(Struct, array_like=True, gc=False):
    path: str  # from the root, with slashes, its names as the system spells them
    size: int
    stamp: int


class _Place(NamedTuple):
    """A folder still to be listed, with what it inherits."""

    prefix: str
    scopes: Scopes
    site: Site | None


def listed(path: str, status: os.stat_result, salt: str) -> File:
    facts = f"{path}\0{file_stamp(status)}\0{salt}".encode(errors="surrogatepass")
    return File(path, status.st_size, xxh3_64_intdigest(facts))


class Listing:
    """The files below `root`, which ends with a separator. `top` spares scanning it again."""

    def __init__(self, root: str, options: SourceOptions, top: Entries | None = None) -> None:
        self.files: list[File] = []
        self.inventories: list[File] = []
        self.report = Report()
        self._root = root
        self._salt = root + options.base_url
        self._excluded = rules_of("\n".join(options.exclude)) if options.exclude else None
        self._above, scopes = checkouts.inherited_scopes(root[:-1] or root)
        self._walk(_Place("", scopes, None), top)

    def _walk(self, place: _Place, known: Entries | None = None) -> None:
        try:
            by_name = known or scan(self._root + place.prefix)
        except OSError as error:
            return self._failed(place.prefix, error)
        if place.prefix and (reason := self._reason_against_folder(place.prefix, by_name)):
            return self.report.leave_out(reason, printable(place.prefix))
        for below in list(self._take(self._entered(place, by_name), by_name)):
            self._walk(below)
        return None

    def _reason_against_folder(self, prefix: str, names: Entries) -> str:
        if INDEX_MARKER in names:
            return INDEX
        if "Posts.xml" in names and _is_dump(names["Posts.xml"].path):
            return screening.DUMP  # as a whole, since its other tables hold personal data
        return DEEP if prefix.count("/") > MAX_DEPTH else ""

    def _entered(self, place: _Place, names: Entries) -> _Place:
        prefix, scopes, site = place
        folder, start = self._root + prefix, len(self._above) + len(prefix)
        if ".git" in names:
            scopes = checkouts.checkout_scopes(folder, start)
        if ".gitignore" in names:
            scopes = checkouts.scopes_with(folder + ".gitignore", start, scopes)
        return _Place(prefix, scopes, site_at(prefix, names) or site)

    def _take(self, place: _Place, entries: Entries) -> Iterator[_Place]:
        """Add the files of one folder, and give its subfolders."""
        for name, entry in entries.items():
            if name in _HISTORY_FOLDERS:
                continue
            path = place.prefix + name
            try:
                is_folder = entry.is_dir(follow_symlinks=False)
                if reason := self._reason_against(entry, path, is_folder, place):
                    self.report.leave_out(reason, printable(path) + "/" * is_folder)
                elif is_folder:
                    yield place._replace(prefix=f"{path}/")
                else:
                    self._add(listed(path, entry.stat(follow_symlinks=False), self._salt), name)
            except OSError as error:
                self._failed(path, error)

    def _reason_against(
        self, entry: os.DirEntry[str], path: str, is_folder: bool, place: _Place
    ) -> str:
        if self._excluded and self._excluded.verdict(path, is_folder):
            return EXCLUDED
        if place.scopes and is_ignored(place.scopes, self._above + path, is_folder):
            return IGNORED
        if place.site and place.site.generates(path):
            return GENERATED
        if is_folder:
            if sys.platform == "win32" and entry.stat(follow_symlinks=False).st_reparse_tag:
                return LINK  # a junction
            return screening.SECRET if entry.name in screening.SECRET_FOLDERS else ""
        if not entry.is_file(follow_symlinks=False):
            return LINK if entry.is_symlink() else SPECIAL
        return screening.reason_by_name(entry.name)

    def _add(self, file: File, name: str) -> None:
        if file.size > screening.MAX_FILE_BYTES:
            self.report.leave_out(screening.OVERSIZE, printable(file.path))
        else:
            (self.inventories if name == INVENTORY else self.files).append(file)

    def _failed(self, path: str, error: OSError) -> None:
        if not path or error.errno not in LASTING_ERRORS:
            raise unreadable(self._root + path, error) from error
        self.report.leave_out(UNREADABLE, printable(path))


def _is_dump(path: str) -> bool:
    from ilk.text.decoding import decode

    try:
        return screening.reason_by_text(decode(read_bytes(path, 1024)), "xml") == screening.DUMP
    except OSError:
        return False
