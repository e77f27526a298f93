"""The command that groups items by a chosen method."""

import csv
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ilk.cli.app import AsJson, IndexPath, Kinds, Languages, Origins, Tags, app, filters, open_index
from ilk.cli.output import complain, print_json, print_table
from ilk.clusters.choices import ALGORITHMS, FEATURES, Method, file_format, picture_format
from ilk.escaping import for_csv

if TYPE_CHECKING:
    from ilk.clusters.results import ClusterHit

_SHOWN, _EXAMPLES = 10, 3
_COLUMNS = ("cluster", "cluster_name", "score", "id", "origin", "key", "kind", "title", "url")


def _option(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, show_default=False)


@app.command()
def cluster(
    features: Annotated[str, _option("F", f"{', '.join(FEATURES)} (default: concepts).")] = "",
    algorithm: Annotated[str, _option("A", f"{', '.join(ALGORITHMS)} (the default).")] = "",
    count: Annotated[
        int | None, _option("K", "Clusters for kmeans or hierarchical (default: from the data).")
    ] = None,
    xi: Annotated[float | None, _option("X", "Steepness for optics (default: 0.0005).")] = None,
    eps: Annotated[
        float | None, _option("D", "Distance that joins, for dbscan, hdbscan or hierarchical.")
    ] = None,
    min_samples: Annotated[
        int | None, _option("N", "Items that make a dense spot (default: 5).")
    ] = None,
    epochs: Annotated[int | None, _option("N", "Passes of training (default: 10).")] = None,
    memory: Annotated[
        float | None, _option("GB", "Refuse what needs more (default: what is free).")
    ] = None,
    data: Annotated[str, _option("WHICH", "Data modules: include, exclude or only.")] = "include",
    plot: Annotated[
        Path | None, _option("FILE", "Draw the map: .html, .png, .svg or .pdf.")
    ] = None,
    noise: Annotated[bool, typer.Option(help="Show noise on the map.")] = True,
    reachability: Annotated[Path | None, _option("FILE", "Draw the ordering of optics.")] = None,
    elbow: Annotated[Path | None, _option("FILE", "Draw the elbow curve of kmeans.")] = None,
    output: Annotated[
        Path | None, _option("FILE", "Write the items to a .json or .csv file.", "--output", "-o")
    ] = None,
    n: Annotated[
        int | None,
        typer.Option(
            "-n", min=0, metavar="N", help="Rows to give (default: 10; all if not shown)."
        ),
    ] = None,
    origin: Origins = None,
    kind: Kinds = None,
    language: Languages = None,
    tag: Tags = None,
    index: IndexPath = None,
    as_json: AsJson = False,
) -> None:
    """Group items by what they do, and draw a map."""
    algorithm = algorithm or ("optics" if reachability else "kmeans" if elbow else "")
    tuning: Any = {"count": count, "xi": xi, "eps": eps, "min_samples": min_samples}
    tuning |= {"epochs": epochs, "memory": memory}
    method = Method.of(features, algorithm, tuning, [name.lower() for name in kind or ()])
    wanted = {"map": plot, "reachability": reachability, "elbow": elbow}
    pictures = {picture: path for picture, path in wanted.items() if path}
    # A slip in a file's name must not wait for an hour of training.
    for picture, path in pictures.items():
        picture_format(picture, path, method)
    format = file_format(output, ("json", "csv")) if output else ""

    opened, more = open_index(index), tuning | filters(origin, kind, language, tag) | {"data": data}
    hits = opened.cluster(features, algorithm, (n or 0) if as_json or output else 0, **more)
    for picture, path in pictures.items():
        opened.plot(path, features, algorithm, picture=picture, noise=noise, **more)
    if output:
        (_write_json if format == "json" else _write_csv)(output, hits)
    if as_json:
        print_json(hits)
    elif not output:
        _print_clusters(hits, method, _SHOWN if n is None else n)
    for path in filter(None, (*pictures.values(), output)):
        complain(f"wrote {path}")


def _write_json(path: Path, hits: list[ClusterHit]) -> None:
    import msgspec

    path.write_bytes(msgspec.json.encode(hits) + b"\n")


def _write_csv(path: Path, hits: list[ClusterHit]) -> None:
    rows = ([getattr(hit, column) for column in _COLUMNS] for hit in hits)
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        cells = ([for_csv(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
        csv.writer(file).writerows([_COLUMNS, *cells])


def _print_clusters(hits: list[ClusterHit], method: Method, shown: int) -> None:
    if not hits:
        complain("no item passes the filters.")
        return
    members = defaultdict(list)
    for hit in hits:
        if isinstance(hit.cluster, int) and hit.cluster >= 0:
            members[hit.cluster].append(hit)
    largest = sorted(members.values(), key=len, reverse=True)[: shown or None]
    if largest:
        print_table(["Cluster", "Items", "Name", "Such as"], map(_summary, largest))
    noise = len(hits) - sum(map(len, members.values()))
    print(
        f"{len(members):,} clusters of {len(hits):,} items, by {method.features} and "
        f"{method.algorithm}; {noise:,} items ({noise / len(hits):.0%}) are noise."
        + " -n 0 lists every cluster."
        * (len(largest) < len(members))
    )


def _summary(members: list[ClusterHit]) -> list[object]:
    titles = list(dict.fromkeys(hit.title or hit.key for hit in members))[:_EXAMPLES]
    return [members[0].cluster, len(members), members[0].cluster_name, "; ".join(titles)]
