"""Finding a dump's tables: in a folder, in one archive, or in one file for each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from ilk.errors import SourceError
from ilk.sources.streams import Stream, bare_name, streams_in
from ilk.sources.xmlfile import XmlFile, open_xml

_TABLE_NAME = re.compile(
    r"(?P<prefix>|.*[-_.])(?P<table>Posts|Comments|Users|PostLinks|PostHistory|Badges|Tags|Votes)",
    re.IGNORECASE,
)
# An unpacked table is preferred to the archive that it came from.
_SUFFIXES = (".xml", ".7z", ".xml.7z", ".xml.gz", ".xml.bz2", ".xml.xz")


@dataclass(frozen=True)
class Tables:
    posts: XmlFile
    comments: XmlFile | None
    users: XmlFile | None

    @property
    def streams(self) -> list[Stream]:
        return [table.stream for table in (self.posts, self.comments, self.users) if table]

    @property
    def text_size(self) -> int:
        return self.posts.stream.size + (self.comments.stream.size if self.comments else 0)


def find_posts(path: Path) -> XmlFile | None:
    """The table of posts that a path is, holds, or is another table beside."""
    if path.is_dir():
        return _open_table(_beside(path, "", "Posts"), "Posts")
    streams = streams_in(path)
    if len(streams) == 1:
        return _open_table(streams, "Posts") or _posts_beside(streams[0])
    return _open_table([stream for stream in streams if _is_named(stream, "Posts")], "Posts")


def find_table(posts: XmlFile, table: str) -> XmlFile | None:
    """Another table of the same dump."""
    path = posts.stream.path
    in_archive = streams_in(path) if posts.stream.member else []
    found = [stream for stream in in_archive if _is_named(stream, table)]
    if not found and (named := _TABLE_NAME.fullmatch(bare_name(path.name))):
        found = _beside(path.parent, named["prefix"], table)
    return _open_table(found, table)


def site_name(posts: XmlFile) -> str:
    """`site.7z` and `site-Posts.7z` give `site`. A bare `Posts.xml` gives nothing."""
    return re.sub(r"(?i)(^|-)Posts$", "", bare_name(posts.stream.path.name))


def _posts_beside(stream: Stream) -> XmlFile | None:
    """A shell's `*` names every table of a dump, and each then stands for the dump."""
    named = _TABLE_NAME.fullmatch(bare_name(stream.path.name))
    table = named and open_xml(stream, named["table"].lower())
    if not named or not table or b"<row" not in table.head:
        return None
    if posts := _open_table(_beside(stream.path.parent, named["prefix"], "Posts"), "Posts"):
        return posts
    raise SourceError(
        f"{stream.path} is a table of a Stack Exchange dump, but not its posts. "
        f"Put {named['prefix']}Posts{stream.path.suffix} beside it."
    )


def _beside(folder: Path, prefix: str, table: str) -> list[Stream]:
    return next(
        (streams_in(path) for path in _spellings(folder, prefix, table) if path.is_file()), []
    )


def _spellings(folder: Path, prefix: str, table: str) -> Iterator[Path]:
    for name, suffix in product((table, table.lower()), _SUFFIXES):
        yield folder / f"{prefix}{name}{suffix}"


def _is_named(stream: Stream, table: str) -> bool:
    return bare_name(stream.name).rpartition("-")[2].lower() == table.lower()


def _open_table(streams: list[Stream], table: str) -> XmlFile | None:
    """A file named exactly as a dump names it must be that table. Any other merely may be."""
    for stream in streams:
        found = open_xml(stream, table.lower())
        if stream.name == f"{table}.xml" and not found:
            raise SourceError(
                f"{stream} does not start with <{table.lower()}>, so it is empty, corrupt or no "
                "part of a Stack Exchange dump. Download it again, or rename it."
            )
        if found and (stream.name == f"{table}.xml" or b"<row" in found.head):
            return found
    return None
