"""Reading one segment."""

from compression import zstd
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np

from ilk.arrays import Array, Ragged
from ilk.errors import DamagedError
from ilk.items import Content
from ilk.store.arrayfile import ArrayFile
from ilk.store.blocks import Blocks
from ilk.store.manifest import SEGMENTS, SegmentEntry

_decode_record = msgspec.msgpack.Decoder(Content).decode


class Segment:
    """Up to 65,536 items, numbered from 0. docs/index-format.md lists the columns of `file`."""

    def __init__(self, folder: Path, entry: SegmentEntry) -> None:
        self.entry = entry
        self.path = folder / SEGMENTS / entry.name
        self.file = ArrayFile.open(self.path)

    @cached_property
    def given(self) -> Array:
        """Which items their sources still give, shadowed or not."""
        given = np.ones(self.entry.items, np.bool_)
        given[np.frombuffer(self.entry.dead, "<u2")] = False
        return given

    @cached_property
    def live(self) -> Array:
        live = self.given.copy()
        live[np.frombuffer(self.entry.shadowed, "<u2")] = False
        return live

    @cached_property
    def postings(self) -> Ragged:
        """Each term's items, ascending. `file["codes"]` is in step with the values."""
        return self.file.ragged("postings")

    @property
    def is_whole(self) -> bool:
        return not (self.entry.dead or self.entry.shadowed)

    def names(self, column: str) -> list[str]:
        """What the numbers of a label column stand for."""
        names: list[str] = self.file.meta[column]
        return names

    def string(self, column: str, item: int) -> str:
        return str(self.file.ragged(column).row(item).data, "utf-8")

    def text(self, item: int) -> str:
        return self._stored(self._texts, int(self.file["text_slot"][item])).decode()

    def content(self, item: int) -> Content:
        content = _decode_record(self._stored(self._records, item))
        content.key, content.title = self.string("key", item), self.string("title", item)
        content.url, content.text = self.string("url", item), self.text(item)
        content.stamp = int(self.file["stamp"][item])
        return content

    def find_terms(self, hashes: Array) -> Array:
        """Each term's number in this segment, or -1."""
        known = self.file["term_hashes"]
        places = known.searchsorted(hashes)
        return np.where(known.searchsorted(hashes, "right") > places, places, -1)

    @cached_property
    def forms(self) -> list[str]:
        """Unstemmed words and identifier parts, in step with `form_terms` and `form_counts`."""
        return self.file["forms"].tobytes().decode().split("\n")

    @cached_property
    def _texts(self) -> Blocks:
        return Blocks(self.file, "texts")

    @cached_property
    def _records(self) -> Blocks:
        return Blocks(self.file, "records")

    def _stored(self, blocks: Blocks, number: int) -> bytes:
        try:
            return blocks[number]
        except zstd.ZstdError as error:
            raise DamagedError(str(self.path), "holds text that cannot be unpacked") from error
