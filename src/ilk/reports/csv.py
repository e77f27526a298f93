"""A row for each member, with its family's columns first. An unknown figure is an empty cell."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from ilk.escaping import for_csv
from ilk.families.results import DEFAULT_WEIGHTS, MEMBER_WEIGHTS, Family, Member, Overview

_HEADERS = [
    *"rank family name family_priority origins members lines_saved".split(),
    *(f"from_{name}" for name in DEFAULT_WEIGHTS),
    *"id origin key function url language marks line end_line reference new data".split(),
    *"version score lines priority".split(),
    *MEMBER_WEIGHTS,
    "at_least",
]


def pieces(families: Sequence[Family], overview: Overview) -> Iterator[str]:
    yield _lines([_HEADERS])
    for family in families:
        shared = _family_cells(family)
        yield _lines(
            shared + _member_cells(member, place == 0 and not member.marks)
            for place, member in enumerate(family.members)
        )


def _lines(rows: Iterable[Sequence[object]]) -> str:
    """All text is quoted, so that no semicolon in it can start a cell, whatever the locale."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue()


def _family_cells(family: Family) -> list[object]:
    return [
        *(family.rank, family.id, for_csv(family.name), family.priority),
        *(len(family.origins), family.size, family.figures["lines_saved"]),
        *map(family.contributions.get, DEFAULT_WEIGHTS),
    ]


def _member_cells(member: Member, is_reference: bool) -> list[object]:
    names = (member.id, member.origin, member.key, member.function, member.url, member.language)
    return [
        *map(for_csv, names),
        *(" ".join(member.marks), member.line, member.end_line),
        *(str(truth).lower() for truth in (is_reference, member.new, member.data)),
        *(member.version, member.score, member.lines, member.priority),
        *map(member.figures.get, MEMBER_WEIGHTS),
        " ".join(member.at_least),
    ]
