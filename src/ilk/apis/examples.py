"""Short examples: where a passage's code uses an API, and the lines around that place."""

import re
from collections.abc import Iterable
from textwrap import dedent

from ilk.apis.passages import Passage

MOST_LINES = 8
_LINES_BEFORE = 2
_LONGEST_LINE = 160
_NO_USE = re.compile(r"\b(?:import|def|package|throws|at) [^(=]*\Z")
_USE = re.compile(r"[(.<\[]| +\w+ *=")
_PROMPT = ">>>"


def first_use(text: str, spans: Iterable[tuple[int, int]]) -> int:
    """Where the first of these names in code is called, made or declared with; or -1."""
    for start, stop in spans:
        line = max(text.rfind("\n", 0, start), start - _LONGEST_LINE, 0)
        is_used = "." in text[start:stop] or _USE.match(text, stop)
        if is_used and not _NO_USE.search(text, line, start):
            return start
    return -1


def example_at(passage: Passage, use: int) -> str:
    """The lines around a `first_use`, without reaching past a blank one."""
    block = next((span for span in passage.blocks if span[0] <= use < span[1]), None)
    if block is None:
        return ""
    lines = [line.rstrip()[:_LONGEST_LINE] for line in passage.text[slice(*block)].split("\n")]
    start = stop = passage.text.count("\n", block[0], use)
    for number in range(start - 1, max(start - _LINES_BEFORE, 0) - 1, -1):
        if not lines[number]:
            break
        # A session at the prompt must not begin with the output of something else.
        if _PROMPT not in lines[0] or lines[number].lstrip().startswith(_PROMPT):
            start = number
    while stop < min(len(lines), start + MOST_LINES) and lines[stop]:
        stop += 1
    return dedent("\n".join(lines[start:stop]))
