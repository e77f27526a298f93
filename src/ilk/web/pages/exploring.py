"""The whole index at a glance: its map, and its repositories by topic."""

from fastapi import Response

from ilk.clusters.choices import ALGORITHMS, DEFAULT_ALGORITHM, FEATURES
from ilk.index import Index
from ilk.web import asks
from ilk.web.rendering import render
from ilk.web.routes import Routes

routes = Routes()


class Map(asks.Map, asks.View):
    # The form sends a blank for every kind.
    kind: asks.Names = ()  # type: ignore[assignment]


@routes.get("/map", "quick")
def map(index: Index, ask: Map) -> Response:
    """Only the frame: its script asks /api/map for the points."""
    ask = ask.model_copy(update={"kind": tuple(filter(None, ask.kind))})
    algorithms = [name for name in ALGORITHMS if name != DEFAULT_ALGORITHM]
    return render("map", ask=ask, status=index.status(), features=FEATURES, algorithms=algorithms)
