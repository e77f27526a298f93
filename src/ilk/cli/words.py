"""Commands that help with words."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ilk.cli.app import AsJson, Count, IndexPath, app, open_index
from ilk.cli.output import answer, print_table
from ilk.escaping import one_line

if TYPE_CHECKING:
    from ilk.words.results import TagScore

Text = Annotated[list[str], typer.Argument(help="The text; - for standard input.")]


@app.command()
def suggest(
    prefix: Annotated[
        list[str], typer.Argument(help="What is typed so far; - for standard input.")
    ],
    n: Count = 10,
    index: IndexPath = None,
    as_json: AsJson = False,
) -> None:
    """Complete a query with words, phrases and titles."""
    opened = open_index(index)
    answer(" ".join(prefix), lambda text: opened.suggest(text, n), as_json, _print_lines)


@app.command()
def correct(text: Text, n: Count = 10, index: IndexPath = None, as_json: AsJson = False) -> None:
    """Correct spelling from the index's own words."""
    opened = open_index(index)
    answer(" ".join(text), lambda line: opened.correct(line.strip(), n), as_json, _print_lines)


@app.command()
def tag(
    text: Text,
    among: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="Choose among these tags only.")
    ] = None,
    method: Annotated[
        Literal["linear", "bayes"], typer.Option(help="The default model, or plain Naive Bayes.")
    ] = "linear",
    n: Count = 10,
    index: IndexPath = None,
    as_json: AsJson = False,
) -> None:
    """Predict a text's tags from the index's tagged items."""
    opened = open_index(index)
    answer(
        " ".join(text), lambda line: opened.tag(line, n, among, method=method), as_json, _print_tags
    )


def _print_lines(lines: Sequence[str]) -> None:
    for line in lines:
        print(one_line(line))


def _print_tags(tags: Sequence[TagScore]) -> None:
    print_table(["tag", "score"], [(found.tag, found.score) for found in tags])
