"""The command groups, and the options that many commands share."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from ilk.index import Index
    from ilk.store.filters import FilterArguments

# Help is plain text: drawing it with Rich would take longer than all the rest of start-up.
app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
train = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
app.add_typer(train, name="train", help="Fit a model to your own data.")

IndexPath = Annotated[
    Path | None,
    typer.Option("--index", metavar="DIR", help="The index (default: $ILK_INDEX, else ./.ilk)."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Count = Annotated[int, typer.Option("-n", min=0, metavar="N", help="Rows to give; 0 for all.")]
Origins = Annotated[
    list[str] | None, typer.Option("--origin", metavar="NAME", help="Only this origin; repeatable.")
]
Kinds = Annotated[
    list[str] | None, typer.Option("--kind", metavar="KIND", help="code, question, doc or repo.")
]
Languages = Annotated[
    list[str] | None, typer.Option("--language", metavar="NAME", help="Only this language of code.")
]
Tags = Annotated[
    list[str] | None, typer.Option("--tag", metavar="TAG", help="Only items with this tag.")
]
WorkerCount = Annotated[
    int, typer.Option("--workers", min=0, metavar="N", help="Processes to use; 0 for every core.")
]
ClusterAddress = Annotated[
    str, typer.Option("--cluster", metavar="ADDRESS", help="Do the work on this Dask scheduler.")
]

_before_command: dict[str, Path | None] = {}


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"ilk {version('ilk')}")
        raise typer.Exit


@app.callback()
def root(
    index: IndexPath = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Find what is alike in code, and in what is written about code."""
    _before_command["index"] = index


def open_index(path: Path | None, *, read_only: bool = False) -> Index:
    """The index that `--index` names, before or after the command."""
    from ilk.cli.terminal import report_to_terminal
    from ilk.index import Index

    report_to_terminal(progress_bars=sys.stderr.isatty())
    return Index(path or _before_command.get("index"), read_only=read_only)


def filters(origin: Origins, kind: Kinds, language: Languages, tag: Tags) -> FilterArguments:
    return {"origin": origin, "kind": kind, "language": language, "tag": tag}
