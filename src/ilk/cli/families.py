"""Commands that say what has been copied, and what to merge first."""

import sys
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from ilk import reports
from ilk.cli.app import (
    AsJson,
    ClusterAddress,
    IndexPath,
    Kinds,
    Languages,
    Origins,
    Tags,
    WorkerCount,
    app,
    open_index,
)
from ilk.cli.output import answer, complain
from ilk.errors import UsageError

if TYPE_CHECKING:
    from ilk.families.results import Family, Overview

TABLE_ROWS = 10


def _option(name: str, metavar: str, help: str, **more: Any) -> Any:
    return typer.Option(*name.split(), metavar=metavar, help=help, show_default=False, **more)


Threshold = Annotated[
    float | None, _option("--threshold", "T", "The least similarity that joins copies, up to 1.")
]
Unit = Annotated[Literal["file", "function"], typer.Option("--unit", help="What to group.")]
Data = Annotated[
    Literal["include", "exclude", "only"], typer.Option("--data", help="Tables without logic.")
]
Weights = Annotated[
    list[str] | None, _option("--weight", "NAME=VALUE", "Such as lines_saved=20; repeatable.")
]
Projects = Annotated[
    list[str] | None, _option("--project", "NAME", "Only wikis of this family, such as wikipedia.")
]
WikiLanguages = Annotated[
    list[str] | None, _option("--wiki-language", "CODE", "Only wikis in this language, such as en.")
]
Holding = Annotated[
    list[str] | None, _option("--holding", "ORIGIN", "Only families with a member in this origin.")
]
Usage = Annotated[Path | None, _option("--usage", "TABLE", "Your own figures of use and edits.")]
Deep = Annotated[bool, typer.Option("--deep", help="Read all git history and imports; slower.")]
Format = Annotated[str, _option("--format", "NAME", f"table, {', '.join(reports.FORMATS)}.")]
Output = Annotated[
    Path | None, _option("--output -o", "FILE", "Write a file; its suffix can name the format.")
]


@app.command()
def families(
    context: typer.Context,
    n: Annotated[
        int | None,
        _option("-n", "N", "Families to give (default: 10 as a table, else all).", min=0),
    ] = None,
    threshold: Threshold = None,
    unit: Unit = "file",
    data: Data = "include",
    weight: Weights = None,
    explain: Annotated[
        bool,
        typer.Option("--explain", help="Show what each figure contributed, and what is missing."),
    ] = False,
    usage: Usage = None,
    deep: Deep = False,
    project: Projects = None,
    wiki_language: WikiLanguages = None,
    holding: Holding = None,
    origin: Origins = None,
    kind: Kinds = None,
    language: Languages = None,
    tag: Tags = None,
    format: Format = "",
    output: Output = None,
    fail_over: Annotated[
        int | None, _option("--fail-over", "N", "Exit with 1 if over N copies are new.", min=0)
    ] = None,
    baseline: Annotated[
        Path | None, _option("--baseline", "FILE", "Accepted copies: list only what is new.")
    ] = None,
    write_baseline: Annotated[
        Path | None, _option("--write-baseline", "FILE", "Accept today's copies, and stop.")
    ] = None,
    workers: WorkerCount = 0,
    cluster: ClusterAddress = "",
    index: IndexPath = None,
    as_json: AsJson = False,
) -> None:
    """Group copies of the same code, most worth merging first."""
    format, weights = _format(format.lower(), output, as_json), _weights(weight)
    opened, scope = open_index(index), _scope(context)
    if write_baseline:
        accepted = opened.write_baseline(write_baseline, **scope)
        complain(f"wrote {write_baseline}. Copies accepted: {accepted:,}.")
        return
    if n is None:
        n = TABLE_ROWS if format == "table" and not output else 0
    overview = opened.families_overview(weights=weights, **scope)
    found = opened.families(
        0 if baseline else n,
        diffs=reports.HTML_DIFFS if format == "html" else (),
        words=format not in reports.FOR_PROGRAMS,
        baseline=baseline,
        weights=weights,
        **scope,
    )
    new = sum(m.new for family in found for m in family.members) if baseline else overview.copies
    _write(found[: n or None], overview, format, output, explain)
    if baseline and not new:
        complain(f"no copy is new since {baseline}.")
    if fail_over is not None and new > fail_over:
        complain(
            f"new copies: {new:,}, where --fail-over allows {fail_over:,}. "
            "Merge them, or accept them with --write-baseline FILE and --baseline FILE."
        )
        raise typer.Exit(1)


@app.command()
def family(
    context: typer.Context,
    id: Annotated[
        str, typer.Argument(help="A rank or id from `ilk families`, or a member; - for input.")
    ],
    n: Annotated[
        int | None, _option("-n", "N", "Versions and members to list (default: 10).", min=0)
    ] = None,
    diff: Annotated[
        list[int] | None, _option("--diff", "VERSION", "Compare it with the reference.", min=2)
    ] = None,
    threshold: Threshold = None,
    unit: Unit = "file",
    data: Data = "include",
    weight: Weights = None,
    usage: Usage = None,
    deep: Deep = False,
    project: Projects = None,
    wiki_language: WikiLanguages = None,
    holding: Holding = None,
    origin: Origins = None,
    kind: Kinds = None,
    language: Languages = None,
    tag: Tags = None,
    index: IndexPath = None,
    as_json: AsJson = False,
) -> None:
    """Show one family: its priority, versions, members, diffs and neighbours."""
    from ilk.cli.family_views import print_family

    weights, opened, scope = _weights(weight), open_index(index), _scope(context)
    most = TABLE_ROWS if n is None else n

    def ask(id: str) -> Family:
        members = (n or 0) if as_json else 0
        found = opened.family(id, members=members, diffs=diff or (), weights=weights, **scope)
        if max(diff or [0]) > found.version_count:
            raise UsageError(f"the last version is {found.version_count}. Give --diff one of them.")
        return found

    answer(id, ask, as_json, lambda found: print_family(found, most))


def _scope(context: typer.Context) -> dict[str, Any]:
    from ilk.families.results import ScopeArguments

    return {k: v for k, v in context.params.items() if k in ScopeArguments.__optional_keys__}


def _weights(given: list[str] | None) -> dict[str, float]:
    from ilk.families.priority import parse_weights

    return parse_weights(given)


def _format(format: str, output: Path | None, as_json: bool) -> str:
    known = reports.FORMATS | {"table": (".txt",)}
    if as_json and format not in ("", "json"):
        raise UsageError(f"--json and --format {format} disagree. Give one of them.")
    name = output.name.lower() if output else ".txt"
    by_suffix = (format for format in reversed(known) if name.endswith(known[format]))
    format = "json" if as_json else {"md": "markdown"}.get(format, format) or next(by_suffix, "")
    if format not in known:
        problem = f"there is no format {format!r}" if format else f"{output} names no format"
        raise UsageError(f"{problem}. Give --format one of {', '.join(known)}.")
    return format


def _write(
    found: list[Family], overview: Overview, format: str, output: Path | None, explain: bool
) -> None:
    from ilk.cli.family_views import print_families

    with ExitStack() as stack:
        if output:
            file = stack.enter_context(output.open("w", encoding=reports.encoding_of(format)))
            stack.enter_context(redirect_stdout(file))
        if format == "table":
            print_families(found, overview, explain)
        else:
            sys.stdout.writelines(reports.pieces(found, format, overview))
            sys.stdout.flush()
