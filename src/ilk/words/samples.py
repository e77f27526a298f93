"""Bounded samples of an index, the same whatever the order in which it was built."""

from collections.abc import Iterator
from string import ascii_letters, digits

import numpy as np

from ilk.arrays import Array
from ilk.items import Content
from ilk.store.snapshot import Snapshot

_WORD_CHARACTERS = f"{ascii_letters}{digits}_"


def sample(snapshot: Snapshot, mask: Array, count: int) -> Array:
    """Up to `count` of the live rows in the mask, in an order that their ids fix."""
    rows = np.flatnonzero(mask & snapshot.live)
    hashes = snapshot.id_hashes[rows]
    places = np.argpartition(hashes, count)[:count] if len(rows) > count else np.arange(len(rows))
    return rows[places[np.argsort(hashes[places])]]


def openings(snapshot: Snapshot, rows: Array, characters: int) -> list[str]:
    """The start of each item's text, or of a thread's question."""
    found = [""] * len(rows)
    for place, content in _contents(snapshot, rows):
        text = _main_text(content)
        # Half a word is no word.
        cut = text[:characters].rstrip(_WORD_CHARACTERS)
        found[place] = text if len(text) <= characters else cut
    return found


def _contents(snapshot: Snapshot, rows: Array) -> Iterator[tuple[int, Content]]:
    # In stored order, each compressed block is unpacked once.
    return ((place, snapshot.content(rows[place])) for place in np.argsort(rows).tolist())


def _main_text(content: Content) -> str:
    if not content.posts:
        return content.text
    from ilk.text.html import split_post

    return "\n".join(split_post(content.posts[0].html))
