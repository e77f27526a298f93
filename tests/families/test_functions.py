import pytest
from modules import module

from ilk.families.grouping import group_copies
from ilk.store.filters import Filters, select
from ilk.store.lookup import ids_of

BODIES = {
    "shared": ["total = total * 31 + size", "size = size - total / 2", "report(total, size, 7)"],
    "first": ["north(east(1), south(2), west(3))", "up = down(4, 5, 6) % left(right(8))"],
    "second": ["a1 = b1[9] & b1[10] | c1[11][12]", "d1 = -e1 ^ f1[g1[13]] << 14"],
}
# A file's suffix, what surrounds its functions, and a function.
LANGUAGES = {
    "lua": ("{}", "function {name}(size)\n{body}\nend\n"),
    "py": ("{}", "def {name}(size):\n{body}\n"),
    "rb": ("{}", "def {name}(size)\n{body}\nend\n"),
    "js": ("{}", "function {name}(size) {{\n{body}\n}}\n"),
    "ts": ("{}", "function {name}(size: number) {{\n{body}\n}}\n"),
    "php": ("<?php {}", "function {name}($size) {{\n{body}\n}}\n"),
    "c": ("{}", "void {name}(int size) {{\n{body}\n}}\n"),
    "cpp": ("{}", "void {name}(int size) {{\n{body}\n}}\n"),
    "java": ("class A {{ {} }}", "void {name}(int size) {{\n{body}\n}}\n"),
    "cs": ("class A {{ {} }}", "void {name}(int size) {{\n{body}\n}}\n"),
    "go": ("package a; {}", "func {name}(size int) {{\n{body}\n}}\n"),
    "rs": ("{}", "fn {name}(size: i32) {{\n{body}\n}}\n"),
}


def source(suffix, *names):
    around, function = LANGUAGES[suffix]
    bodies = {name: "\n".join(f"    {line};" for line in BODIES[name]) for name in names}
    text = "".join(function.format(name=name, body=bodies[name]) for name in names)
    if suffix == "php":
        text = text.replace("total", "$total").replace(" size", " $size").replace("up =", "$up =")
    return around.format(text)


def function_families(index, **filters):
    snapshot = index.snapshot()
    groups = group_copies(snapshot, select(snapshot, Filters.of(**filters)), unit="function")
    units = groups.units
    found = list(zip(ids_of(snapshot, units.rows), units.names, units.first_lines, strict=True))
    return [[found[unit] for unit in groups.members.row(n)] for n in range(groups.count)]


@pytest.mark.parametrize("suffix", LANGUAGES)
def test_a_function_in_two_different_files_is_a_family(index_of_folders, suffix):
    files = {
        f"a.{suffix}": source(suffix, "shared", "first"),
        f"b.{suffix}": source(suffix, "second", "shared"),
    }
    (family,) = function_families(index_of_folders({"o": files}))
    assert [(id, name.removeprefix("A."), line) for id, name, line in family] == [
        (f"o:a.{suffix}", "shared", 1),
        (f"o:b.{suffix}", "shared", 4 if suffix == "py" else 5),
    ]


def test_a_syntax_error_or_a_missing_grammar_drops_no_file(index_of_folders):
    files = {
        "good.lua": source("lua", "shared"),
        "partly.lua": source("lua", "shared") + "function ) broken ( {{",
        "wholly.py": ") ( " + module(1),
        "wholly2.py": ") ( " + module(1),
        "a.hs": module(2),
        "b.hs": module(2),
    }
    found = function_families(index_of_folders({"o": files}))
    assert sorted(id for family in found for id, _, _ in family) == sorted(f"o:{f}" for f in files)
    assert len(found) == 3


def test_a_text_is_parsed_once_however_the_index_changes(index_of_folders, monkeypatch):
    from ilk.text import syntax

    text, parsed, parse = source("lua", "shared"), [], syntax.parse
    index = index_of_folders({"a": {"x.lua": text}})
    assert function_families(index) == []
    index = index_of_folders({"b": {"x.lua": text, "y.lua": source("lua", "first")}})
    monkeypatch.setattr(syntax, "parse", lambda *given: parsed.append(given[0]) or parse(*given))
    assert [len(family) for family in function_families(index)] == [2]
    assert parsed == [source("lua", "first").encode()]
