"""Commands that find items by their words and their meaning."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from ilk.cli.app import (
    AsJson,
    ClusterAddress,
    Count,
    IndexPath,
    Kinds,
    Languages,
    Origins,
    Tags,
    WorkerCount,
    app,
    filters,
    open_index,
    train,
)
from ilk.cli.output import answer, complain, emit, print_hits, print_table

if TYPE_CHECKING:
    from ilk.evaluation.results import Evaluation, Training
    from ilk.meaning.results import Embedded

Judgements = Annotated[
    Path | None,
    typer.Argument(
        help="A table with the columns query and relevant (ids), and perhaps grade and exclude. "
        "Without one, the links between a dump's questions are the judgements."
    ),
]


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
    explain: Annotated[
        bool, typer.Option("--explain", help="Show each feature's share of the score.")
    ] = False,
    correct: Annotated[bool, typer.Option(help="Correct words that match nothing.")] = True,
    index: IndexPath = None,
    as_json: AsJson = False,
) -> None:
    """Find the best threads, docs and code for a query."""
    opened, only = open_index(index), filters(origin, kind, language, tag)
    # A correction is told at this level.
    logging.getLogger("ilk").setLevel(logging.INFO)
    answer(
        " ".join(query),
        lambda text: opened.search(text, n, explain=explain, correct=correct, **only),
        as_json,
        print_hits,
    )


@app.command()
def concepts(
    term: Annotated[
        list[str] | None, typer.Argument(help="List terms related to this; - for standard input.")
    ] = None,
    n: Count = 10,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV, a row for each term.")] = False,
    index: IndexPath = None,
    as_json: AsJson = False,
) -> None:
    """List the index's concepts, or the terms related to a term."""
    if as_csv and as_json:
        raise typer.BadParameter("give --csv or --json, not both.")
    opened, render = open_index(index), _print_csv if as_csv else _print_concepts
    answer(" ".join(term or ()), lambda text: opened.concepts(text, n), as_json, render)


@app.command()
def embed(
    model: Annotated[
        str,
        typer.Option(
            metavar="NAME|DIR",
            help="An ONNX sentence encoder (default: the index's, else Xenova/all-MiniLM-L6-v2).",
        ),
    ] = "",
    workers: WorkerCount = 0,
    cluster: ClusterAddress = "",
    index: IndexPath = None,
    as_json: AsJson = False,
) -> None:
    """Add transformer vectors, which search and similar then use."""
    emit(open_index(index).embed(model, workers=workers, cluster=cluster), as_json, _print_embedded)


@app.command("eval")
def evaluate(
    judgements: Judgements = None,
    ranker: Annotated[
        str, typer.Option(metavar="NAME", help="current, shipped, no-vectors, bm25 or a file.")
    ] = "current",
    against: Annotated[str, typer.Option(metavar="NAME", help="A ranker to compare with.")] = "",
    k: Annotated[int, typer.Option("-k", min=1, metavar="K", help="Hits that count.")] = 10,
    origin: Origins = None,
    kind: Kinds = None,
    index: IndexPath = None,
    as_json: AsJson = False,
) -> None:
    """Measure search on judged queries, or compare two rankers."""
    opened = open_index(index)
    found = opened.eval(judgements, ranker=ranker, against=against, k=k, origin=origin, kind=kind)
    emit(found, as_json, _print_evaluation)


@train.command()
def ranker(
    judgements: Judgements = None,
    method: Annotated[
        Literal["pairwise", "ols"], typer.Option(help="A pairwise loss, or least squares.")
    ] = "pairwise",
    origin: Origins = None,
    kind: Kinds = None,
    index: IndexPath = None,
    as_json: AsJson = False,
) -> None:
    """Fit search's ranker to judgements or post links, and keep it if it is better."""
    trained = open_index(index).train_ranker(judgements, method=method, origin=origin, kind=kind)
    emit(trained, as_json, _print_training)


def _print_concepts(found: Sequence[Any]) -> None:
    if not found:
        complain("nothing to list: too few items share words, or none has this one.")
    elif hasattr(found[0], "terms"):
        rows = [
            (c.number, c.name, c.strength, ", ".join(t.term for t in c.terms[3:])) for c in found
        ]
        print_table(["", "concept", "strength", "other terms"], rows)
    else:
        print_table(["term", "score", "items"], [(t.term, t.score, t.items) for t in found])


def _print_csv(found: Sequence[Any]) -> None:
    from ilk.meaning.concepts import as_csv

    print(as_csv(found), end="")


def _print_embedded(done: Embedded) -> None:
    from ilk.escaping import one_line

    print(
        f"Embedded {done.embedded:,} items with {one_line(done.model)} "
        f"on the {'GPU' if done.on_gpu else 'CPU'} in {done.seconds:.1f} s; "
        f"{done.kept:,} had vectors already."
    )


def _print_evaluation(found: Evaluation) -> None:
    headers = ["ranker", *(f"{name}@{found.k}" for name in ("nDCG", "MRR", "P", "recall"))]
    print_table(headers, [(m.ranker, m.ndcg, m.mrr, m.precision, m.recall) for m in found.rankers])
    print(f"\n{found.queries:,} queries.")
    if both := found.comparison:
        print(
            f"nDCG {both.gain:+.3f}: better on {both.wins:,}, worse on {both.losses:,}. "
            f"Wilcoxon p = {both.p_value:.2g}, Cliff's delta = {both.cliffs_delta:+.2f}."
        )


def _print_training(trained: Training) -> None:
    _print_evaluation(trained.evaluation)
    if trained.replaced:
        print(f"Search now uses the new ranker. To go back, delete {trained.path}")
    else:
        print("Cross-validation shows no gain, so the old ranker stays.")
