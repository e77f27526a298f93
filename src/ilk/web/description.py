"""The OpenAPI description. FastAPI describes the requests, and msgspec what the verbs return."""

from collections.abc import Sequence
from types import UnionType
from typing import Any, get_args

import msgspec
from fastapi import FastAPI, Response
from fastapi.openapi.utils import get_openapi

from ilk.web.failures import MEANINGS, Error
from ilk.web.routes import Route

_REFERENCE = "#/components/schemas/{name}"
_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


def describe(app: FastAPI, routes: Sequence[Route], *, has_token: bool) -> dict[str, Any]:
    document = get_openapi(
        title=app.title, version=app.version, description=app.description, routes=app.routes
    )
    types = [Error, *(form for route in routes for form in _forms(route))]
    described, named = msgspec.json.schema_components(types, ref_template=_REFERENCE)
    schemas = dict(zip(types, described, strict=True))
    failures = {str(status): _json(meaning, schemas[Error]) for status, meaning in MEANINGS.items()}
    for route in routes:
        done = _success([schemas[form] for form in _forms(route)])
        operation = document["paths"][route.path][route.method.lower()]
        operation["responses"] = {"200": done, **failures}
    components = document["components"]
    # Failed validation is answered with 400 and an Error, so FastAPI's own forms go unused.
    requests = {k: v for k, v in components["schemas"].items() if "ValidationError" not in k}
    components["schemas"] = requests | named
    if has_token:
        components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{"token": []}]
    return document


def _forms(route: Route) -> tuple[Any, ...]:
    """The types of JSON that a route can give. msgspec describes no union of two lists."""
    if isinstance(route.result, UnionType):
        return get_args(route.result)
    return () if route.result is Response else (route.result,)


def _success(schemas: list[dict[str, Any]]) -> dict[str, Any]:
    if not schemas:
        return {"description": "A file.", "content": _FILE}
    return _json("Done.", {"anyOf": schemas} if schemas[1:] else schemas[0])


def _json(description: str, schema: dict[str, Any]) -> dict[str, Any]:
    return {"description": description, "content": {"application/json": {"schema": schema}}}
