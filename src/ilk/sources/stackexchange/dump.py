"""A Stack Exchange dump as a source."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ilk.items import Content
from ilk.sources.addresses import without_credentials
from ilk.sources.base import Part, Planning, Report, Source, SourceOptions
from ilk.sources.stackexchange.rows import CommentRow, LinkRow, PostRow, UserRow, rows_of
from ilk.sources.stackexchange.spilling import names_of, spill_parts
from ilk.sources.stackexchange.tables import Tables, find_posts, find_table, site_name
from ilk.sources.stackexchange.threads import Addresses, threads, usable
from ilk.sources.streams import fingerprint

# Below this, a second core saves less than the spill costs.
SPILL_FROM_BYTES = 8 << 20
_HOST = re.compile(r"(?:[a-z0-9-]+\.)+(?:com|net)")


@dataclass(frozen=True)
class WholeDump:
    """A dump that is small enough to be joined in memory."""

    tables: Tables
    addresses: Addresses
    size: int

    def read(self, report: Report) -> Iterator[Content]:
        posts = usable(list(rows_of(self.tables.posts, PostRow, report)), report)
        comments = list(rows_of(self.tables.comments, CommentRow, report))
        names = dict(names_of(rows_of(self.tables.users, UserRow, report), report))
        return threads(posts, comments, names, self.addresses, report)


@dataclass(frozen=True)
class StackExchangeDump:
    tables: Tables
    location: str
    name: str
    site: str
    format: str = "stackexchange"

    @property
    def about(self) -> dict[str, str]:
        return {"url": self.site} if self.site else {}

    def stamp(self) -> str:
        return fingerprint(stream.path for stream in self.tables.streams)

    def parts(self, planning: Planning) -> Iterable[Part]:
        addresses = Addresses(self.site, str(self.tables.posts.stream.path))
        size = sum(stream.size for stream in self.tables.streams)
        if size < SPILL_FROM_BYTES and all(stream.size_is_exact for stream in self.tables.streams):
            return [WholeDump(self.tables, addresses, self.tables.text_size)]
        return spill_parts(self.tables, addresses, planning)


def recognise(path: Path, options: SourceOptions) -> Source | None:
    """The dump that a folder, an archive or one of its tables stands for, if it is one."""
    posts = find_posts(path.absolute())
    if not posts:
        return None
    tables = Tables(posts, find_table(posts, "Comments"), find_table(posts, "Users"))
    name, place = site_name(posts), posts.stream.path
    if not name:
        name, place = place.parent.name, place.parent
    site = without_credentials(options.base_url).rstrip("/") or _site_of(name, options.name)
    return StackExchangeDump(tables, str(place), name, site)


def post_links(path: Path) -> Iterator[tuple[int, int, int]]:
    """(post, related post, type) for each link of a dump. Type 1 is a mention, 3 a duplicate."""
    posts = find_posts(path)
    for row in rows_of(posts and find_table(posts, "PostLinks"), LinkRow, Report()):
        yield row.post_id, row.related_post_id, row.link_type_id


def _site_of(*names: str) -> str:
    """Dumps are named after their site's host."""
    return next((f"https://{name}" for name in names if _HOST.fullmatch(name)), "")
