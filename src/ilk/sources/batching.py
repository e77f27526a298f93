"""Cutting a source's files or rows into parts."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import msgspec

from ilk.items import Content
from ilk.sources.base import PART_BYTES, Report

# Smaller than a segment, so that the store can spread a modest source over every core.
BATCH_BYTES = PART_BYTES // 8
# What an item costs besides its text, counted in bytes of text.
_ITEM_BYTES = 256


def batches[T](things: Iterable[T], size_of: Callable[[T], int]) -> Iterator[list[T]]:
    batch, size = [], 0
    for thing in things:
        batch.append(thing)
        size += size_of(thing) + _ITEM_BYTES
        if size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class Spilled(msgspec.Struct):
    """A part whose contents wait in a file."""

    path: str
    size: int

    def read(self, report: Report) -> list[Content]:
        return msgspec.msgpack.decode(Path(self.path).read_bytes(), type=list[Content])


def spilled(contents: Iterable[Content], scratch: Path) -> Iterator[Spilled]:
    """Parts for a source that can only be read in order, by the process that plans."""
    scratch.mkdir(parents=True, exist_ok=True)
    for number, batch in enumerate(batches(contents, lambda c: len(c.title) + len(c.text))):
        path = scratch / f"contents-{number}"
        yield Spilled(str(path), path.write_bytes(msgspec.msgpack.encode(batch)))
