"""Functions as units. Texts are parsed on demand, once, and kept by digest across refreshes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest

from ilk import progress
from ilk.arrays import Array, Ragged, offsets_of
from ilk.families.units import Sketched, Units
from ilk.sources.base import Mapper
from ilk.store.arrayfile import ArrayFile
from ilk.store.derived import derived, previous
from ilk.store.lookup import labels_at
from ilk.store.snapshot import Snapshot
from ilk.text.languages import LANGUAGE_NUMBERS
from ilk.text.sketches import LITERAL_SLOTS, MOULD, SKETCH, VERSION, sketch_columns

# About as many tokens. Shorter functions (getters, one-line wrappers) are alike everywhere.
LEAST_FINGERPRINTS = 16
# An inner function counts by itself only if it is too small to pass for a copy of the outer.
INNER_SHARE = 0.2
# Where a syntax error leaves this much of a file outside functions, that rest is a unit too.
UNREAD_SHARE = 0.5
_BATCH_BYTES = 2 << 20
_CACHE = "functions"
_RAGGED = ("names", SKETCH)
_FLAT = ("owners", "first_lines", "last_lines", "digests", VERSION, MOULD)

Columns = dict[str, Array | Ragged]


class _Text(NamedTuple):
    identity: int
    language: str
    data: bytes


class _Piece(NamedTuple):
    name: str
    first_line: int
    last_line: int
    data: bytes


def functions_of(snapshot: Snapshot, rows: Array, map: Mapper) -> Sketched:
    identities = _identities(snapshot)[rows]
    key = xxh3_64_hexdigest(np.unique(identities).data)
    parsed = derived(snapshot, _CACHE, lambda: _parse_missing(snapshot, rows, map), key)
    starts, stops = (parsed["owners"].searchsorted(identities, side) for side in ("left", "right"))
    offsets = offsets_of(stops - starts)
    found = np.repeat(starts - offsets[:-1], stops - starts) + np.arange(offsets[-1])
    numbers = (parsed[name][found] for name in ("first_lines", "last_lines", "digests", VERSION))
    units = Units(np.repeat(rows, stops - starts), *numbers, parsed.ragged("names").take(found))  # type: ignore[call-arg, arg-type]
    moulds = parsed[MOULD][found]
    return Sketched(units, moulds, lambda places: parsed.ragged(SKETCH).take(found[places]))


def _identities(snapshot: Snapshot) -> Array:
    """For each row, a number that stands for its text in its language."""
    numbers, names = snapshot.labels("language")
    languages = np.array([xxh3_64_intdigest(name.encode()) for name in names], np.uint64)
    identities: Array = snapshot.column("digest").astype(np.uint64) ^ languages[numbers]
    return identities


def _parse_missing(snapshot: Snapshot, rows: Array, map: Mapper) -> ArrayFile:
    identities = _identities(snapshot)
    parts, known = [_read_batch([])], np.zeros(0, np.uint64)
    if earlier := previous(snapshot, _CACHE):
        known = np.intersect1d(earlier["known"], identities[snapshot.live])
        kept: Columns = {name: earlier.ragged(name) for name in _RAGGED}
        kept |= {name: earlier[name] for name in _FLAT}
        parts.append(_take(kept, np.flatnonzero(np.isin(earlier["owners"], known))))
    wanted, firsts = np.unique(identities[rows], return_index=True)
    missing = np.sort(rows[firsts[~np.isin(wanted, known)]])
    parts += map(_read_batch, _batches(snapshot, missing, identities))
    joined: Columns = {name: Ragged.join([part[name] for part in parts]) for name in _RAGGED}  # type: ignore[misc]
    joined |= {name: np.concatenate([part[name] for part in parts]) for name in _FLAT}
    parts.clear()
    in_order = _take(joined, np.argsort(joined["owners"], kind="stable"))
    return ArrayFile.of(in_order | {"known": np.union1d(known, wanted)})


def _take(columns: Columns, places: Array) -> Columns:
    return {name: column.take(places) for name, column in columns.items()}


def _batches(snapshot: Snapshot, rows: Array, identities: Array) -> Iterator[list[_Text]]:
    sizes = snapshot.column("bytes")[rows]
    cuts = np.flatnonzero(np.diff(np.cumsum(sizes, dtype=np.int64) // _BATCH_BYTES)) + 1
    with progress.task("parsing functions", len(rows)) as advance:
        for some in np.split(rows, cuts):
            languages = labels_at(snapshot, "language", some)
            yield [
                _Text(int(identities[row]), language, snapshot.text(row).encode())
                for row, language in zip(some.tolist(), languages, strict=True)
            ]
            advance(len(some))


def _read_batch(texts: Sequence[_Text]) -> Columns:
    found = [(text, piece) for text in texts for piece in _pieces(text)]
    pieces = [piece for _, piece in found]
    languages = np.array([LANGUAGE_NUMBERS.get(text.language, 0) for text, _ in found], np.int64)
    sketched = sketch_columns(Ragged.of_bytes([piece.data for piece in pieces]), languages)
    sketches = sketched[SKETCH]
    assert isinstance(sketches, Ragged)
    columns: Columns = {
        "owners": np.array([text.identity for text, _ in found], np.uint64),
        "first_lines": np.array([piece.first_line for piece in pieces], np.uint32),
        "last_lines": np.array([piece.last_line for piece in pieces], np.uint32),
        "digests": np.array([xxh3_64_intdigest(piece.data) for piece in pieces], np.uint64),
        "names": Ragged.of_bytes([piece.name.encode() for piece in pieces]),
        SKETCH: sketches,
        VERSION: sketched[VERSION],
        MOULD: sketched[MOULD],
    }
    literal = sketches.owners[sketches.values.astype(np.uint8) < LITERAL_SLOTS]
    return _take(columns, np.flatnonzero(np.bincount(literal) >= LEAST_FINGERPRINTS))


def _pieces(text: _Text) -> list[_Piece]:
    """A text's functions. What no grammar can read stays in one piece, so no file is dropped."""
    from ilk.text.syntax import parse

    whole = _Piece("", 1, text.data.rstrip(b"\n").count(b"\n") + 1, text.data)
    syntax = parse(text.data, text.language)
    if syntax is None:
        return [whole]
    pieces, between, start, end, outer_size = [], [], 0, 0, 0
    for found in syntax.definitions:
        size, is_inner = found.end - found.start, found.start < end
        if found.kind == "class" or (is_inner and size > INNER_SHARE * outer_size):
            continue
        if not is_inner:
            between.append(text.data[end : found.start])
            end, outer_size = found.end, size
        if not is_inner or found.start >= start:
            start = found.end if is_inner else found.start
            data = text.data[found.start : found.end]
            pieces.append(_Piece(found.qualified_name, found.line, found.end_line, data))
    rest = b"\n".join([*between, text.data[end:]])
    unread = syntax.root.has_error and len(rest) > UNREAD_SHARE * len(text.data)
    return [whole._replace(data=rest), *pieces] if unread else pieces
