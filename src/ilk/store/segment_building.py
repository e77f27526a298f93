"""A segment as a pure function of a batch of contents."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import msgspec
import numpy as np
from xxhash import xxh3_64_intdigest

from ilk.arrays import Array, Ragged, offsets_of
from ilk.items import Content
from ilk.sources.base import PART_BYTES
from ilk.store.arrayfile import write_arrays
from ilk.store.blocks import block_columns
from ilk.store.gists import gist_columns
from ilk.store.manifest import SegmentEntry
from ilk.text.counting import Counted, count_batch
from ilk.text.counting_kernels import PROSE, invert
from ilk.text.fields import CODE, field_texts
from ilk.text.languages import LANGUAGE_NUMBERS
from ilk.text.shapes import shape_columns
from ilk.text.sketches import sketch_columns

MOST_ITEMS = 1 << 16
# A batch is cut only when its parts gave far more than they announced.
_MOST_BYTES = 3 * PART_BYTES
# Read whole or not at all, so they need not be mapped.
_COMPRESSED = ("url", "forms", "form_terms", "form_counts")

Columns = dict[str, Array | Ragged]
# A content, with the id of the source that gave it.
Sourced = tuple[str, Content]


def write_segments(folder: Path, prefix: str, stream: Iterable[Sourced]) -> list[SegmentEntry]:
    entries = []
    for number, (batch, size) in enumerate(_batches(stream)):
        name = f"{prefix}-{number}"
        columns, names = _segment(batch)
        write_arrays(folder / name, columns, names, _COMPRESSED)
        entries.append(
            SegmentEntry(name=name, items=len(batch), text_bytes=size, sources=names["source"])
        )
    return entries


def warm_up() -> None:
    """Compile the kernels, so that workers started later only have to load them."""
    _segment([("", Content(key="", kind="code", title="", text="x = 1"))])


def _batches(stream: Iterable[Sourced]) -> Iterator[tuple[list[Sourced], int]]:
    batch, size = [], 0
    for source, content in stream:
        batch.append((source, content))
        size += len(content.title) + len(content.text) + sum([len(p.html) for p in content.posts])
        if len(batch) == MOST_ITEMS or size > _MOST_BYTES:
            yield batch, size
            batch, size = [], 0
    if batch:
        yield batch, size


def _segment(batch: Sequence[Sourced]) -> tuple[Columns, dict[str, list[str]]]:
    """The columns, and the names that the numbers in label columns stand for."""
    contents = [content for _, content in batch]
    fields, languages = fields_and_languages(contents)
    texts = [
        item[CODE] if content.kind == "code" else content.text.encode()
        for item, content in zip(fields, contents, strict=True)
    ]
    counted = count_batch(fields, languages)
    labels, names = _label_columns(batch)
    columns = labels | _item_columns(contents) | _figure_columns(contents)
    columns |= _term_columns(counted) | _text_columns(texts, languages, fields)
    columns |= gist_columns(counted, [content.title for content in contents])
    return columns, names


def fields_and_languages(contents: Sequence[Content]) -> tuple[list[list[bytes]], list[int]]:
    """The arguments of `count_batch`."""
    fields = [[text.encode() for text in field_texts(content)] for content in contents]
    languages = [
        LANGUAGE_NUMBERS.get(content.language, 0) if content.kind == "code" else PROSE
        for content in contents
    ]
    return fields, languages


def _label_columns(batch: Sequence[Sourced]) -> tuple[Columns, dict[str, list[str]]]:
    labelled = {
        "source": [(source,) for source, _ in batch],
        "kind": [(content.kind,) for _, content in batch],
        "language": [(content.language,) for _, content in batch],
        "tags": [content.tags for _, content in batch],
        "apis": [content.apis for _, content in batch],
    }
    columns: Columns = {}
    names: dict[str, list[str]] = {}
    for column, rows in labelled.items():
        flat = [name for row in rows for name in row]  # type: ignore[attr-defined]
        names[column] = sorted(set(flat))
        numbers = {name: number for number, name in enumerate(names[column])}
        values = np.array([numbers[name] for name in flat], np.min_scalar_type(len(numbers)))
        several = column in ("tags", "apis")
        columns[column] = Ragged(values, offsets_of(map(len, rows))) if several else values  # type: ignore[call-overload]
    return columns, names


def _item_columns(contents: Sequence[Content]) -> Columns:
    keys = [content.key.encode() for content in contents]
    encode = msgspec.msgpack.Encoder().encode
    rest = (
        msgspec.structs.replace(content, key="", title="", url="", text="", stamp=0)
        for content in contents
    )
    return {
        "key": Ragged.of_bytes(keys),
        "key_hash": np.fromiter(map(xxh3_64_intdigest, keys), np.uint64),
        "title": Ragged.of_bytes([content.title.encode() for content in contents]),
        "url": Ragged.of_bytes([content.url.encode() for content in contents]),
        "stamp": np.array([content.stamp for content in contents], np.uint64),
        **block_columns("records", [encode(content) for content in rest], with_dictionary=True),
    }


def _figure_columns(contents: Sequence[Content]) -> Columns:
    columns: Columns = {}
    for name in sorted({name for content in contents for name in content.figures}):
        values = np.array([content.figures.get(name, np.nan) for content in contents], np.float64)
        with np.errstate(over="ignore"):
            narrower = (values.astype(dtype) for dtype in (np.float16, np.float32, np.float64))
            exact = (held for held in narrower if np.array_equal(held, values, equal_nan=True))
            columns[f"figure.{name}"] = next(exact)
    return columns


def _term_columns(counted: Counted) -> Columns:
    offsets = offsets_of(np.bincount(counted.terms.values, minlength=len(counted.hashes)))
    items, codes = invert(counted.terms.values, counted.codes, counted.terms.offsets, offsets)
    return {
        "term_hashes": counted.hashes,
        "postings": Ragged(items, offsets),
        "codes": codes,
        "lengths": counted.lengths,
        "forms": np.frombuffer("\n".join(counted.forms).encode(), np.uint8),
        "form_terms": counted.form_terms.astype(np.uint32),
        "form_counts": counted.form_counts.astype(np.uint32),
    }


def _text_columns(
    texts: Sequence[bytes], languages: Sequence[int], fields: Sequence[Sequence[bytes]]
) -> Columns:
    """Identical texts are stored and sketched once. Threads have no text here, only posts."""
    digests = np.array(
        [
            xxh3_64_intdigest(text or b"".join(item[2:]))
            for text, item in zip(texts, fields, strict=True)
        ],
        np.uint64,
    )
    syntax = np.maximum(languages, 0)
    sizes = np.fromiter(map(len, texts), np.uint32)
    identity = np.where(sizes, digests + syntax.astype(np.uint64), 0)
    _, firsts, slots = np.unique(identity, return_index=True, return_inverse=True)
    # Neighbours stay neighbours, so that reading in order unpacks each block once.
    slots = np.argsort(np.argsort(firsts))[slots]
    firsts.sort()
    distinct = [texts[first] for first in firsts]
    joined = Ragged.of_bytes(distinct)
    by_text = sketch_columns(joined, syntax[firsts])
    by_text |= shape_columns(joined, syntax[firsts])
    by_text["lines"] = np.array([_count_lines(text) for text in distinct], np.uint32)
    return {
        "digest": digests,
        "bytes": sizes,
        "text_slot": slots.astype(np.uint16),
        **block_columns("texts", distinct),
        **{
            name: column.take(slots) if isinstance(column, Ragged) else column[slots]
            for name, column in by_text.items()
        },
    }


def _count_lines(text: bytes) -> int:
    return text.count(b"\n") + (text[-1:] not in (b"", b"\n"))
