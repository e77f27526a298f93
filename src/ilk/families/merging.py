"""Merge the closest groups first, noting each merge's level, so that any threshold is a cut.

A link between two members is not enough to merge their groups. Files that combine two snippets
would chain everything together, so the smaller group must also resemble the larger one's centre.
And look-alike siblings, such as the codecs of a library, must not lie side by side in the same
origins.
"""

from typing import NamedTuple

import numpy as np

from ilk.arrays import Array, Ragged
from ilk.families.chains import pair_keys
from ilk.families.scores import pair_scores
from ilk.text.sketches import FILLING_BITS

LEVELS = 100
LOWEST_THRESHOLD = 0.1
# From here up, texts are copies even if they lie side by side, unless they are one mould filled
# with different strings.
CERTAIN = 0.9
# Siblings share at least two origins, and this much of the less widespread one's.
SIBLING_SHARE = 0.5
# Copies of copies drift, so members need only a part of the level's likeness to the centre.
MEAN_TO_CENTRE, LEAST_TO_CENTRE = 0.6, 0.3


class Nodes(NamedTuple):
    """For each distinct text: its weighted sketch, number of copies, origins and mould."""

    sketches: Array
    copies: Array
    origins: Ragged
    moulds: Array


class Links(NamedTuple):
    left: Array
    right: Array
    scores: Array

    def where(self, chosen: Array | slice) -> Links:
        return Links(*(column[chosen] for column in self))

    def plus(self, *others: Links) -> Links:
        return Links(*map(np.concatenate, zip(self, *others, strict=True)))


class Tree(NamedTuple):
    """For each node, the centre of the group that absorbed it, and at what level."""

    parents: Array
    levels: Array

    def cut(self, threshold: float) -> Array:
        """The centre of each node's group."""
        merged = self.levels >= np.float32(threshold)
        return roots_of(np.where(merged, self.parents, np.arange(len(merged))))


def merge_closest_first(nodes: Nodes, links: Links) -> Tree:
    forest = _Forest(nodes)
    links = links.where(np.argsort(-links.scores, kind="stable"))
    levels = (np.arange(LEVELS, LOWEST_THRESHOLD * LEVELS - 1, -1) / LEVELS).astype(np.float32)
    stops = np.searchsorted(-links.scores, -levels, side="right")
    waiting = links.where(slice(0))
    for level, start, stop in zip(levels, [0, *stops], stops, strict=False):
        is_due = waiting.scores >= level
        due = links.where(slice(start, stop)).plus(waiting.where(is_due))
        waiting = waiting.where(~is_due)
        while len((due := forest.between_groups(due)).left):
            due = due._replace(scores=forest.reach(due))
            waiting = waiting.plus(due.where((due.scores < level) & (due.scores >= levels[-1])))
            due = forest.merge(due.where(due.scores >= level), level)
    return forest.tree


def roots_of(parents: Array) -> Array:
    while not np.array_equal(grandparents := parents[parents], parents):
        parents = grandparents
    return parents


class _Forest:
    def __init__(self, nodes: Nodes) -> None:
        sketches, copies, origins, self._moulds = nodes
        count = len(sketches)
        self.tree = Tree(np.arange(count, dtype=np.int32), np.zeros(count, np.float32))
        self._sketches = sketches
        self._centres = self.tree.parents.copy()
        self._copies = copies.astype(np.int64)
        self._members = [[node] for node in range(count)]
        values, offsets = origins.values.tolist(), origins.offsets.tolist()
        self._origins = [set(values[offsets[node] : offsets[node + 1]]) for node in range(count)]

    def between_groups(self, links: Links) -> Links:
        """One link for each two groups, from the centre with fewer copies to the other."""
        left, right = self._centres[links.left], self._centres[links.right]
        apart = np.flatnonzero(left != right)
        kept = apart[np.sort(np.unique(pair_keys(left, right)[apart], return_index=True)[1])]
        first, second = np.minimum(left, right)[kept], np.maximum(left, right)[kept]
        swap = self._copies[first] > self._copies[second]
        return Links(
            np.where(swap, second, first), np.where(swap, first, second), links.scores[kept]
        )

    def reach(self, links: Links) -> Array:
        """The highest level at which each left group is near enough to its right centre."""
        if not len(links.left):
            return links.scores
        groups = [self._members[centre] for centre in links.left.tolist()]
        members = Ragged.of(groups, np.int32)
        scores = pair_scores(self._sketches, members.values, links.right[members.owners])
        means = np.add.reduceat(scores, members.offsets[:-1]) / members.lengths
        least = np.minimum.reduceat(scores, members.offsets[:-1])
        return np.minimum(means / MEAN_TO_CENTRE, least / LEAST_TO_CENTRE).astype(np.float32)

    def merge(self, links: Links, level: float) -> Links:
        """Merge along links. Those that an earlier merge made stale come back to be checked."""
        gone: dict[int, int] = {}
        grown: set[int] = set()
        stale, is_certain = [], bool(level >= np.float32(CERTAIN))
        pairs = zip(links.left.tolist(), links.right.tolist(), strict=True)
        for place, (small, large) in enumerate(pairs):
            if small in gone or small in grown or large in gone:
                stale.append(place)
            elif not self._are_siblings(small, large, is_certain):
                gone[small] = large
                grown.add(large)
                self._origins[large] |= self._origins[small]
                self._members[large] += self._members[small]
        smaller, larger = np.array([list(gone), list(gone.values())], np.int32)
        self.tree.parents[smaller], self.tree.levels[smaller] = larger, level
        np.add.at(self._copies, larger, self._copies[smaller])
        self._centres = self.tree.parents[self._centres]
        return links.where(np.array(stale, np.int64))

    def _are_siblings(self, one: int, other: int, is_certain: bool) -> bool:
        if is_certain:
            differing = self._moulds[one] ^ self._moulds[other]
            if not 0 < differing < 1 << FILLING_BITS:
                return False
        ours, theirs = self._origins[one], self._origins[other]
        return len(ours & theirs) >= max(2, SIBLING_SHARE * min(len(ours), len(theirs)))
