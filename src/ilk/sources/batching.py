"""Cutting a source's files or rows into parts."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from ilk.sources.base import PART_BYTES

T = TypeVar("T")

# Smaller than a segment, so that the store can spread a modest source over every core.
BATCH_BYTES = PART_BYTES // 8
# What an item costs besides its text, counted in bytes of text.
_ITEM_BYTES = 256


def batches(things: Iterable[T], size_of: Callable[[T], int]) -> Iterator[list[T]]:
    batch, size = [], 0
    for thing in things:
        batch.append(thing)
        size += size_of(thing) + _ITEM_BYTES
        if size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
