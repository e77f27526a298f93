"""Printing results as JSON or for people. Indexed text never reaches the terminal as codes."""

import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING

import typer

from ilk.errors import IlkError
from ilk.escaping import for_terminal, one_line

if TYPE_CHECKING:
    from rich.console import Console

    from ilk.items import Hit


def complain(message: str) -> None:
    print(f"ilk: {one_line(message)}", file=sys.stderr)


def print_json(value: object) -> None:
    import msgspec

    print(msgspec.json.encode(value).decode(), flush=True)


def emit[T](value: T, as_json: bool, render: Callable[[T], None]) -> None:
    (print_json if as_json else render)(value)


def answer[T](
    argument: str, ask: Callable[[str], T], as_json: bool, render: Callable[[T], None]
) -> None:
    """Answer the argument or, if it is `-`, each line of standard input in turn."""
    if argument != "-":
        emit(ask(argument.encode(errors="replace").decode()), as_json, render)
        return
    failed = False
    for line in sys.stdin:
        try:
            emit(ask(line.rstrip("\r\n")), as_json, render)
        except IlkError as error:
            failed = True
            emit({"error": str(error)}, as_json, lambda failure: complain(failure["error"]))
        if not as_json:
            print(flush=True)
    if failed:
        raise typer.Exit(1)


@cache
def console() -> Console:
    from rich.console import Console

    # Piped output is for programs and pagers, which want whole lines.
    width = None if sys.stdout.isatty() else 10_000
    return Console(markup=False, highlight=False, emoji=False, width=width)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Numbers are set to the right, and floats get three decimals."""
    from rich.table import Table

    rows = list(rows)
    table = Table(box=None, header_style="bold", pad_edge=False)
    for number, header in enumerate(headers):
        numeric = any(isinstance(row[number], int | float) for row in rows)
        table.add_column(one_line(header), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(_cell, row))
    with console().capture() as drawn:
        console().print(table)
    print("\n".join(line.rstrip() for line in drawn.get().rstrip("\n").split("\n")))


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return f"{value:,}" if isinstance(value, int) else one_line(str(value or ""))


def print_hits(hits: Sequence[Hit]) -> None:
    if not hits:
        complain("nothing matches.")
    for rank, hit in enumerate(hits, 1):
        place = one_line(hit.id) + (f":{hit.line}" if hit.line else "")
        typer.echo(f"{rank:>2}. {typer.style(one_line(hit.title or hit.key), bold=True)}")
        typer.echo(f"    {typer.style(place, fg='cyan')}  {hit.score:.3f}  {one_line(hit.url)}")
        if hit.predicted_tags:
            typer.echo(f"    predicted tags: {one_line(', '.join(hit.predicted_tags))}")
        if hit.snippet:
            typer.echo("    " + _highlighted(hit).replace("\n", "\n    "))
        if hit.explanation:
            shares = (f"{name} {share:+.2f}" for name, share in hit.explanation.items())
            typer.echo("    " + typer.style("why: " + ", ".join(shares), dim=True))


def _highlighted(hit: Hit) -> str:
    pieces, at = [], 0
    for start, stop in hit.highlights:
        word = typer.style(for_terminal(hit.snippet[start:stop]), fg="yellow", bold=True)
        pieces += [for_terminal(hit.snippet[at:start]), word]
        at = stop
    return "".join([*pieces, for_terminal(hit.snippet[at:])])
