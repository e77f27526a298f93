"""Turns a plain function of the index and a request's fields into a route."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, get_type_hints

import msgspec
from fastapi import Body, Form, Query, Request, Response

from ilk.index import Index
from ilk.web.lanes import Lane

type Work = Callable[..., Any]


@dataclass(frozen=True)
class Route:
    """`work(index, ask)` gives a response, or a value for JSON. Its annotations describe it."""

    method: str
    path: str
    lane: Lane
    work: Work

    @property
    def is_rest(self) -> bool:
        return self.path.startswith("/api/")

    @property
    def result(self) -> Any:
        return get_type_hints(self.work)["return"]

    def endpoint(self) -> Callable[..., Any]:
        def respond(index: Index, ask: Any) -> Response:
            value = self.work(index, ask)
            return value if isinstance(value, Response) else json_response(value)

        async def endpoint(request: Request, ask: Any) -> Response:
            response: Response = await request.app.state.lanes.run(self.lane, respond, ask)
            return response

        place = Query if self.method == "GET" else Body if self.is_rest else Form
        fields = get_type_hints(self.work)["ask"]
        endpoint.__annotations__["ask"] = Annotated[fields, place()]
        return endpoint


class Routes(list[Route]):
    def get[W: Work](self, path: str, lane: Lane = "slow") -> Callable[[W], W]:
        return self._adding("GET", path, lane)

    def post[W: Work](self, path: str, lane: Lane = "slow") -> Callable[[W], W]:
        return self._adding("POST", path, lane)

    def _adding[W: Work](self, method: str, path: str, lane: Lane) -> Callable[[W], W]:
        def add(work: W) -> W:
            self.append(Route(method, path, lane, work))
            return work

        return add


def json_response(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")
