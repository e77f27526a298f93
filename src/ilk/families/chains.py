"""Sorting sketches slot by slot, so that those with one fingerprint lie together."""

from collections.abc import Callable

import numpy as np

from ilk.arrays import Array
from ilk.sources.base import Mapper
from ilk.text.sketches import EMPTY, SLOTS

_SLOTS_A_TASK = 16


def by_slots(function: Callable[[Array], Array], slots: Array, dtype: type, map: Mapper) -> Array:
    """Apply `function` to blocks of columns, wherever `map` runs it, and join its columns."""
    blocks = [slice(start, start + _SLOTS_A_TASK) for start in range(0, SLOTS, _SLOTS_A_TASK)]
    joined: Array = np.empty(slots.shape, dtype)
    for block, done in zip(blocks, map(function, (slots[:, b] for b in blocks)), strict=True):
        joined[:, block] = done
    return joined


def chains(fingerprints: Array, order: Array) -> tuple[Array, Array]:
    """One slot's rows, by fingerprint and then in `order`, and whether each opens a new chain."""
    ordered = fingerprints[order]
    places = np.flatnonzero(ordered != EMPTY)
    values, places = split_keys(np.sort((ordered[places] >> 8).astype(np.int64) << 32 | places))
    return order[places], changes(values)


def changes(values: Array) -> Array:
    """Whether each value differs from the one before; the first does."""
    differs = np.ones(len(values), np.bool_)
    np.not_equal(values[1:], values[:-1], out=differs[1:])
    return differs


def pair_keys(left: Array, right: Array) -> Array:
    """One number for each pair, whichever of the two comes first."""
    keys: Array = np.minimum(left, right).astype(np.int64) << 32 | np.maximum(left, right)
    return keys


def split_keys(keys: Array) -> tuple[Array, Array]:
    return (keys >> 32).astype(np.int32), keys.astype(np.int32)
