"""The difference between two texts, as rows that can be shown side by side."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, zip_longest
from typing import Literal

from msgspec import Struct

Change = Literal["same", "removed", "added", "changed"]
Marks = tuple[tuple[int, int], ...]
Pair = tuple[int | None, int | None]

# The shortest diff takes one bit for each pair of lines. Past 60 MB a nearly shortest one does.
_MOST_PAIRS = 500_000_000
# Lines with less in common are different lines, and marks on them would only be noise.
_LEAST_KEPT = 0.4
_PIECE = re.compile(r"\w+|\s+|.")


class Row(Struct, frozen=True):
    """A line of each text, or of one. Marks are the (start, end) characters that differ."""

    change: Change
    a_line: int | None
    b_line: int | None
    a: str
    b: str
    a_marks: Marks = ()
    b_marks: Marks = ()


class Hunk(Struct, frozen=True):
    """Changes that lie close together, with unchanged lines around them."""

    rows: list[Row]


def diff_lines(
    a: str, b: str, *, context: int = 3, first_lines: tuple[int, int] = (1, 1)
) -> list[Hunk]:
    """`first_lines` number the texts' first lines, for pieces that were cut out of files."""
    ours, theirs = _lines(a), _lines(b)
    pairs = list(_aligned(ours, theirs))
    shown = bytearray(len(pairs) + context)
    for place, (left, right) in enumerate(pairs):
        if left is None or right is None or ours[left] != theirs[right]:
            start, stop = max(place - context, 0), place + context + 1
            shown[start:stop] = b"\1" * (stop - start)
    return [
        Hunk([_row(ours, theirs, pairs[place], first_lines) for place in places])
        for is_shown, places in groupby(range(len(pairs)), shown.__getitem__)
        if is_shown
    ]


def count_changes(hunks: Sequence[Hunk]) -> tuple[int, int]:
    """How many lines are removed, and how many added."""
    rows = [row for hunk in hunks for row in hunk.rows if row.change != "same"]
    return sum(row.change != "added" for row in rows), sum(row.change != "removed" for row in rows)


def marked_unified(hunks: Sequence[Hunk]) -> Iterator[tuple[str, Marks]]:
    """A unified diff's lines, without file names. Marks count from after the line's sign."""
    for hunk in hunks:
        ours, theirs = [row.a_line for row in hunk.rows], [row.b_line for row in hunk.rows]
        yield f"@@ -{_extent(ours)} +{_extent(theirs)} @@", ()
        for is_same, run in groupby(hunk.rows, lambda row: row.change == "same"):
            rows = list(run)
            sign = " " if is_same else "-"
            yield from ((sign + row.a, row.a_marks) for row in rows if row.a_line is not None)
            if not is_same:
                yield from (("+" + row.b, row.b_marks) for row in rows if row.b_line is not None)


def _extent(lines: Sequence[int | None]) -> str:
    present = [line for line in lines if line is not None]
    return f"{present[0] if present else 0},{len(present)}"


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def _aligned(ours: list[str], theirs: list[str]) -> Iterator[Pair]:
    """Equal lines side by side; between them, lines that differ only in their indentation."""
    for left, right in _blocks(ours, theirs):
        bare = [ours[at].strip() for at in left], [theirs[at].strip() for at in right]
        for some, others in _blocks(*bare):
            yield from zip_longest(left[some.start : some.stop], right[others.start : others.stop])


def _blocks(ours: list[str], theirs: list[str]) -> Iterator[tuple[range, range]]:
    """Stretches of both lists that are by turns equal and different."""
    from rapidfuzz.distance import Indel, Levenshtein

    if len(ours) * len(theirs) <= _MOST_PAIRS:
        steps = Indel.opcodes(ours, theirs)
    else:
        steps = Levenshtein.opcodes(ours, theirs, score_hint=1)
    for _, run in groupby(steps, lambda step: step.tag == "equal"):
        together = list(run)
        first, last = together[0], together[-1]
        yield range(first.src_start, last.src_end), range(first.dest_start, last.dest_end)


def _row(ours: list[str], theirs: list[str], pair: Pair, first_lines: tuple[int, int]) -> Row:
    left, right = pair
    a, a_line = ("", None) if left is None else (ours[left], left + first_lines[0])
    b, b_line = ("", None) if right is None else (theirs[right], right + first_lines[1])
    if left is None or right is None:
        return Row("added" if left is None else "removed", a_line, b_line, a, b)
    if a == b:
        return Row("same", a_line, b_line, a, b)
    return Row("changed", a_line, b_line, a, b, *_marks(a, b))


def _marks(a: str, b: str) -> tuple[Marks, Marks]:
    ours, theirs = _PIECE.findall(a), _PIECE.findall(b)
    changed = [
        (left, right)
        for left, right in _blocks(ours, theirs)
        if ours[left.start : left.stop] != theirs[right.start : right.stop]
    ]
    a_marks = _spans(ours, [left for left, _ in changed])
    b_marks = _spans(theirs, [right for _, right in changed])
    marked = sum(end - start for start, end in a_marks + b_marks)
    return (a_marks, b_marks) if marked <= (1 - _LEAST_KEPT) * (len(a) + len(b)) else ((), ())


def _spans(pieces: list[str], stretches: list[range]) -> Marks:
    starts = list(accumulate(map(len, pieces), initial=0))
    return tuple((starts[stretch.start], starts[stretch.stop]) for stretch in stretches if stretch)
