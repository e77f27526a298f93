"""Judged queries for code and docs, made from installed Python code and its docstrings."""

import ast
import builtins
import inspect
import pkgutil
import random
import re
import sysconfig
import textwrap
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from benchmarks.apis.data import everyday_questions
from benchmarks.search.data import Task, indexed, judged, write_records
from ilk.evaluation.lessons import half_remembered
from ilk.text.paths import roles_of

STDLIB, PACKAGES = (Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib"))
FUNCTIONS, QUERIES, LONGEST = 5000, 600, 1200
_WEB_WORDINGS = ("{}", "python {}", "{} python", "how to {} in python")


class Function(NamedTuple):
    package: str
    path: str
    name: str
    summary: str
    text: str
    without_docstring: str


def own_tasks(work: Path, manual: Path, embed: bool) -> dict[str, Task]:
    """Parsing the packages takes minutes, so the queries are kept."""
    code, library, tasks = work / "code.jsonl", work / "library.jsonl", {}
    for name, source, make in (
        ("functions", code, lambda: _for_functions(code)),
        ("everyday", library, lambda: _for_tasks(library)),
        ("stdlib", STDLIB, _for_files),
        ("manual", manual, lambda: _for_pages(manual)),
    ):
        if not (queries := work / f"{name}-queries.jsonl").exists():
            write_records(queries, make())
        exclude = "site-packages/" if name == "stdlib" else None
        tasks[name] = judged(indexed(work / name, source, embed=embed, exclude=exclude), queries)
    return tasks


def _for_functions(corpus: Path) -> Iterable[dict]:
    """A function is sought by the summary of its namesake in another package, which says the
    same in other words; or it loses its docstring, and is sought by that.
    """
    by_name, chance = defaultdict(dict), random.Random(0)
    for function in (*_functions(STDLIB), *_functions(PACKAGES)):
        by_name[function.name].setdefault(function.package, function)
    records, reworded, bare = [], [], []
    for name in chance.sample(sorted(by_name), len(by_name)):
        own, *others = chance.sample(list(by_name[name].values()), len(by_name[name]))
        other = next((o for o in others if 0.15 < _overlap(own.summary, o.summary) < 0.7), None)
        text = own.text
        if len(text) > LONGEST:
            continue
        if other and len(reworded) < QUERIES and len(name.strip("_")) > 5:
            reworded.append({"query": other.summary, "relevant": name})
        elif len(records) >= FUNCTIONS:
            continue
        elif chance.random() < 0.3:
            text = own.without_docstring
            bare.append({"query": own.summary, "relevant": name})
        records.append({"id": name, "text": text, "language": "python"})
    write_records(corpus, records)
    return reworded + bare[: QUERIES // 2]


def _for_tasks(corpus: Path) -> Iterable[dict]:
    """Model-labelled everyday questions, written without a look at the code that answers them."""
    questions, chance = everyday_questions("python", "train"), random.Random(0)
    named = {name for question in questions for name in question.apis}
    owners = {name.rpartition(".")[0] for name in named}
    members = {f"{owner}.{name}" for owner in owners for name in dir(_resolved(owner))}
    texts = {name: _as_code(name) for name in sorted(members) if "._" not in name}
    # One function may go by several names.
    ids = {texts[name]: name for name in sorted(texts, key=named.__contains__) if texts[name]}
    write_records(corpus, ({"id": id, "text": t, "language": "python"} for t, id in ids.items()))
    for question in questions:
        if relevant := [ids[texts[name]] for name in question.apis if texts.get(name)]:
            yield {
                "query": chance.choice(_WEB_WORDINGS).format(question.text),
                "relevant": relevant,
            }


def _resolved(name: str) -> object:
    with suppress(ImportError, AttributeError, ValueError):
        return pkgutil.resolve_name(name)
    with suppress(AttributeError):
        return attrgetter(name)(builtins)


def _as_code(name: str) -> str:
    """Its source or, if that is in C, a definition that holds its docstring."""
    if not (callable(found := _resolved(name)) and isinstance(found.__doc__, str)):
        return ""
    with suppress(OSError, TypeError):
        return textwrap.dedent(inspect.getsource(found))[:LONGEST]
    return f'def {name.rpartition(".")[2]}():\n    """{found.__doc__[:LONGEST]}"""'


def _for_files() -> Iterable[dict]:
    """A file of the standard library is sought by a name that it defines, by its own name, or by
    half of a docstring. Its tests are there too.
    """
    places, chance = defaultdict(set), random.Random(0)
    for function in _functions(STDLIB):
        places[function.name].add(function.path)
    sought = [f for f in _functions(STDLIB) if len(places[f.name]) == 1 and len(f.name) > 7]
    wordings = (
        lambda f: f.name,
        lambda f: half_remembered(f.summary),
        lambda f: f.summary,
        lambda f: " ".join(Path(f.path).with_suffix("").parts).removesuffix("__init__"),
    )
    return (
        {"query": wordings[number % len(wordings)](function), "relevant": function.path}
        for number, function in enumerate(chance.sample(sought, QUERIES * 2 // 3))
    )


def _for_pages(manual: Path) -> Iterable[dict]:
    """A module's page of Python's manual is sought by a docstring from the module."""
    pages = defaultdict(list)
    for function in _functions(STDLIB):
        page = f"library/{function.path.removesuffix('.py').replace('/', '.')}.html"
        if (manual / page).exists() and f'.{function.name}"' in _read(manual / page):
            pages[page].append({"query": function.summary, "relevant": page})
    return (query for own in pages.values() for query in own[:4])


@cache
def _read(path: Path) -> str:
    return path.read_text("utf-8", "replace")


@cache
def _functions(root: Path) -> list[Function]:
    paths = (path.relative_to(root).as_posix() for path in sorted(root.rglob("*.py")))
    return [f for path in paths if not roles_of(path) for f in _functions_in(root, path)]


def _functions_in(root: Path, path: str) -> Iterator[Function]:
    source = (root / path).read_text("utf-8", "replace")
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(source).body
    except SyntaxError, ValueError:
        return
    lines = source.split("\n")
    for node in [*body, *(n for c in body if isinstance(c, ast.ClassDef) for n in c.body)]:
        if isinstance(node, ast.FunctionDef) and len(node.body) > 1 and ast.get_docstring(node):
            summary = " ".join(re.split(r"\.\s|\n\n", ast.get_docstring(node))[0].split())
            if 3 <= len(summary.split()) <= 14:
                start, doc, end = node.lineno - 1, node.body[0], node.end_lineno
                bare = lines[start : doc.lineno - 1] + lines[doc.end_lineno : end]
                texts = ("\n".join(part).strip() for part in (lines[start:end], bare))
                yield Function(path.partition("/")[0], path, node.name, summary, *texts)


def _overlap(a: str, b: str) -> float:
    first, second = (set(re.findall(r"\w{3,}", text.lower())) for text in (a, b))
    return len(first & second) / max(len(first | second), 1)
