"""One row of a user's table, and its cells as text, lists, numbers and truths."""

import math
import re
import unicodedata
from contextlib import suppress
from typing import Any

import msgspec

from ilk.errors import SourceError

_BLANKS = frozenset({"", "-", "na", "n/a", "#n/a", "nan", "none", "null"})
_TRUTHS = dict.fromkeys(("1", "true", "t", "yes", "y", "x"), True)
_TRUTHS |= dict.fromkeys(("0", "false", "f", "no", "n"), False)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?P<mark>[,.' ])\d{3}(?:(?P=mark)\d{3})*(?:[,.]\d+)?")
_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}[,.]\d{3}")
_ANGLED = re.compile(r"(?:<[^<>]+>)+")
_QUOTED_LIST = re.compile(r"""\[\s*(?:(?:'[^'\\\n]*'|"[^"\\\n]*")\s*,?\s*)*\]""")
_QUOTED = re.compile(r"""'[^']*'|"[^"]*\"""")
_LIST_SEPARATOR = re.compile(r"[,;|\n]")


class Row(msgspec.Struct):
    """`cells` holds the wanted columns that the row has, under the names they were asked by."""

    counted_in: str  # such as "labels.csv, line"
    line: int
    cells: dict[str, Any]
    delimiter: str = ""  # none in JSON and Parquet

    @property
    def place(self) -> str:
        return f"{self.counted_in} {self.line:,}"

    def error(self, problem: str) -> SourceError:
        """To be raised. `problem` is a sentence or two: the cause and the next step."""
        return SourceError(f"{self.place}: {problem}")

    def verbatim(self, column: str) -> str:
        """The cell with its white space, or "" if there is none."""
        return _as_text(self.cells.get(column))

    def text(self, column: str) -> str:
        return _tidy(self.verbatim(column))

    def items(self, column: str) -> tuple[str, ...]:
        """The distinct members of a list, be it a real one, `a, b`, `a;b`, `|a|b|` or `<a><b>`."""
        value = self.cells.get(column)
        if value is None:
            return ()
        members = map(_as_text, value) if isinstance(value, list) else _split(self.text(column))
        return tuple(dict.fromkeys(filter(None, map(_tidy, members))))

    def truth(self, column: str) -> bool | None:
        """Yes or no in any usual spelling, or None for a blank."""
        text = self.text(column).lower().removesuffix(".0")
        if text not in _BLANKS and text not in _TRUTHS:
            raise self.error(f"{column} is {text[:40]!r}. Write true or false.")
        return _TRUTHS.get(text)

    def number(self, column: str, *, count: bool = False) -> float | None:
        """A finite number, or None for a blank. In a count, 1,234 and 1.234 are both 1234."""
        value = self.cells.get(column)
        if isinstance(value, float):
            return value if math.isfinite(value) else None
        text = unicodedata.normalize("NFKC", self.text(column)).replace("−", "-")
        if text.lower() in _BLANKS:
            return None
        if _AMBIGUOUS.fullmatch(text) and not count:
            # Spreadsheets part cells with semicolons where the comma is the decimal mark.
            if "," in text or self.delimiter == ";":
                raise self.error(f"{column} is {text}, which has two readings. Drop any grouping.")
        elif grouped := _GROUPED.fullmatch(text):
            text = text.replace(grouped["mark"], "")
        with suppress(ValueError):
            if math.isfinite(number := float(text.replace(",", "."))):
                return number
        raise self.error(f"{column} is {text[:40]!r}. Write a number, or leave it empty.")


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float):  # what data frames make of whole numbers and of blanks
        return "" if math.isnan(value) else str(value).removesuffix(".0")
    if isinstance(value, bytes):
        from ilk.text.decoding import decode

        return decode(value)
    if isinstance(value, list):
        return "\n".join(map(_as_text, value))
    return "" if value is None else str(value)


def _tidy(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\xa0", " ")
    return text.strip().rstrip("\0")


def _split(text: str) -> list[str]:
    if _QUOTED_LIST.fullmatch(text):  # as JSON, Python or NumPy print one
        return [quoted[1:-1] for quoted in _QUOTED.findall(text)]
    if text.startswith("["):
        with suppress(msgspec.DecodeError):
            return list(map(_as_text, msgspec.json.decode(text, type=list[str | int | float])))
    return text[1:-1].split("><") if _ANGLED.fullmatch(text) else _LIST_SEPARATOR.split(text)
