import pytest

from ilk.text.syntax import PARSED_LANGUAGES, parse

# Each sample imports `dep`, and defines a documented `run` that calls `help`.
SAMPLES = {
    "lua": ("local d = require('dep')\n--- Runs.\nfunction p.run(a)\n  help(a)\nend", "p.run"),
    "python": ("import dep\nclass A:\n  def run(a):\n    '''Runs.'''\n    help(a)", "A.run"),
    "javascript": ("import d from 'dep'\n/** Runs. */\nconst run = (a) => { help(a) }", "run"),
    "typescript": (
        "import d from 'dep'\nclass A {\n// Runs.\nrun(a: number) { return <b>{help(a)}</b> } }",
        "A.run",
    ),
    "java": ("import dep;\nclass A {\n/**\n * Runs.\n */\nvoid run() { help(); } }", "A.run"),
    "c": ("#include <dep>\n/* Runs. */\nchar *run(int a) { help(a); }", "run"),
    "cpp": (
        '#include "dep"\nstruct A {\n// Runs.\ntemplate <class T>\nT &run() { help<T>(); } };',
        "A.run",
    ),
    "csharp": ("using dep;\nclass A {\n/// Runs.\nint run() => help(); }", "A.run"),
    "go": ('package p\nimport "dep"\n// Runs.\nfunc (a *A) run() { help() }', "A.run"),
    "rust": (
        "use dep::{a};\nimpl<T> A<T> {\n/// Runs.\n#[inline]\nfn run() { help(); } }",
        "A.run",
    ),
    "php": (
        "<?php require_once('dep');\nclass A {\n# Runs.\nfunction run() { help(); } }",
        "A.run",
    ),
    "ruby": ("require 'dep'\nclass A\n  # Runs.\n  def run(a)\n    help(a)\n  end\nend", "A.run"),
}


@pytest.mark.parametrize("language", sorted(PARSED_LANGUAGES))
def test_every_language_gives_definitions_imports_and_calls(language):
    text, qualified_name = SAMPLES[language]
    syntax = parse(text, language)
    run = syntax.definitions[-1]
    assert (run.name, run.qualified_name, run.doc) == ("run", qualified_name, "Runs.")
    assert run.kind == ("method" if qualified_name.startswith("A.") else "function")
    assert "run" in run.signature and "help" not in run.signature
    assert syntax.imports == ["dep"]
    assert (qualified_name, "help") in syntax.calls


def test_spans_count_bytes_and_lines_and_calls_go_to_the_innermost_function():
    syntax = parse("é = a()\ndef f(x):\n  # note\n  def g():\n    b.c()\n  d()\n", "python")
    outer, inner = syntax.definitions
    assert (outer.start, outer.line, outer.end_line, outer.signature) == (9, 2, 6, "def f(x)")
    assert (inner.qualified_name, inner.depth) == ("f.g", 1)
    assert syntax.text_of(inner) == "def g():\n    b.c()"
    assert syntax.calls == [("", "a"), ("f.g", "b.c"), ("f", "d")]


def test_a_syntax_error_keeps_the_functions_around_it():
    text = "function a() return 1 end\nx = = ) 3\nfunction b() return 2 end"
    assert [found.name for found in parse(text, "lua").definitions] == ["a", "b"]


def test_deep_nesting_overflows_nothing():
    text = "function a() {}\nx = " + "f([" * 20_000 + "])" * 20_000
    syntax = parse(text, "javascript")
    assert [found.name for found in syntax.definitions] == ["a"]
    assert syntax.calls == [("", "f")]


def test_php_without_its_tag_and_cpp_in_a_c_header_are_read():
    assert parse("function f() {}", "php").definitions[0].name == "f"
    assert parse("class A { public: A() {} };", "c").definitions[-1].qualified_name == "A.A"


def test_a_language_without_a_grammar_gives_none():
    assert parse("SELECT 1", "sql") is None
