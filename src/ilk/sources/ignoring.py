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


class _Pattern(NamedTuple):
    regex: str
    ignores: bool
    folders_only: bool


class Rules:
    """The patterns of one file, as a single expression whose first match is the last pattern."""

    def __init__(self, text: str) -> None:
        patterns = [p for line in reversed(text.split("\n")) if (p := _pattern(line))]
        self._for_folders = _joined(patterns)
        self._for_files = _joined([pattern for pattern in patterns if not pattern.folders_only])

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        """True if the path is ignored, False if it is let back in, None if no pattern speaks."""
        regex, verdicts = self._for_folders if is_folder else self._for_files
        match = regex.fullmatch(path)
        return verdicts[match.lastindex - 1] if match and match.lastindex else None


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


def _joined(patterns: Sequence[_Pattern]) -> tuple[re.Pattern[str], list[bool]]:
    regex = "|".join(f"({pattern.regex})" for pattern in patterns)
    return re.compile(regex, re.DOTALL), [pattern.ignores for pattern in patterns]
