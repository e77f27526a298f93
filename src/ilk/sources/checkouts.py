"""What ilk needs of a git checkout, read from its files. Git is never run."""

# pathlib would double the time that thousands of small folders take.
# ruff: noqa: PTH118, PTH120, PTH206

import os
import re
from functools import lru_cache

from ilk.sources.addresses import printable, without_credentials
from ilk.sources.disk import read_settings
from ilk.sources.ignoring import Scopes, is_ignored, rules_of

_REMOTE = re.compile(r'^\s*\[remote "([^"\n]*)"\][^[]*?^\s*url\s*=\s*"?([^"\s]+)', re.MULTILINE)


def describe(folder: str) -> dict[str, str]:
    """The facts of a checkout: that it is one, and where it was cloned from."""
    remotes = dict(_REMOTE.findall(read_settings(f"{_git_folder(folder)}/config")))
    remote = remotes.get("origin") or next(iter(remotes.values()), "")
    return {"git": "yes"} | ({"remote": printable(without_credentials(remote))} if remote else {})


def checkout_scopes(top: str, start: int) -> Scopes:
    """The rules that a checkout keeps outside its work tree."""
    return scopes_with(f"{_git_folder(top)}/info/exclude", start, ())


def scopes_with(path: str, start: int, outer: Scopes) -> Scopes:
    text = read_settings(path)
    return ((start, rules_of(text)), *outer) if text else outer


def inherited_scopes(folder: str) -> tuple[str, Scopes]:
    """A folder's path within the checkout around it, and the rules that reach it from there.

    A folder that the checkout ignores is no part of it, and was asked for: it inherits nothing.
    """
    top = _checkout_at_or_above(os.path.dirname(folder))
    if top is None or top == folder:
        return "", ()
    prefix, scopes = "", checkout_scopes(top, 0)
    for name in folder[len(top) :].strip(os.sep).split(os.sep):
        scopes = scopes_with(f"{top}/{prefix}.gitignore", len(prefix), scopes)
        if is_ignored(scopes, prefix + name, is_folder=True):
            return "", ()
        prefix += f"{name}/"
    return prefix, scopes


@lru_cache(maxsize=1)  # the children of one folder come in a row
def _checkout_at_or_above(folder: str) -> str | None:
    while not os.access(f"{folder}/.git", os.F_OK):
        if (parent := os.path.dirname(folder)) == folder:
            return None
        folder = parent
    return folder


def _git_folder(top: str) -> str:
    """In a submodule or a linked work tree, .git is a file that points to the folder."""
    pointer = read_settings(f"{top}/.git").removeprefix("gitdir:").strip()
    if not pointer:
        return f"{top}/.git"
    own = os.path.join(top, pointer)
    return os.path.join(own, read_settings(f"{own}/commondir").strip())
