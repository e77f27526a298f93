"""A table whose rows are items."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ilk.errors import SourceError
from ilk.items import KINDS, Content, Kind
from ilk.sources import screening
from ilk.sources.addresses import address_of, natural_name, storable, without_credentials
from ilk.sources.base import Part, Planning, Report, SourceOptions
from ilk.sources.batching import spilled
from ilk.sources.disk import file_stamp
from ilk.sources.files import HTML, MARKDOWN
from ilk.sources.rows import Row
from ilk.sources.streams import bare_name
from ilk.sources.tables import read_table
from ilk.text.languages import canonical_language, language_of_file

FIGURES = ("score", "views", "answers")
_FIELDS = ("id", "title", "text", "kind", "language", "tags", "apis", "url", *FIGURES)

EMPTY = "a row with neither title nor text"
NOT_A_NUMBER = "a figure that is not a number (its row is kept)"
REPEATED = "a repeated id (its first row counts)"
_KIND_BY_NAME = {kind: kind for kind in KINDS}


class Records:
    format = "records"

    def __init__(self, path: Path, options: SourceOptions) -> None:
        self.location = storable(str(path))
        self.name = natural_name(Path(bare_name(path.name)).stem)
        self._path = path
        self._base_url = without_credentials(options.base_url)
        self.about = {"url": self._base_url} if self._base_url else {}

    def stamp(self) -> str:
        return file_stamp(self._path.stat())

    def parts(self, planning: Planning) -> Iterator[Part]:
        """Rows are read here, in order, because repeated ids and row numbers span parts."""
        return spilled(self._contents(planning.report), planning.scratch)

    def _contents(self, report: Report) -> Iterator[Content]:
        keys: set[str] = set()
        for number, row in enumerate(read_table(self._path, _FIELDS, ["title|text"]), 1):
            key = " ".join(row.text("id").splitlines()) or str(number)
            title, text = row.text("title"), row.verbatim("text")
            if not title and not text.strip():
                report.leave_out(EMPTY, f"row {number:,}")
            elif key in keys:
                report.leave_out(REPEATED, key)
            else:
                keys.add(key)
                yield self._content(row, key, title, text, report)

    def _content(self, row: Row, key: str, title: str, text: str, report: Report) -> Content:
        language = canonical_language(row.text("language"))
        return Content(
            key=key,
            kind=_kind(row, language),
            title=title,
            text=text,
            url=self._address(row.text("url"), key),
            language=language,
            tags=row.items("tags"),
            apis=row.items("apis"),
            figures=_figures(row, key, report),
        )

    def _address(self, url: str, key: str) -> str:
        if url:
            return without_credentials(url)
        return address_of(self._base_url, key) if self._base_url else self.location


def holds_records(path: Path) -> bool:
    """Whether a file is called a table or, not being code or a doc by name, starts like one."""
    name = bare_name(path.name)
    if screening.reason_by_name(name) == screening.TABLE:
        return True
    if language_of_file(name) in ("", "json") and not name.lower().endswith(HTML + MARKDOWN):
        with suppress(SourceError):
            rows = read_table(path, _FIELDS, ["title|text"])
            row = next(rows, None)
            # A lone "title" is a heading in prose, and in a .json file the name of a schema.
            is_setting = name.lower().endswith(".json") and next(rows, None) is None
            if row and (len(row.cells) > 1 or not (row.delimiter or is_setting)):
                return "title" in row.cells or "text" in row.cells
    return False


def _kind(row: Row, language: str) -> Kind:
    name = row.text("kind").lower() or ("code" if language else "doc")
    if name not in _KIND_BY_NAME:
        raise row.error(f"kind is {name[:40]!r}. Use one of {', '.join(KINDS)}, or leave it out.")
    return _KIND_BY_NAME[name]


def _figures(row: Row, key: str, report: Report) -> dict[str, float]:
    figures = {}
    for name in FIGURES:
        try:
            if name in row.cells and (value := row.number(name, count=name != "score")) is not None:
                figures[name] = value
        except SourceError:  # the column may mean something else, and the row is still an item
            report.leave_out(NOT_A_NUMBER, f"{name} of {key}")
    return figures
