"""Commands that find APIs, and what explains them."""

from pathlib import Path
from textwrap import indent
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
    train,
)
from ilk.cli.output import answer, complain, emit
from ilk.escaping import for_terminal, one_line

if TYPE_CHECKING:
    from ilk.apis.results import ApiAnswer, ApiHit, Trained

_MARGIN = " " * 4


@app.command()
def api(
    question: Annotated[
        list[str],
        typer.Argument(help="What you want to do, or an API's name; - for standard input."),
    ],
    n: Count = 10,
    origin: Origins = None,
    kind: Kinds = None,
    language: Languages = None,
    tag: Tags = None,
    index: IndexPath = None,
    as_json: AsJson = False,
) -> None:
    """Find the APIs that do something, with the docs and threads that explain them."""
    opened, only = open_index(index), filters(origin, kind, language, tag)
    answer(" ".join(question), lambda text: opened.api(text, n, **only), as_json, _print_answers)


@train.command("api")
def train_api(
    labels: Annotated[Path, typer.Argument(help="A table with the columns id, api and relevant.")],
    index: IndexPath = None,
    as_json: AsJson = False,
) -> None:
    """Teach `api` which passages explain an API, and which only mention it."""
    emit(open_index(index).train_api(labels), as_json, _print_trained)


def _print_answers(hits: list[ApiHit]) -> None:
    from ilk.apis.results import by_api

    if not hits:
        complain("no API matches. Try other words, or `ilk search`.")
    for rank, found in enumerate(by_api(hits), 1):
        typer.echo("\n" * (rank > 1) + f"{rank:>2}. {typer.style(one_line(found.api), bold=True)}")
        typer.echo(indent("\n".join(_lines(found)), _MARGIN))


def _lines(found: ApiAnswer) -> list[str]:
    lines = [typer.style(one_line(found.signature), fg="green")] * bool(found.signature)
    lines += [one_line(found.summary)] * bool(found.summary)
    if found.url:
        line = next((f":{hit.line}" for hit in found.docs if _is_entry(hit) and hit.line), "")
        lines.append(typer.style(one_line(found.url) + line, fg="cyan"))
    if found.example:
        lines += ["Example:", indent(for_terminal(found.example), "  ")]
    docs = [hit for hit in found.docs if not _is_entry(hit)]
    for label, hits in (("Docs", docs), ("Thread", found.threads)):
        for hit in hits:
            title = " > ".join(filter(None, (hit.title, hit.section))) or hit.key
            lines.append(f"{label}: {one_line(title)}")
            lines += [f"  {one_line(hit.snippet)}"] * bool(hit.snippet)
            lines.append(f"  {typer.style(one_line(hit.url or hit.id), fg='cyan')}")
    return lines


def _is_entry(hit: ApiHit) -> bool:
    """The API's own entry has been shown already, by its signature and summary."""
    return bool(hit.api_url) and hit.url == hit.api_url


def _print_trained(trained: Trained) -> None:
    typer.echo(f"Trained on {trained.pairs:,} pairs, {trained.relevant:,} of them relevant.")
    typer.echo(
        f"Accuracy: {trained.accuracy_before:.3f} with the shipped model, "
        f"{trained.accuracy_after:.3f} after training, on held-out items."
    )
    typer.echo(f"To go back to the shipped model, delete {one_line(trained.model)}")
