"""Choosing a repository's scripts, and reading each into its three views."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from msgspec import Struct
from xxhash import xxh32_intdigest

from ilk.sources.screening import NOT_PROGRAMS
from ilk.text.languages import language_of_file
from ilk.text.paths import has_generated_header, roles_by_path
from ilk.text.syntax import PARSED_LANGUAGES, Syntax, parse
from ilk.topics.trees import Tree

# These bound the time for a repository of any size. Imports and purpose come first in a script.
MAX_SCRIPTS = 60
SCRIPT_CHARACTERS = 12_000
_MAX_FILES_OPENED = 5 * MAX_SCRIPTS
# A Python project with a web front end may have several times as many files in JavaScript.
_PYTHON_SHARE = 0.15

_NOT_SCRIPTS = NOT_PROGRAMS | {"css", "scss", "tex"}
_PERIPHERAL = re.compile(r"(?:^|/)(?:\.\w+|docs?|static|assets|migrations)/|(?:^|/)setup\.py$")
_IMPORT_LINE = re.compile(r"^[ \t]*(?:import|from|#include|use|using|package) .*", re.MULTILINE)
_LICENCE = re.compile(rb"copyright|licen[cs]e|coding[:=]|^#!", re.IGNORECASE)


class Script(Struct):
    """The views are `code`; `notes` (names, comments, docstrings); and `imports` with `calls`."""

    path: str
    code: str
    notes: str = ""
    imports: list[str] = []
    calls: list[tuple[str, str]] = []


def own_paths(paths: list[str]) -> list[str]:
    """Sorted, without the vendored and the generated."""
    roles = roles_by_path(paths)
    foreign = roles["vendored"] | roles["generated"]
    return sorted(path for place, path in enumerate(paths) if place not in foreign)


def script_languages(paths: list[str]) -> dict[str, str]:
    languages = ((path, language_of_file(path.rpartition("/")[2])) for path in paths)
    return {path: language for path, language in languages if language not in _NOT_SCRIPTS}


def main_language(languages: dict[str, str]) -> str:
    central = [name for path, name in languages.items() if not _PERIPHERAL.search(path)]
    counts = Counter(central or languages.values())
    if counts["python"] > _PYTHON_SHARE * counts.total():
        return "python"
    return max(counts, key=lambda name: (name in PARSED_LANGUAGES, counts[name], name), default="")


def read_scripts(tree: Tree, languages: dict[str, str]) -> list[Script]:
    """A sample that is the same each time, the most central scripts first."""

    def scripts() -> Iterator[Script]:
        for path in _most_central_first(languages)[:_MAX_FILES_OPENED]:
            text = tree.read(path)[:SCRIPT_CHARACTERS]
            if text.strip() and not has_generated_header(text):
                yield read_script(path, text, languages[path])

    return list(islice(scripts(), MAX_SCRIPTS))


def _most_central_first(languages: dict[str, str]) -> list[str]:
    paths, main = list(languages), main_language(languages)
    tests = {paths[place] for place in roles_by_path(paths)["test"]}

    def remoteness(path: str) -> tuple[int, int]:
        tier = (languages[path] != main) + (path in tests) + 2 * bool(_PERIPHERAL.search(path))
        # The hash spreads the sample over all folders, and the depth tilts it to the top.
        return tier, xxh32_intdigest(path.encode()) * (1 + path.count("/"))

    return sorted(paths, key=remoteness)


def read_script(path: str, text: str, language: str) -> Script:
    if (syntax := parse(text, language)) is None:
        return Script(path, text)
    code, remarks = _code_and_remarks(syntax)
    names = " ".join(dict.fromkeys(definition.name for definition in syntax.definitions))
    calls = [(call.caller, call.callee) for call in syntax.calls]
    return Script(path, _IMPORT_LINE.sub("", code), f"{names}\n{remarks}", syntax.imports, calls)


def _code_and_remarks(syntax: Syntax) -> tuple[str, str]:
    source, at = syntax.source, 0
    code: list[bytes] = []
    runs: list[bytes] = [b""]
    for start, end in syntax.remarks:
        if source[at:start].strip():
            code.append(source[at:start])
            runs.append(b"")
        runs[-1] += source[start:end] + b"\n"
        at = end
    if _LICENCE.search(runs[0]):
        runs[0] = b"".join(re.findall(rb'(?s)""".*?"""', runs[0]))
    return b"".join([*code, source[at:]]).decode(errors="ignore"), b"".join(runs).decode(
        errors="ignore"
    )
