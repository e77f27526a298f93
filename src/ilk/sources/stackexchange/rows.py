"""The rows of a dump's tables. Attributes that are not named here are never kept."""

import codecs
from collections.abc import Callable, Iterator
from functools import partial
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Struct, field

from ilk.sources.base import Mapper, Report
from ilk.sources.stackexchange.transcoding import MAX_GROWTH, PADDING, rows_as_json
from ilk.sources.streams import corrupt, cut_short
from ilk.sources.xmlfile import Block, XmlFile, load
from ilk.text.decoding import decode

# Small enough to stay in the processor's cache, and for a 10 MB dump to use two cores.
BLOCK_BYTES = 2 << 20
QUESTION, ANSWER = 1, 2
Number = Annotated[int, msgspec.Meta(ge=-(2**53), le=2**53)]


class Row(Struct, rename="pascal", omit_defaults=True, gc=False):
    id: Number | None = None


class PostRow(Row, gc=False):
    post_type_id: Number | None = None
    parent_id: Number | None = None
    accepted_answer_id: Number | None = None
    creation_date: str = ""
    deletion_date: str = ""
    closed_date: str = ""
    score: Number | None = None
    view_count: Number | None = None
    title: str = ""
    body: str = ""
    tags: str = ""
    owner_user_id: Number | None = None
    author: str = field(default="", name="OwnerDisplayName")
    content_license: str = ""


class CommentRow(Row, gc=False):
    post_id: Number | None = None
    score: Number = 0
    text: str = ""
    user_id: Number | None = None
    author: str = field(default="", name="UserDisplayName")


class UserRow(Row, gc=False):
    display_name: str = ""


class LinkRow(Row, gc=False):
    post_id: Number = 0
    related_post_id: Number = 0
    link_type_id: Number = 0


class _Outcome[R](Struct):
    result: R
    report: Report
    rows: int
    unread: int
    is_unfinished: bool
    is_closed: bool


def read_table[T: Row, R](
    table: XmlFile,
    row_type: type[T],
    work: Callable[[list[T], Report], R],
    report: Report,
    mapper: Mapper = map,
    block_bytes: int = BLOCK_BYTES,
) -> Iterator[R]:
    """Do `work` on each block of rows, and check that the table is whole."""
    read = partial(_read_block, table.root, row_type, work)
    rows, last = 0, None
    for outcome in mapper(read, table.blocks(b"<row", block_bytes)):
        if last and last.unread:
            break
        rows, last = rows + outcome.rows, outcome
        report.absorb(outcome.report)
        yield outcome.result
    else:
        if last and last.is_unfinished:
            raise cut_short(table, f"inside row {rows + 1:,}")
        if last and not last.unread and not last.is_closed:
            raise cut_short(table, f"after row {rows:,}")
    if last and last.unread:
        raise corrupt(table, f"at row {rows + 1:,}")


def rows_of[T: Row](table: XmlFile | None, row_type: type[T], report: Report) -> Iterator[T]:
    if table:
        for rows in read_table(table, row_type, lambda rows, _: rows, report):
            yield from rows


def _read_block[T: Row, R](
    root: str, row_type: type[T], work: Callable[[list[T], Report], R], block: Block
) -> _Outcome[R]:
    xml, report = load(block).removeprefix(codecs.BOM_UTF8), Report()
    out = np.empty(MAX_GROWTH * len(xml) + len(PADDING), np.uint8)
    read, written = rows_as_json(np.frombuffer(xml + PADDING, np.uint8), out)
    rows = _decoded(out[:written].data, row_type, root, report)
    count = len(rows) + sum(entry.count for entry in report.left_out.values())
    unread = xml[read:]
    is_unfinished = unread.startswith(b"<") and unread.count(b"<") == 1
    ending = b"".join(xml[-4096:].lower().split())
    is_closed = f"</{root}>".encode() in ending or f"<{root}/>".encode() in ending
    return _Outcome(work(rows, report), report, count, len(unread), is_unfinished, is_closed)


def _decoded[T: Row](lines: memoryview, row_type: type[T], root: str, report: Report) -> list[T]:
    decoder = msgspec.json.Decoder(row_type, strict=False)
    try:
        return decoder.decode_lines(lines)
    except msgspec.DecodeError, UnicodeDecodeError:
        rows = []
    for line in bytes(lines).splitlines():
        try:
            rows.append(decoder.decode(decode(line)))
        except msgspec.DecodeError as error:
            start = line[:24].decode(errors="replace")
            report.leave_out(f"row of {root} with a malformed number", f"{start}... ({error})")
    return rows
