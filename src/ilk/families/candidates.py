"""The few pairs worth scoring, in time and memory linear in the number of sketches.

In each slot, the sketches that hold one fingerprint form a chain, and each votes for its
neighbour. However large a family or common a fingerprint, a sketch has one vote a slot, and keeps
the few sketches that it voted for most. Chains run in several orders, so that no text that
happens to lie between two copies can hide them from each other.
"""

from functools import partial

import numpy as np

from ilk.arrays import Array
from ilk.families.chains import by_slots, chains, changes, pair_keys, split_keys
from ilk.sources.base import Mapper
from ilk.text.sketches import SLOTS

# A group needs only one link to each group near it, and every member brings this many.
NEIGHBOURS = 8
_ROWS_AT_ONCE = 1024
_NO_ONE = -1


def candidate_pairs(slots: Array, map: Mapper, neighbours: int = NEIGHBOURS) -> tuple[Array, Array]:
    """Distinct pairs of rows, the lesser first. Rows in order of size give the best pairs."""
    # Shuffled by content, so that one more sketch leaves the others in their order.
    shuffled = np.argsort(slots.sum(axis=1, dtype=np.uint32), kind="stable").astype(np.int32)
    votes = by_slots(partial(_vote, shuffled), slots, np.int32, map)
    pairs = [_most_voted(votes, at, neighbours) for at in range(0, len(slots), _ROWS_AT_ONCE)]
    keys = np.sort(np.concatenate([np.empty(0, np.int64), *pairs]))
    return split_keys(keys[changes(keys)])


def _vote(shuffled: Array, block: Array) -> Array:
    """For each slot of a block, each sketch's neighbour among those with its fingerprint."""
    by_size = np.arange(len(block))
    orders = (by_size, by_size[::-1], shuffled, shuffled[::-1])
    votes = np.full(block.shape[::-1], _NO_ONE, np.int32)
    for slot, fingerprints in enumerate(block.T.copy()):
        rows, opens = chains(fingerprints, orders[slot % len(orders)])
        following = np.flatnonzero(~opens)
        votes[slot, rows[following]] = rows[following - 1]
    return votes.T


def _most_voted(votes: Array, start: int, neighbours: int) -> Array:
    votes = np.sort(votes[start : start + _ROWS_AT_ONCE], axis=1).ravel()
    opens = changes(votes)
    opens[::SLOTS] = True
    places = np.flatnonzero(opens)
    rows, chosen, counts = places // SLOTS, votes[places], np.diff(places, append=len(votes))
    keys = np.sort(((rows << 8 | (SLOTS - counts)) << 32 | chosen)[chosen != _NO_ONE])
    rows = keys >> 40
    kept = np.ones(len(keys), np.bool_)
    kept[neighbours:] = rows[neighbours:] != rows[:-neighbours]
    return pair_keys(rows[kept] + start, keys[kept].astype(np.int32))
