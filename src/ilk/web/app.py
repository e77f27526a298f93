"""The server's parts, put together."""

import inspect
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp

from ilk import limits
from ilk.verbs.base import StrPath
from ilk.web import failures, rest
from ilk.web.description import describe
from ilk.web.guard import Guard
from ilk.web.lanes import Lanes
from ilk.web.pages import exploring, families, items, reference, searching

ROUTES = [*rest.routes, *searching.routes, *items.routes, *families.routes, *exploring.routes]


def make_app(index: StrPath | None = None, token: str = "") -> ASGIApp:
    """An ASGI application that serves an index, and never writes to it."""
    app = FastAPI(
        title="ilk",
        version=version("ilk"),
        description="Find what is alike in code, and in what is written about code.",
        # FastAPI's own viewers load their scripts from the internet.
        docs_url=None,
        redoc_url=None,
        openapi_url=None,
        redirect_slashes=False,
        max_body_size=limits.BODY_BYTES,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers=dict.fromkeys(failures.HANDLED, failures.handle),
    )
    app.state.lanes = Lanes(index)
    for route in ROUTES:
        app.add_api_route(
            route.path,
            route.endpoint(),
            methods=[route.method],
            operation_id=route.work.__name__,
            summary=inspect.getdoc(route.work),
            include_in_schema=route.is_rest,
        )
    reference.add_routes(app, lambda: describe(app, rest.routes, has_token=bool(token)))
    app.mount("/static/map", StaticFiles(packages=[("ilk.clusters", "static")]))
    app.mount("/static", StaticFiles(packages=[("ilk.web", "static")]))
    return Guard(app, token)
