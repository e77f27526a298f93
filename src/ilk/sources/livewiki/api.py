"""Polite requests to one wiki: one at a time, named, and waiting whenever the wiki asks for it."""

import logging
from collections.abc import Iterator
from contextlib import closing, suppress
from email.utils import parsedate_to_datetime
from functools import cache
from importlib.metadata import version
from itertools import count
from time import sleep, time
from typing import Any
from urllib.parse import quote

import httpx
import msgspec
from msgspec import Struct, field

from ilk.errors import SourceError
from ilk.sources.addresses import printable, without_credentials
from ilk.sources.livewiki.tokens import TOKEN_VARIABLE, token_for

# Seconds of database lag at which the wiki should refuse us, as MediaWiki advises for bots.
MAX_LAG = 5
TIMEOUT_SECONDS = 60
# A lagging wiki is waited for this long. A failing one is tried again after 1, 2, 4 and 8 s.
MAX_WAIT_SECONDS = 900
MAX_FAILURES = 5
# MediaWiki stops a result at 8 MB.
MAX_RESPONSE_BYTES = 64 << 20
_MAX_REDIRECTS = 5
_BUSY_CODES = ("maxlag", "ratelimited")
_LATER = "Run the command again later, and it resumes."


class _Refusal(Struct):
    code: str = ""
    info: str = ""


class Reply(Struct):
    error: _Refusal | None = None
    more: dict[str, Any] = field(default_factory=dict, name="continue")
    # The site matrix still continues in the style of MediaWiki 1.25 and before.
    more_by_module: dict[str, dict[str, Any]] = field(default_factory=dict, name="query-continue")


class _Busy(Exception):
    """Worth another try. `wait` is None unless the wiki said for how long."""

    def __init__(self, cause: str, wait: float | None = None) -> None:
        self.cause, self.wait = cause, wait


class Api:
    def __init__(self, address: str, contact: str) -> None:
        self.address, self._contact = address, contact
        self._has_answered = False

    def replies[R: Reply](self, reply_type: type[R], **parameters: Any) -> Iterator[R]:
        """The answer to a request, and each continuation of it."""
        fixed = {"action": "query", "format": "json", "formatversion": 2, "maxlag": MAX_LAG}
        asked: list[dict[str, Any]] = [{}]
        while True:
            reply = self._patiently(reply_type, fixed | parameters | asked[-1])
            yield reply
            more = reply.more or next(iter(reply.more_by_module.values()), {})
            if not more:
                return
            if more in asked:
                raise self.failure("repeats its continuation. Index a dump of it instead.")
            asked.append(more)

    def failure(self, problem: str) -> SourceError:
        """What a server says is quoted in `problem`, and may echo the request."""
        if token := token_for(self.address):
            problem = problem.replace(token, "[token]")
        return SourceError(printable(f"{self.address} {problem}"))

    def _patiently[R: Reply](self, reply_type: type[R], parameters: dict[str, Any]) -> R:
        waited, failures = 0.0, count(1)
        while True:
            try:
                return self._once(reply_type, parameters)
            except _Busy as busy:
                failed = next(failures) if busy.wait is None else 0
                wait = 2.0 ** (failed - 1) if busy.wait is None else max(busy.wait, 1)
                if failed == MAX_FAILURES or waited + wait > MAX_WAIT_SECONDS:
                    raise self.failure(f"{busy.cause}. {_LATER}") from None
                logging.getLogger("ilk").warning(
                    "%s %s; waiting %.0f s", self.address, busy.cause, wait
                )
                sleep(wait)
                waited += wait

    def _once[R: Reply](self, reply_type: type[R], parameters: dict[str, Any]) -> R:
        try:
            with closing(self._send(parameters)) as response:
                self._has_answered = True
                self._check_status(response)
                reply = msgspec.json.decode(self._body(response), type=reply_type)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            if self._has_answered:
                raise _Busy(f"stopped answering ({type(error).__name__})") from None
            raise self.failure(f"cannot be reached ({error}). Check the address.") from None
        except msgspec.DecodeError, UnicodeDecodeError, RecursionError:
            raise self.failure(
                "does not answer as MediaWiki's API does. Special:Version gives its address."
            ) from None
        if reply.error and reply.error.code in _BUSY_CODES:
            raise _Busy(f"is busy ({reply.error.code})", _retry_after(response) or MAX_LAG)
        if reply.error and parameters["action"] == "sitematrix" and "action" in reply.error.info:
            raise self.failure("does not know the action sitematrix. Leave out --farm.")
        if reply.error:
            raise self._refused(f"{reply.error.code}: {reply.error.info}")
        return reply

    def _send(self, parameters: dict[str, Any]) -> httpx.Response:
        headers = {"User-Agent": user_agent(self._contact)}
        if token := token_for(self.address):
            headers["Authorization"] = f"Bearer {token}"
        request = _client().build_request("GET", self.address, params=parameters, headers=headers)
        for _ in range(_MAX_REDIRECTS):
            response = _client().send(request, stream=True)
            if not response.next_request:
                return response
            response.close()
            # httpx drops the token if the port changes or the encryption ends.
            if (request := response.next_request).url.host != response.url.host:
                break
        target = without_credentials(str(request.url.copy_with(query=None)))
        raise self.failure(f"redirects to {target}. If you trust that address, index it instead.")

    def _check_status(self, response: httpx.Response) -> None:
        status = f"HTTP {response.status_code}"
        if response.status_code == httpx.codes.TOO_MANY_REQUESTS or response.is_server_error:
            raise _Busy(f"is busy or failing ({status})", _retry_after(response))
        if not response.is_success:
            raise self._refused(status)

    def _refused(self, cause: str) -> SourceError:
        return self.failure(
            f"refused the request ({cause}). Check the address and --contact; "
            f"a private wiki needs a valid {TOKEN_VARIABLE}."
        )

    def _body(self, response: httpx.Response) -> bytearray:
        body = bytearray()
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > MAX_RESPONSE_BYTES:
                raise self.failure(
                    f"sent over {MAX_RESPONSE_BYTES >> 20} MB at once, which MediaWiki never does. "
                    "Check the address."
                )
        return body


@cache
def user_agent(contact: str) -> str:
    """In the form that Wikimedia's User-Agent policy asks for."""
    if not contact:
        logging.getLogger("ilk").warning(
            "some wikis refuse anonymous tools: give --contact an email address or a user page"
        )
    details = quote(f"finds copies of modules; {contact or 'no contact given'}", " @:/;,+=?&%")
    return f"ilk-bot/{version('ilk')} ({details}) httpx/{httpx.__version__}"


@cache
def _client() -> httpx.Client:
    return httpx.Client(timeout=TIMEOUT_SECONDS)


def _retry_after(response: httpx.Response) -> float | None:
    """The header holds seconds or a date."""
    value = response.headers.get("Retry-After", "").strip()
    if value.isdecimal():
        return float(value)
    with suppress(ValueError):
        return parsedate_to_datetime(value).timestamp() - time()
    return None
