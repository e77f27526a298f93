"""Errors as responses: JSON for programs, a page for people, and never an empty list."""

from collections.abc import Mapping

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from msgspec import Struct
from starlette.exceptions import HTTPException

from ilk.errors import DamagedError, IlkError, NotFoundError, UsageError
from ilk.web.rendering import render
from ilk.web.routes import json_response

MEANINGS = {
    400: "An argument is wrong or past a limit.",
    401: "The token is missing or wrong.",
    403: "The host name needs a token, or another site sent the request.",
    404: "The index, item, origin or family is not there.",
    409: "The index or the installation lacks something. The message says what to add.",
    413: "The body is too large.",
    414: "The address is too long.",
    500: "The index is damaged, or ilk has a fault.",
}
HANDLED = (IlkError, RequestValidationError, HTTPException, Exception)
_STATUSES = {UsageError: 400, NotFoundError: 404, DamagedError: 500}


class Error(Struct):
    """The cause and the next step, in one line."""

    error: str


def failure(
    path: str, status: int, message: str, headers: Mapping[str, str] | None = None
) -> Response:
    if path.startswith("/api/") or path == "/openapi.json":
        response = json_response(Error(message.encode(errors="replace").decode()), status)
    else:
        response = render("failure", status=status, message=message)
        response.status_code = status
    response.headers.update(headers or {})
    return response


async def handle(request: Request, error: Exception) -> Response:
    path = request.scope["path"]
    match error:
        case IlkError():
            return failure(path, _STATUSES.get(type(error), 409), str(error))
        case RequestValidationError():
            return failure(path, 400, _wrong_argument(error))
        case HTTPException(status_code=404):
            return failure(path, 404, f"there is nothing at {path}. /docs lists the routes.")
        case HTTPException():
            return failure(path, error.status_code, f"{error.detail}.", error.headers)
    return failure(path, 500, "ilk failed on this request. The server's log has the details.")


def _wrong_argument(error: RequestValidationError) -> str:
    first = error.errors()[0]
    name = next((part for part in first["loc"][1:] if isinstance(part, str)), "the body")
    if first["type"] == "extra_forbidden":
        return f"there is no argument {name[:100]!r} here. /docs lists the arguments."
    if first["type"] == "missing":
        return f"{name} is missing. /docs lists the arguments."
    return f"{name} is wrong: {first['msg'][0].lower()}{first['msg'][1:]}."
