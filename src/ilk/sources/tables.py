"""The one reader of users' tables: CSV and TSV as spreadsheets save them, JSON Lines, Parquet."""

import codecs
import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import msgspec

from ilk.errors import SourceError, needs_extra
from ilk.sources.addresses import printable
from ilk.sources.rows import Row
from ilk.sources.screening import reason_by_bytes
from ilk.sources.streams import CHUNK_BYTES, read_range, streams_in
from ilk.text.decoding import decode

# What has to be held at once: a line, a cell, a JSON array, or a file in UTF-16.
MAX_UNBROKEN_BYTES = 128 << 20
# A title and an export's details may stand above the header.
HEADER_LINES = 30
_HEADER_CHARACTERS = 100_000
_PARQUET_MARK = b"PAR1"
_DELIMITERS = ",;\t|"
_ARRAY_START = re.compile(r"\s*\[\s*(?:[{\]]|$)")
_NOT_DATA = ("```", "//")


class Columns:
    """The columns that a reader wants, each with other names that it may go by."""

    def __init__(
        self, names: Iterable[str] | Mapping[str, Sequence[str]], required: Iterable[str]
    ) -> None:
        aliases = names if isinstance(names, Mapping) else dict.fromkeys(names, ())
        self._spellings = {name: [name, *map(_plain, also)] for name, also in aliases.items()}
        self._required = [choice.split("|") for choice in required]

    def find(self, header: Iterable[str]) -> dict[str, int]:
        """Where each wanted column stands. Its own name wins over an alias."""
        places = {_plain(cell): place for place, cell in reversed(list(enumerate(header)))}
        return {
            name: places[present[0]]
            for name, spellings in self._spellings.items()
            if (present := [spelling for spelling in spellings if spelling in places])
        }

    def missing(self, found: Iterable[str]) -> str:
        lacking = (choice for choice in self._required if set(choice).isdisjoint(found))
        return " and ".join(" or ".join(map(repr, choice)) for choice in lacking)


def read_table(
    path: str | Path,
    columns: Iterable[str] | Mapping[str, Sequence[str]],
    required: Iterable[str] = (),
) -> Iterator[Row]:
    """The rows that are not blank, in a stream, whatever the file is called or packed in.

    `columns` are lower-case names, alone or with their aliases. A `required` entry such as
    "title|text" asks for one of its columns. Whatever is wrong raises SourceError.
    """
    wanted, name = Columns(columns, required), printable(str(path))
    path = Path(path)
    if not path.is_file():
        raise SourceError(f"{name} does not exist, or is not a file. Check the path.")
    if read_range(path, 0, len(_PARQUET_MARK)) == _PARQUET_MARK:
        return _keyed_rows(f"{name}, row", _parquet(name, path, wanted), wanted)
    if len(streams := streams_in(path)) != 1:
        raise SourceError(f"{name} holds {len(streams)} files. Unpack it and name one table.")
    return _text_rows(name, _lines(name, streams[0].chunks()), wanted)


def _plain(name: str) -> str:
    return "_".join(name.replace("-", " ").lower().split())


def _text_rows(name: str, lines: Iterator[str], wanted: Columns) -> Iterator[Row]:
    head = list(islice(lines, HEADER_LINES))
    first = next((line for line in head if _is_data(line)), "")
    if not first:
        raise SourceError(f"{name} is empty. Export or download it again.")
    if first.lstrip().startswith("{"):
        return _keyed_rows(f"{name}, line", _json_lines(name, chain(head, lines)), wanted)
    if _ARRAY_START.match(first):
        return _keyed_rows(f"{name}, record", _json_array(name, chain(head, lines)), wanted)
    return _delimited_rows(name, head, lines, wanted)


def _is_data(line: str) -> bool:
    return not (line.isspace() or line.startswith(_NOT_DATA))


def _lines(name: str, chunks: Iterator[bytes]) -> Iterator[str]:
    block = next(chunks, b"")
    if reason_by_bytes(block, "csv"):
        raise SourceError(f"{name} is not text. Save it as CSV in UTF-8, JSON Lines or Parquet.")
    is_wide = block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    pending = bytearray(block)
    for chunk in chunks:
        if not is_wide and (end := _after_last_line(pending)):
            yield from io.StringIO(decode(bytes(pending[:end])))
            del pending[:end]
        if len(pending) > MAX_UNBROKEN_BYTES:
            raise _too_long(name, "UTF-16 text" if is_wide else "line")
        pending += chunk
    yield from io.StringIO(decode(bytes(pending)))


def _after_last_line(data: bytearray) -> int:
    # A final carriage return may be half of a line end.
    start = max(len(data) - 2 * CHUNK_BYTES, 0)
    return (data.rfind(b"\n", start) + 1) or (data.rfind(b"\r", start, -1) + 1)


def _too_long(name: str, what: str) -> SourceError:
    return SourceError(
        f"{name} has over {MAX_UNBROKEN_BYTES >> 20} MB in one {what}. "
        "Save it in UTF-8 with one row a line, as CSV or JSON Lines."
    )


