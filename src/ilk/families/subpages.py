"""Drafts: the one thing about a name that grouping looks at."""

import numpy as np

from ilk.arrays import Array
from ilk.text.sandboxes import is_sandbox


def sandboxes(keys: list[str]) -> Array:
    known = {key: is_sandbox(key) for key in set(keys)}
    return np.array([known[key] for key in keys], np.bool_)


def subpages(ids: list[str]) -> tuple[Array, Array]:
    """The places of wiki pages such as `Module:X/new` whose parent is there too, and its place.

    One that resembles its parent is a draft, whatever its language calls that.
    """
    places = {id: place for place, id in enumerate(ids)} if any("/" in id for id in ids) else {}
    found = [
        (place, places[parent])
        for id, place in places.items()
        if (parent := id.rpartition("/")[0]) in places
    ]
    children, parents = np.array(found, np.int64).reshape(-1, 2).T
    return children, parents
