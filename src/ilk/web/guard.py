"""What every request must pass, and the headers that every response gets."""

import re
from base64 import b64decode
from contextlib import suppress
from hmac import compare_digest
from ipaddress import ip_address

from fastapi import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ilk import limits
from ilk.web.failures import failure

Headers = dict[bytes, bytes]

_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    b"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_PROTECTIONS = [
    (b"content-security-policy", _POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cache-control", b"no-cache"),
]
_HOST = re.compile(r"(?:\[(.+)\]|([^:]+))(?::\d*)?")
# A proxy may put a loopback name in Host. These show that the request came from further away.
_PROXIED = frozenset({b"forwarded", b"x-forwarded-for", b"x-forwarded-host", b"x-real-ip"})
# A browser answers this challenge with its own dialog, so there is no session to keep.
_CHALLENGE = {"www-authenticate": 'Basic realm="ilk", charset="UTF-8"'}


def is_loopback(host: str) -> bool:
    if host in ("127.0.0.1", "localhost"):
        return True
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return False


class Guard:
    """Without a token only loopback names are served; with one, every request must carry it."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self.app, self._token = app, token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def protected(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_PROTECTIONS]
            await send(message)

        refusal = None if scope["type"] == "lifespan" else self._refusal(scope)
        await (refusal or self.app)(scope, receive, protected)

    def _refusal(self, scope: Scope) -> Response | None:
        path, headers = scope["path"], dict(scope["headers"])
        if self._token and not compare_digest(_given_token(headers), self._token):
            advice = "Give it as the password, or as `Authorization: Bearer TOKEN`."
            return failure(path, 401, f"this server needs its token. {advice}", _CHALLENGE)
        if not self._token and not _is_local(headers):
            advice = "Use 127.0.0.1, or start it with $ILK_TOKEN set."
            return failure(path, 403, f"this server answers only on its own machine. {advice}")
        if _is_from_another_site(scope, headers):
            return failure(path, 403, "another site sent this request. Open the address yourself.")
        if len(path) + len(scope["query_string"]) > limits.ADDRESS_BYTES:
            return failure(path, 414, f"the address is over {limits.ADDRESS_BYTES:,} bytes long.")
        if int(headers.get(b"content-length", 0)) > limits.BODY_BYTES:
            return failure(path, 413, f"the body is over {limits.BODY_BYTES:,} bytes. Send less.")
        return None


def _given_token(headers: Headers) -> bytes:
    scheme, _, credentials = headers.get(b"authorization", b"").partition(b" ")
    if scheme.lower() == b"basic":
        with suppress(ValueError):
            return b64decode(credentials).partition(b":")[2]
    return credentials.strip() if scheme.lower() == b"bearer" else b""


def _is_local(headers: Headers) -> bool:
    host = _HOST.fullmatch(headers.get(b"host", b"").decode("latin-1").lower())
    return bool(host and is_loopback(host[1] or host[2])) and _PROXIED.isdisjoint(headers)


def _is_from_another_site(scope: Scope, headers: Headers) -> bool:
    """Another site's page could not read the answer, but could set long jobs going, or time them.

    A link that someone follows is let through.
    """
    if headers.get(b"sec-fetch-site") not in (b"cross-site", b"same-site"):
        return False
    return scope["method"] != "GET" or headers.get(b"sec-fetch-dest") != b"document"
