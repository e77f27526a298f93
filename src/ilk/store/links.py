"""From a link in an item's text to the indexed item that it leads to."""

import posixpath
import re
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

import numpy as np
from xxhash import xxh3_64_intdigest

from ilk.store.filters import Filters, select
from ilk.store.lookup import row_of
from ilk.store.snapshot import Snapshot

_QUESTION = re.compile(r"(?:questions|q)/(\d{1,12})(?:/[^/]*(?:/(\d{1,12}))?)?/?")
_ANSWER = re.compile(r"(?:answers|a)/(\d{1,12})(?:/\d*)?/?")
# The index does not list answers, so one is looked for in the threads that were asked before it.
# Posts share one series of numbers, and most answers come within days of their question.
_POSTS_BACK, _THREADS_BACK = 20_000, 1_000


class Place(NamedTuple):
    """An item, and a post's Id or a section's anchor in it."""

    id: str
    anchor: str = ""


def follow(snapshot: Snapshot, link: str, id: str) -> Place | None:
    """Where a link that stands in the item `id` leads, if that is indexed."""
    origin, _, key = id.partition(":")
    try:
        parts = urlsplit(link)
    except ValueError:
        return None
    path = unquote(parts.path)
    if parts.netloc:
        address = parts.netloc.lower() + path
        sites = snapshot.memo("sites", lambda: _sites(snapshot)).get(parts.netloc.lower(), ())
        found = [
            (name, address.removeprefix(top)) for name, top in sites if address.startswith(top)
        ]
    elif parts.scheme:
        return None
    else:
        beside = posixpath.join(posixpath.dirname(key), path) if path else key
        found = [(origin, posixpath.normpath(beside).lstrip("/"))]
    return next(filter(None, (_place(snapshot, *each, parts.fragment) for each in found)), None)


def _sites(snapshot: Snapshot) -> dict[str, list[tuple[str, str]]]:
    """By host: the origins that are published there, and where their addresses start."""
    sites: dict[str, list[tuple[str, str]]] = {}
    for origin in snapshot.origins:
        host, _, path = snapshot.about(origin).get("url", "").partition("://")[2].partition("/")
        top = f"{host.lower()}/{path}".rstrip("/") + "/"
        sites.setdefault(host.lower(), []).append((origin, top))
    return sites


def _place(snapshot: Snapshot, origin: str, path: str, anchor: str) -> Place | None:
    if answer := _ANSWER.fullmatch(path):
        return _answer(snapshot, origin, int(answer[1]))
    if question := _QUESTION.fullmatch(path):
        path, anchor = question[1], question[2] or anchor
    id = f"{origin}:{path}"
    return None if row_of(snapshot, id) is None else Place(id, anchor)


def _answer(snapshot: Snapshot, origin: str, number: int) -> Place | None:
    earlier = range(number - 1, max(number - _POSTS_BACK, 0), -1)
    wanted = np.array([xxh3_64_intdigest(b"%d" % key) for key in earlier], np.uint64)
    threads = np.flatnonzero(select(snapshot, Filters((origin,), ("question",))))
    _, nearness, places = np.intersect1d(
        wanted, snapshot.column("key_hash")[threads], assume_unique=True, return_indices=True
    )
    for row in threads[places[np.argsort(nearness)]][:_THREADS_BACK].tolist():
        thread = snapshot.content(row)
        if any(post.id == str(number) for post in thread.posts):
            return Place(f"{origin}:{thread.key}", str(number))
    return None
