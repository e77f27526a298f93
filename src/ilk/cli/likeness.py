"""Commands that find what is like one thing, and compare two."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Annotated

import typer

from ilk.cli.app import (
    AsJson,
    Count,
    IndexPath,
    Kinds,
    Languages,
    Origins,
    Tags,
    app,
    filters,
    open_index,
)
from ilk.cli.output import answer, emit, print_hits
from ilk.errors import UsageError
from ilk.escaping import for_terminal, one_line

if TYPE_CHECKING:
    from ilk.likeness.results import Comparison
    from ilk.text.diffs import Hunk, Marks

_MEASURES = {
    "tokens": "runs of tokens in common",
    "rename_blind": "longer runs, with names ignored",
    "rewritten": "what outlasts a rewrite",
    "a_in_b": "share of A that B holds",
    "b_in_a": "share of B that A holds",
    "levenshtein": "characters that need no edit",
    "meaning": "closeness in meaning",
}
_COLOURS = {"-": "red", "+": "green", "@": "cyan"}


@app.command()
def similar(
    subject: Annotated[
        str, typer.Argument(metavar="ID|FILE", help="An item or a file; - for standard input.")
    ],
    n: Count = 10,
    origin: Origins = None,
    kind: Kinds = None,
    language: Languages = None,
    tag: Tags = None,
    index: IndexPath = None,
    as_json: AsJson = False,
) -> None:
    """Find what is most like an item or a file."""
    ask = partial(open_index(index).similar, n=n, **filters(origin, kind, language, tag))
    if subject == "-":
        answer(subject, ask, as_json, print_hits)
    else:  # a file's name may be any bytes, so it goes as it is
        emit(ask(subject), as_json, print_hits)


@app.command()
def compare(
    a: Annotated[str, typer.Argument(metavar="A", help="An item or a file; - for standard input.")],
    b: Annotated[
        str, typer.Argument(metavar="B", help="Another. With - -, a tab parts each line's two.")
    ],
    language: Annotated[
        str, typer.Option(metavar="NAME", help="Read both as code in this language.")
    ] = "",
    diff: Annotated[bool, typer.Option(help="Give the diff.")] = True,
    index: IndexPath = None,
    as_json: AsJson = False,
) -> None:
    """Measure how alike two items or files are, and show their diff."""
    opened = open_index(index)

    def ask(line: str) -> Comparison:
        names = line.split("\t") if a == b == "-" else [line if n == "-" else n for n in (a, b)]
        if len(names) != 2:
            raise UsageError(f"{line!r} is not a pair. Put one tab between two ids or files.")
        compared = opened.compare(names[0], names[1], language=language)
        compared.diff = compared.diff if diff else []
        return compared

    answer("-" if "-" in (a, b) else "", ask, as_json, _print_comparison)


def _print_comparison(compared: Comparison) -> None:
    typer.secho(f"{'score':<13}{compared.score:.3f}", bold=True)
    for name, meaning in _MEASURES.items():
        typer.echo(f"{name:<13}{getattr(compared, name):.3f}  {meaning}")
    words = ", ".join(f"{one_line(w.word)} {w.a}/{w.b}" for w in compared.shared_words)
    typer.echo(f"\nShared words, with their counts in A/B: {words or 'none'}")
    typer.echo(f"Lines: {compared.removed:,} removed, {compared.added:,} added")
    print_diff(compared.a, compared.b, compared.diff)


def print_diff(a: str, b: str, hunks: Sequence[Hunk]) -> None:
    from ilk.text.diffs import marked_unified

    if hunks:
        typer.secho(f"\n--- {one_line(a)}\n+++ {one_line(b)}", bold=True)
        typer.echo("\n".join(_coloured(*line) for line in marked_unified(hunks)))


def _coloured(line: str, marks: Marks) -> str:
    if line[0] not in _COLOURS:
        return for_terminal(line)
    cuts = [0, *(1 + at for mark in marks for at in mark), len(line)]
    pieces = (for_terminal(line[start:stop]) for start, stop in pairwise(cuts))
    return "".join(
        typer.style(piece, fg=_COLOURS[line[0]], reverse=number % 2 == 1 or None)
        for number, piece in enumerate(pieces)
    )
