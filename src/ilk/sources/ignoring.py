"""Patterns in the syntax of .gitignore, applied to one entry at a time as a walk goes down."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from ilk.errors import SourceError

# Each one multiplies the ways to match a deep path. Real patterns have two at most.
MAX_DOUBLE_STARS = 4
_NEGATED_CLASS = re.compile(r"(?<!\\)\[\^(?!/\])")
_DOUBLE_STARS = re.compile(r"(?:\*\*/)+")
# In pathspec's expressions: a star, and what lies between it and the next star of the same name.
_STAR_TO_STAR = re.compile(
    r"\[\^/\]\*((?:\\.|\[\^/\](?![*+])|\[[^\]/]+\]|[^\\\[/()])*+)(?=\[\^/\]\*)"
)
# Most patterns are a plain name, or a star and a plain ending.
_PLAIN = re.compile(r"(!?)(\*(?=\.))?([\w.][\w.~+-]*)(/?)")
# A line's number, and whether it ignores. Of those that match, the greatest decides.
_Verdict = tuple[int, bool]
_SILENT = (-1, False)


class _Pattern(NamedTuple):
    regex: str
    ignores: bool
    folders_only: bool


class Rules:
    """The patterns of one file: plain ones in tables, the rest as a single expression."""

    def __init__(self, text: str) -> None:
        # Each by whether the entry is a folder. Endings keep their star.
        self._plain: tuple[dict[str, _Verdict], ...] = {}, {}
        others: list[tuple[int, _Pattern]] = []
        for number, line in enumerate(text.split("\n")):
            if plain := _PLAIN.fullmatch(line.rstrip()):
                for table in self._plain[bool(plain[4]) :]:
                    table[(plain[2] or "") + plain[3]] = number, not plain[1]
            elif pattern := _pattern(line):
                others.insert(0, (number, pattern))
        self._others = _joined([p for p in others if not p[1].folders_only]), _joined(others)

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        """True if the path is ignored, False if it is let back in, None if no pattern speaks."""
        table, name = self._plain[is_folder], path.rpartition("/")[2]
        last, dot = table.get(name, _SILENT), name.find(".")
        while dot >= 0:
            last, dot = max(last, table.get(f"*{name[dot:]}", _SILENT)), name.find(".", dot + 1)
        regex, verdicts = self._others[is_folder]
        if (match := regex.fullmatch(path)) and match.lastindex:
            last = max(last, verdicts[match.lastindex - 1])
        return None if last is _SILENT else last[1]


# Rules in force, innermost first, each with the length of its own folder's path.
Scopes = tuple[tuple[int, Rules], ...]


@lru_cache(maxsize=256)
def rules_of(text: str) -> Rules:
    return Rules(text)


def is_ignored(scopes: Scopes, path: str, is_folder: bool) -> bool:
    for start, rules in scopes:
        if (verdict := rules.verdict(path[start:], is_folder)) is not None:
            return verdict
    return False


@lru_cache(maxsize=4096)
def _pattern(line: str) -> _Pattern | None:
    from pathspec.patterns.gitignore.basic import GitIgnoreBasicPattern

    line = line if line.endswith("\\ ") else line.rstrip()
    # pathspec also matches all that lies below a match, which would let `!folder/` undo rules
    # for the files inside. Spelled this way, a pattern matches whole paths, as in git.
    glob = re.sub(r"(?<=/)\*\*$", "**/*", line.removesuffix("/"))
    glob = re.sub(r"(^!?|/)\*+$", r"\1?*", glob)
    if len(_DOUBLE_STARS.findall(glob)) > MAX_DOUBLE_STARS and not glob.startswith("#"):
        raise SourceError(
            f"the pattern {line[:60]!r} of a .gitignore or --exclude has over {MAX_DOUBLE_STARS} "
            "`**`. Simplify it."
        )
    with suppress(ValueError, re.error):  # git skips a malformed pattern too
        pattern = GitIgnoreBasicPattern(glob)
        if pattern.regex is not None:
            # The first fit is as good as any, and trying the others takes exponential time.
            regex = _STAR_TO_STAR.sub(r"(?>[^/]*?\1)", pattern.regex.pattern)
            regex = _NEGATED_CLASS.sub(r"(?!/)[^", regex)  # git's never matches a slash
            return _Pattern(regex, bool(pattern.include), line.endswith("/"))
    return None


def _joined(patterns: Sequence[tuple[int, _Pattern]]) -> tuple[re.Pattern[str], list[_Verdict]]:
    """Last lines come first, so that the first match decides."""
    regex = "|".join(f"({pattern.regex})" for _, pattern in patterns)
    return re.compile(regex, re.DOTALL), [(number, p.ignores) for number, p in patterns]
