"""Bringing answers and comments to their questions, in memory that does not grow with the dump.

Question Ids are cut into short ranges, which are dealt out to the parts in turn. So the parts
are even whatever the order of the rows, and nothing need be known of the Ids beforehand.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from compression import zstd
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import msgspec

from ilk.items import Content
from ilk.packing import pack
from ilk.sources.base import PART_BYTES, Planning, Report
from ilk.sources.stackexchange.lookup import Lookup
from ilk.sources.stackexchange.rows import (
    BLOCK_BYTES,
    CommentRow,
    PostRow,
    Row,
    UserRow,
    read_table,
)
from ilk.sources.stackexchange.tables import Tables
from ilk.sources.stackexchange.threads import (
    ORPHAN_COMMENT,
    Addresses,
    question_of,
    threads,
    usable,
)

# About half of the XML is markup and attributes.
PART_XML_BYTES = 2 * PART_BYTES
# Long enough that neighbouring rows compress together; prime, so that round Ids spread too.
RANGE_IDS = 251
# With many parts, blocks grow so that each part's share is still worth compressing.
SHARE_BYTES = 16 << 10
BUFFER_BYTES = 32 << 20
# Twice as fast as level 1, for a file that is a third larger and read only once.
COMPRESSION_LEVEL = -1

Frames = dict[int, bytes]
Pairs = list[tuple[int | None, int]]


@dataclass(frozen=True)
class Spill:
    """The scratch files of one dump. Its `deal` methods run on workers."""

    folder: Path
    parts: int
    has_comments: bool

    @property
    def names(self) -> Lookup[str]:
        return Lookup(self.folder / "names.sqlite")

    @property
    def questions(self) -> Lookup[int]:
        return Lookup(self.folder / "questions.sqlite")

    def file(self, row_type: type[Row], part: int) -> Path:
        return self.folder / f"{row_type.__name__}-{part}"

    def deal_posts(self, rows: list[PostRow], report: Report) -> tuple[Frames, Pairs]:
        posts = usable(rows, report)
        questions = [question_of(post) for post in posts]
        placed = list(zip(posts, questions, strict=True))
        pairs = [(post.id, question) for post, question in placed] if self.has_comments else []
        return self._frames(placed), pairs

    def deal_comments(self, rows: list[CommentRow], report: Report) -> Frames:
        questions = self.questions.get(row.post_id for row in rows)
        for row in rows:
            if row.post_id not in questions:
                report.leave_out(ORPHAN_COMMENT, f"on post {row.post_id}")
        return self._frames(
            (row, questions[row.post_id]) for row in rows if row.post_id in questions
        )

    def write(self, row_type: type[Row], dealt: Iterable[Frames]) -> None:
        held: dict[int, bytearray] = defaultdict(bytearray)
        size = 0
        for frames in dealt:
            for part, frame in frames.items():
                held[part] += len(frame).to_bytes(4) + frame
                size += len(frame)
            if size > BUFFER_BYTES:
                self._flush(row_type, held)
                size = 0
        self._flush(row_type, held)

    def read[T: Row](self, row_type: type[T], part: int) -> Iterator[T]:
        decoder = msgspec.msgpack.Decoder(list[row_type])  # type: ignore[valid-type]
        with self.file(row_type, part).open("rb") as file:
            while length := int.from_bytes(file.read(4)):
                yield from decoder.decode(zstd.decompress(file.read(length)))

    def clear(self) -> None:
        """Start with empty files, so that a missing one is an error and never an empty part."""
        self.folder.mkdir(parents=True, exist_ok=True)
        for lookup in (self.names, self.questions):
            lookup.path.unlink(missing_ok=True)
        for part in range(self.parts):
            self.file(PostRow, part).write_bytes(b"")
            self.file(CommentRow, part).write_bytes(b"")

    def _frames(self, rows: Iterable[tuple[Row, int]]) -> Frames:
        shares = defaultdict(list)
        for row, question in rows:
            shares[question // RANGE_IDS % self.parts].append(row)
        encode = msgspec.msgpack.encode
        return {part: pack(encode(share), COMPRESSION_LEVEL) for part, share in shares.items()}

    def _flush(self, row_type: type[Row], held: dict[int, bytearray]) -> None:
        while held:
            part, frames = held.popitem()
            with self.file(row_type, part).open("ab") as file:
                file.write(frames)


@dataclass(frozen=True)
class SpilledPart:
    spill: Spill
    number: int
    addresses: Addresses
    size: int

    def read(self, report: Report) -> Iterator[Content]:
        posts = list(self.spill.read(PostRow, self.number))
        comments = list(self.spill.read(CommentRow, self.number))
        authors = chain((row.owner_user_id for row in posts), (row.user_id for row in comments))
        return threads(posts, comments, self.spill.names.get(authors), self.addresses, report)


def spill_parts(tables: Tables, addresses: Addresses, planning: Planning) -> list[SpilledPart]:
    """Read each table once, on every core, into an even number of parts."""
    parts = 2 * (tables.text_size // (2 * PART_XML_BYTES) + 1)
    spill = Spill(planning.scratch, parts, has_comments=tables.comments is not None)
    how = planning.report, planning.map, max(BLOCK_BYTES, parts * SHARE_BYTES)
    spill.clear()
    spill.write(
        PostRow, _noting_questions(read_table(tables.posts, PostRow, spill.deal_posts, *how), spill)
    )
    if tables.comments:
        spill.write(CommentRow, read_table(tables.comments, CommentRow, spill.deal_comments, *how))
    if tables.users:
        spill.names.add(chain.from_iterable(read_table(tables.users, UserRow, names_of, *how)))
    return [SpilledPart(spill, part, addresses, tables.text_size // parts) for part in range(parts)]


def names_of(users: Iterable[UserRow], _: Report) -> list[tuple[int | None, str]]:
    return [
        (user.id, user.display_name) for user in users if user.id is not None and user.display_name
    ]


def _noting_questions(dealt: Iterable[tuple[Frames, Pairs]], spill: Spill) -> Iterator[Frames]:
    for frames, pairs in dealt:
        if pairs:
            spill.questions.add(pairs)
        yield frames
