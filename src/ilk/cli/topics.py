"""Commands about whole repositories."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ilk.cli.app import AsJson, Count, IndexPath, app, open_index, train
from ilk.cli.output import answer, complain, emit, print_table
from ilk.errors import UsageError
from ilk.escaping import one_line

if TYPE_CHECKING:
    from ilk.topics.results import History, RepoTopics, Shelf, TopicScore, Trained

_BARS = "▁▂▃▄▅▆▇█"
_TOPICS_COUNTED = 20


@app.command()
def topics(
    folders: Annotated[
        list[str], typer.Argument(help="Repositories' folders; - for standard input.")
    ],
    among: Annotated[str, typer.Option(metavar="A,B", help="Choose among these topics only.")] = "",
    history: Annotated[
        bool, typer.Option("--history", help="Follow topics and drift through the git history.")
    ] = False,
    samples: Annotated[int, typer.Option(min=2, metavar="N", help="Commits to sample.")] = 12,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the history: .png, .svg or .pdf.")
    ] = None,
    model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A model from `ilk train topics`.")
    ] = None,
    n: Annotated[int, typer.Option("-n", min=0, metavar="N", help="Topics for each; 0: all.")] = 0,
    index: IndexPath = None,
    as_json: AsJson = False,
) -> None:
    """Say what repositories are about. No index is needed."""
    opened, chosen = open_index(index), model or ""

    def predict(given: list[str] | str) -> list[RepoTopics]:
        found = opened.topics(given, among, model=chosen)
        for repository in found:
            repository.topics = repository.topics[: n or None]
        return found

    if history or plot:
        if plot and len(folders) > 1:
            raise UsageError("--plot draws one repository. Name one folder.")
        more: Any = {"samples": samples, "plot": plot or "", "model": chosen}
        emit([opened.topic_history(f, among, **more) for f in folders], as_json, _print_histories)
        if plot:
            complain(f"wrote {plot}")
    elif folders == ["-"]:
        answer("-", predict, as_json, _print_topics)
    else:
        emit(predict(folders), as_json, _print_topics)


@app.command()
def repos(
    topic: Annotated[str, typer.Argument(help="List only the repositories of this topic.")] = "",
    n: Count = 10,
    index: IndexPath = None,
    as_json: AsJson = False,
) -> None:
    """List the indexed repositories by topic, with counts."""
    emit(open_index(index).repositories(topic, n), as_json, _print_shelf)


@train.command("topics")
def train_topics(
    labels: Annotated[Path, typer.Argument(help="A table with the columns folder and topics.")],
    method: Annotated[
        str, typer.Option(metavar="NAME", help="words, or Topical's gru, lstm, mlp, mean, imports.")
    ] = "words",
    encoder: Annotated[
        str, typer.Option(metavar="MODEL", help="For Topical's methods: a hub name or a folder.")
    ] = "",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Keep it here, not in the index."),
    ] = None,
    index: IndexPath = None,
    as_json: AsJson = False,
) -> None:
    """Learn your own topics from labelled folders."""
    more: Any = {"method": method, "encoder": encoder, "output": output or ""}
    emit(open_index(index).train_topics(labels, **more), as_json, _print_trained)


def _print_topics(repositories: list[RepoTopics]) -> None:
    for place, found in enumerate(repositories):
        doubt = "scores uncalibrated" * bool(found.topics and not found.calibrated)
        facts = ", ".join(filter(None, (found.language, doubt)))
        name = typer.style(one_line(found.repo), bold=True)
        typer.echo("\n" * bool(place) + name + f" ({facts})" * bool(facts))
        if found.note:
            typer.echo(f"  {one_line(found.note)}")
        for named in found.topics:
            typer.echo(f"  {named.score:.2f}  {typer.style(one_line(named.topic), fg='cyan')}")
            for kind in ("words", "imports", "files"):
                if names := getattr(named.evidence, kind):
                    typer.secho(f"        {kind}: {one_line(', '.join(names))}", dim=True)


def _print_histories(histories: list[History]) -> None:
    for found in histories:
        moments = found.history
        typer.secho(
            f"{one_line(found.repo)}: {len(moments)} of {found.commits:,} commits", bold=True
        )
        if moments:
            rows = ([m.date, m.commit[:8], m.drift, _listed(m.topics)] for m in moments)
            print_table(["Date", "Commit", "Drift", "Topics"], rows)
            print()
            series = [*found.series.items(), ("(drift)", [moment.drift for moment in moments])]
            print_table(["Topic", "Over time", "Now"], ([t, _bars(s), s[-1]] for t, s in series))
        if found.note:
            print(found.note)


def _bars(values: list[float]) -> str:
    return "".join(_BARS[min(int(value * len(_BARS)), len(_BARS) - 1)] * 2 for value in values)


def _listed(topics: list[TopicScore]) -> str:
    return ", ".join(f"{named.topic} {named.score:.2f}" for named in topics) or "none fits"


def _print_shelf(shelf: Shelf) -> None:
    if not shelf.total:
        complain("the index holds no repository. Add some with `ilk index --each FOLDER`.")
        return
    if hits := shelf.repositories:
        rows = ([hit.origin, hit.language, _listed(hit.topics)] for hit in hits)
        print_table(["Repository", "Language", "Topics"], rows)
    more = " -n 0 lists them all." * (len(hits) < shelf.matching)
    print(f"\n{shelf.matching:,} of {shelf.total:,} repositories.{more}")
    counts = (f"{each.topic} {each.count:,}" for each in shelf.topics[:_TOPICS_COUNTED])
    print(f"Commonest topics: {one_line(', '.join(counts)) or 'none'}")


def _print_trained(trained: Trained) -> None:
    rows = [[t.topic, t.support, t.precision, t.recall, t.f1] for t in trained.topics]
    whole = ["(weighted)", trained.repositories, trained.precision, trained.recall, trained.f1]
    print_table(["Topic", "Repositories", "Precision", "Recall", "F1"], [*rows, whole])
    print(f"Figures are from {trained.folds}-fold cross-validation.")
    for label, names in (("Too rare to learn", trained.too_rare), ("Empty", trained.empty)):
        if names:
            print(f"{label}: {one_line(', '.join(names))}")
    print(f"The model is in {one_line(trained.model)}")
