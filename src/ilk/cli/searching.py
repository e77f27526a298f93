"""Commands that find items by their words."""

from typing import Annotated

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
from ilk.cli.output import answer, print_hits


@app.command()
def search(
    query: Annotated[
        list[str], typer.Argument(help='Words, "phrases" and -exclusions; - for standard input.')
    ],
    n: Count = 10,
    origin: Origins = None,
    kind: Kinds = None,
    language: Languages = None,
    tag: Tags = None,
    index: IndexPath = None,
    as_json: AsJson = False,
) -> None:
    """Find the best threads, docs and code for a query."""
    opened, only = open_index(index), filters(origin, kind, language, tag)
    answer(" ".join(query), lambda text: opened.search(text, n, **only), as_json, print_hits)
