"""The OpenAPI description, and a viewer of it that needs no network."""

from collections.abc import Callable
from functools import cache
from typing import Any

from fastapi import FastAPI, Response

from ilk.web.rendering import render
from ilk.web.routes import json_response


def add_routes(app: FastAPI, describe: Callable[[], dict[str, Any]]) -> None:
    document = cache(describe)

    @app.get("/openapi.json", include_in_schema=False)
    def description() -> Response:
        return json_response(document())

    @app.get("/docs", include_in_schema=False)
    def viewer() -> Response:
        return render("reference", document=document())
