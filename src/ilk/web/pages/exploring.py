"""The whole index at a glance: its map, and its repositories by topic."""

from fastapi import Response

from ilk.clusters.choices import ALGORITHMS, DEFAULT_ALGORITHM, FEATURES
from ilk.index import Index
from ilk.web import asks, rest
from ilk.web.rendering import render
from ilk.web.routes import Routes

REPOSITORIES_A_PAGE = 50
routes = Routes()


class Map(asks.Map, asks.View):
    # The form sends a blank for every kind.
    kind: asks.Names = ()  # type: ignore[assignment]


class Repositories(asks.Repositories, asks.View):
    n: asks.Rows = REPOSITORIES_A_PAGE


@routes.get("/repositories")
def repositories(index: Index, ask: Repositories) -> Response:
    ask = ask.model_copy(update={"n": ask.n or REPOSITORIES_A_PAGE})
    return render("repositories", ask=ask, shelf=rest.repos(index, ask))


@routes.get("/map", "quick")
def map(index: Index, ask: Map) -> Response:
    """Only the frame: its script asks /api/map for the points."""
    ask = ask.model_copy(update={"kind": tuple(filter(None, ask.kind))})
    algorithms = [name for name in ALGORITHMS if name != DEFAULT_ALGORITHM]
    return render("map", ask=ask, status=index.status(), features=FEATURES, algorithms=algorithms)