def _keyed_rows(where: str, objects: Iterable[tuple[int, Any]], wanted: Columns) -> Iterator[Row]:
    """Rows from objects, any of which may lack a column so long as some object has it."""
    keys: tuple[str, ...] = ()
    found: dict[str, str] = {}
    seen: set[str] = set()
    for line, fields in objects:
        if not isinstance(fields, dict):
            raise Row(where, line, {}).error("this is no JSON object. Write one {...} a line.")
        if tuple(fields) != keys:
            keys = tuple(fields)
            found = {column: keys[place] for column, place in wanted.find(keys).items()}
            seen.update(found)
        yield Row(where, line, {column: fields[key] for column, key in found.items()})
    if missing := wanted.missing(seen):
        raise _lacks(where.rpartition(",")[0], missing, keys)


def _lacks(name: str, missing: str, header: Iterable[str]) -> SourceError:
    has = printable(", ".join(header)[:120]) or "none"
    return SourceError(f"{name} has no column {missing} (it has: {has}). Rename or add one.")


def _json_lines(name: str, lines: Iterable[str]) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(lines, 1):
        if line[0] == "{" or _is_data(line):
            yield number, _json(name, line, number)


def _json_array(name: str, lines: Iterable[str]) -> Iterator[tuple[int, Any]]:
    text = io.StringIO()
    for line in lines:
        text.write(line if _is_data(line) else "\n")
        if text.tell() > MAX_UNBROKEN_BYTES:
            raise _too_long(name, "JSON array")
    return enumerate(_json(name, text.getvalue(), 1), 1)


def _json(name: str, text: str, line: int) -> Any:
    try:
        try:
            return msgspec.json.decode(text)
        except msgspec.DecodeError:
            # Python writes NaN and lone surrogates, which only its own decoder takes back.
            value = json.loads(text.rstrip())
            return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
    except json.JSONDecodeError as error:
        cause, line = f"{error.msg} at column {error.colno}", line + error.lineno - 1
    except RecursionError, ValueError:
        cause = "nested too deeply, or a number is too long"
    raise SourceError(f"{name}, line {line:,} is not JSON ({cause}). Mend or export it again.")


def _parquet(name: str, path: Path, wanted: Columns) -> Iterator[tuple[int, Any]]:
    with needs_extra("parquet", name, SourceError):
        from arro3.io import read_parquet

    number, size = 0, path.stat().st_size
    # The library would print a panic for a file without its footer.
    if size < 3 * len(_PARQUET_MARK) or read_range(path, size - 4, size) != _PARQUET_MARK:
        raise SourceError(f"{name} is cut short or corrupt (it has no footer). Get it again.")
    try:
        for batch in read_parquet(path):
            names = batch.column_names
            places = list(wanted.find(names).values()) or range(len(names))
            keys = [names[place] for place in places]
            for values in zip(*(batch.column(place).to_pylist() for place in places), strict=True):
                number += 1
                yield number, dict(zip(keys, values, strict=True))
    except KeyboardInterrupt, GeneratorExit, SystemExit:
        raise
    except BaseException as error:  # the library's panics are not Exceptions
        cause = printable(str(error)[:120])
        raise SourceError(f"{name} is cut short or corrupt ({cause}). Get it again.") from error


def _delimited_rows(
    name: str, head: list[str], rest: Iterator[str], wanted: Columns
) -> Iterator[Row]:
    start, delimiter, header = _find_header(name, head, wanted)
    places, where = wanted.find(header), f"{name}, line"
    reader = csv.reader(
        chain(head[start + 1 :], rest),
        # In a table of one column, a comma is only text.
        delimiter=delimiter if len(header) > 1 else "\x1f",
        skipinitialspace=f"{delimiter} " in head[start],
        strict=True,
    )
    line = start + 2
    try:
        for cells in reader:
            named = {column: cells[place] for column, place in places.items() if place < len(cells)}
            row = Row(where, line, named, delimiter)
            if "".join(cells[len(header) :]).strip():
                raise row.error(f"more cells than the header. Quote those that hold {delimiter!r}.")
            if any(map(str.strip, cells)) and cells not in (header, ["```"]):
                yield row
            line = start + 2 + reader.line_num
    except csv.Error as error:
        problem = f"a quoted cell is not closed properly ({error}). Double the quotes inside it."
        raise Row(where, line, {}).error(problem) from error


def _find_header(name: str, head: list[str], wanted: Columns) -> tuple[int, str, list[str]]:
    """The line and the delimiter that give the most wanted columns; of equals, the first."""
    csv.field_size_limit(max(MAX_UNBROKEN_BYTES, csv.field_size_limit()))
    readings = [
        (start, delimiter, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))
        for start, line in enumerate(line[:_HEADER_CHARACTERS] for line in head)
        for delimiter in _DELIMITERS
        if _is_data(line)
    ]
    start, delimiter, header = max(readings, key=lambda reading: len(wanted.find(reading[2])))
    if missing := wanted.missing(wanted.find(header)):
        raise _lacks(name, missing, header)
    return start, delimiter, header
