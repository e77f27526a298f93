"""Weigh fingerprints down where they are boilerplate.

How many texts hold a fingerprint says nothing: that would punish exactly what is copied most.
Copied code lies about once in each origin. Boilerplate recurs inside an origin, in texts that
are otherwise unrelated.
"""

from functools import partial

import numpy as np

from ilk.arrays import Array
from ilk.families.chains import by_slots, chains, changes
from ilk.families.merging import Links, roots_of
from ilk.families.scores import FULL_WEIGHT, weighted
from ilk.sources.base import Mapper

# Texts that are chained by at least this likeness count as one holder.
KIN = 0.35
# Weight falls in proportion once an origin has more holders than this, on average.
FREE_HOLDERS = 1.5


def discount_boilerplate(slots: Array, homes: Array, links: Links, map: Mapper) -> Array:
    """Weighted sketches, given one origin of each, and links with their unweighted scores."""
    close = links.where(links.scores >= KIN)
    kin = _components(len(slots), close.left, close.right)
    order = np.lexsort((kin, homes)).astype(np.int32)
    return by_slots(partial(_weigh, order, kin, homes), slots, np.uint32, map)


def _weigh(order: Array, kin: Array, homes: Array, block: Array) -> Array:
    block = block.T.copy()
    weights = np.zeros(block.shape, np.uint8)
    for slot, fingerprints in enumerate(block):
        rows, opens = chains(fingerprints, order)
        chain = np.cumsum(opens) - 1
        new_home = opens | changes(homes[rows])
        holders = np.bincount(chain[new_home | changes(kin[rows])]) / np.bincount(chain[new_home])
        shares = np.minimum(FREE_HOLDERS / holders, 1)
        weights[slot, rows] = np.ceil(FULL_WEIGHT * shares).astype(np.uint8)[chain]
    return weighted(block, weights).T


def _components(count: int, left: Array, right: Array) -> Array:
    """For each of `count` nodes, the least node that the links connect it to."""
    labels: Array = np.arange(count, dtype=np.int32)
    while len(left):
        np.minimum.at(labels, np.maximum(left, right), np.minimum(left, right))
        labels = roots_of(labels)
        left, right = labels[left], labels[right]
        apart = left != right
        left, right = left[apart], right[apart]
    return labels
