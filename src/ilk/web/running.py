"""Listening on an address."""

import gc
import logging
import mimetypes
import socket
from contextlib import suppress

import uvicorn

from ilk.errors import IlkError, UsageError
from ilk.index import Index
from ilk.web.app import make_app
from ilk.web.guard import is_loopback

_SHUTDOWN_SECONDS = 2


def listen(host: str, port: int, token: str) -> socket.socket:
    """Port 0 is any free one."""
    if not (token or is_loopback(host)):
        raise UsageError(
            f"other machines could read the index at {host or 'every address'}. "
            "Set $ILK_TOKEN to a long random secret, or leave out --host."
        )
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0].lower()
        raise IlkError(
            f"cannot listen on {host}:{port}: {cause}. Give another --port or --host."
        ) from error
    # Connections inherit this. Without it each answer waits 40 ms between its head and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"


def serve(index: Index, listener: socket.socket, token: str) -> None:
    # Windows can have scripts registered as plain text, which browsers refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    # Notes such as a query's correction are for a terminal, and queries stay out of the log.
    logging.getLogger("ilk").setLevel(logging.WARNING)
    config = uvicorn.Config(
        make_app(index.path, token),
        log_level="warning",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        ws="none",
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    # What is loaded by now lasts, so collections need not pause requests to look through it.
    gc.freeze()
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
