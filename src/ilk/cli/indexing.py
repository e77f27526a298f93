"""Commands that change the index or say what it holds."""

from typing import TYPE_CHECKING, Annotated

import typer

from ilk.cli.app import AsJson, ClusterAddress, IndexPath, WorkerCount, app, open_index
from ilk.cli.output import answer, complain, emit, print_table
from ilk.errors import IncompleteError
from ilk.escaping import for_terminal, one_line

if TYPE_CHECKING:
    from ilk.items import FullItem, Post
    from ilk.store.checking import Checked
    from ilk.store.status import Origin, Status, Summary

_ORIGINS_SUMMARISED = 20


@app.command("index")
def index_sources(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SOURCE]...", help="Folders, files, dumps, record tables or api.php addresses."
        ),
    ] = None,
    each: Annotated[
        list[str] | None, typer.Option(metavar="DIR", help="Make every child folder an origin.")
    ] = None,
    name: Annotated[str, typer.Option(help="The origin's name.")] = "",
    base_url: Annotated[str, typer.Option(metavar="URL", help="Where links should point.")] = "",
    exclude: Annotated[
        list[str] | None,
        typer.Option(metavar="GLOB", help="Leave out paths, as in .gitignore; '' clears the list."),
    ] = None,
    contact: Annotated[str, typer.Option(help="How a live wiki's operators can reach you.")] = "",
    farm: Annotated[bool, typer.Option("--farm", help="Every wiki in the site matrix.")] = False,
    workers: WorkerCount = 0,
    cluster: ClusterAddress = "",
    index: IndexPath = None,
    as_json: AsJson = False,
) -> None:
    """Add or refresh sources; with none, refresh them all."""
    try:
        summary = open_index(index).index(
            sources or (),
            each=each or (),
            name=name,
            base_url=base_url,
            exclude=exclude,
            contact=contact,
            farm=farm,
            workers=workers,
            cluster=cluster,
        )
    except IncompleteError as error:
        summary = error.summary
    emit(summary, as_json, _print_summary)
    for failure in summary.failed:
        complain(failure.error)
    raise typer.Exit(bool(summary.failed))


@app.command()
def status(index: IndexPath = None, as_json: AsJson = False) -> None:
    """List the origins and count their items."""
    emit(open_index(index).status(), as_json, _print_status)


@app.command()
def show(
    id: Annotated[str, typer.Argument(help="ORIGIN:KEY, or - to read ids from standard input.")],
    index: IndexPath = None,
    as_json: AsJson = False,
) -> None:
    """Print an item."""
    answer(id, open_index(index).show, as_json, _print_item)


@app.command()
def remove(
    origins: Annotated[list[str], typer.Argument(metavar="ORIGIN...")],
    index: IndexPath = None,
    as_json: AsJson = False,
) -> None:
    """Erase origins from the index. Their sources are not touched."""
    emit(open_index(index).remove(*origins), as_json, _print_summary)


@app.command()
def check(index: IndexPath = None, as_json: AsJson = False) -> None:
    """Verify every file of the index against its checksum."""
    checked = open_index(index).check()
    emit(checked, as_json, _print_checked)
    for problem in checked.problems:
        complain(f"{problem.file} {problem.cause}. {problem.cure}")
    raise typer.Exit(not checked.ok)


def _print_summary(summary: Summary) -> None:
    _print_origins(summary.origins[:_ORIGINS_SUMMARISED])
    if (more := len(summary.origins) - _ORIGINS_SUMMARISED) > 0:
        print(f"and {more:,} more origins")
    for reason, left in sorted(summary.left_out.items()):
        print(one_line(f"Left out {left.count:,}: {reason} (such as {', '.join(left.examples)})"))
    print(
        f"{summary.added:,} added, {summary.updated:,} updated, {summary.removed:,} removed. "
        f"Items in the index: {summary.items:,}."
    )


def _print_status(status: Status) -> None:
    _print_origins(status.origins)
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in status.kinds.items())
    print(one_line(f"{status.path}: {kinds or 'empty'}; {status.bytes / 1e6:,.1f} MB"))


def _print_origins(origins: list[Origin]) -> None:
    if origins:
        rows = ((o.name, o.items, o.format, ", ".join(o.sources)) for o in origins)
        print_table(("Origin", "Items", "Format", "Source"), rows)


def _print_checked(checked: Checked) -> None:
    print(f"Files checked: {checked.files:,}. Problems: {len(checked.problems):,}.")


def _print_item(item: FullItem) -> None:
    typer.secho(one_line(item.title or item.key), bold=True)
    print(one_line("  ".join(filter(None, (item.id, item.url, item.language, *item.tags)))))
    for number, post in enumerate(item.posts):
        _print_post(post, "Answer" if number else "Question")
    if not item.posts:
        print(f"\n{for_terminal(item.text)}")


def _print_post(post: Post, role: str) -> None:
    from ilk.text.html import post_text

    facts = (role, "accepted" * post.accepted, f"score {post.score}", post.author, post.licence)
    typer.secho("\n" + one_line(", ".join(filter(None, facts))), fg="cyan")
    print(for_terminal(post_text(post.html)))
    for comment in post.comments:
        print("  > " + one_line(f"{comment.text} ({comment.author or 'comment'})"))
