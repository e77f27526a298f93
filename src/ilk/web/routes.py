"""Turns a plain function of the index and a request's fields into a route."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar, get_type_hints

import msgspec
from fastapi import Body, Form, Query, Request, Response

from ilk.index import Index
from ilk.web.lanes import Lane

Work = TypeVar("Work", bound=Callable[..., Any])


@dataclass(frozen=True)
class Route:
    """`work(index, ask)` gives a response, or a value for JSON. Its annotations describe it."""

    method: str
    path: str
    lane: Lane
    work: Callable[..., Any]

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
    def get(self, path: str, lane: Lane = "slow") -> Callable[[Work], Work]:
        return self._adding("GET", path, lane)

    def post(self, path: str, lane: Lane = "slow") -> Callable[[Work], Work]:
        return self._adding("POST", path, lane)

    def _adding(self, method: str, path: str, lane: Lane) -> Callable[[Work], Work]:
        def add(work: Work) -> Work:
            self.append(Route(method, path, lane, work))
            return work

        return add


def json_response(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")
