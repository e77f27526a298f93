"""Group copies of the same code.

Units with the same tokens are one node, so identical copies cost linear time. Nodes are merged
once into a tree, which is cached; a threshold, or a filter on files, only cuts it.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property, partial

import numpy as np
from xxhash import xxh3_64_hexdigest

from ilk.arrays import Array, Ragged, offsets_of
from ilk.errors import UsageError
from ilk.families.boilerplate import discount_boilerplate
from ilk.families.candidates import candidate_pairs
from ilk.families.merging import LOWEST_THRESHOLD, Links, Nodes, Tree, merge_closest_first
from ilk.families.nearest import nearest_to_each, nearest_to_others
from ilk.families.scores import COPY, pair_scores, weighted
from ilk.families.subpages import sandboxes, subpages
from ilk.families.units import Sketched, Units, whole_files
from ilk.sources.base import Mapper
from ilk.store.arrayfile import ArrayFile
from ilk.store.derived import derived
from ilk.store.lookup import ids_of
from ilk.store.snapshot import Snapshot
from ilk.text.sketches import EMPTY, SLOTS, spread

DEFAULT_THRESHOLD = COPY
ALONE = -1
_NO_CODE = -1
_ROWS_AT_ONCE = 4096
# More threads than this only wait for memory.
_THREADS = 4


class Groups:
    """`family` numbers each unit's family from 0 to `count` - 1, or is ALONE."""

    def __init__(self, units: Units, nodes: Array, sketches: Array, centres: Array) -> None:
        """`nodes` are the units' rows of `sketches`, and `centres` the nodes' centres."""
        self.units, self._nodes, self._sketches = units, nodes, sketches
        has_code = nodes != _NO_CODE
        is_family = np.bincount(centres[nodes[has_code]], minlength=len(centres)) > 1
        numbers = np.where(is_family, np.cumsum(is_family) - 1, ALONE)
        self.family: Array = np.append(numbers[centres], ALONE)[nodes]
        self._centres = np.flatnonzero(is_family)
        self.count = len(self._centres)

    @cached_property
    def members(self) -> Ragged:
        """The units of each family, in order."""
        grouped = np.flatnonzero(self.family != ALONE)
        families = self.family[grouped]
        sizes = np.bincount(families, minlength=self.count)
        return Ragged(grouped[np.argsort(families, kind="stable")], offsets_of(sizes))

    def scores(self, units: Array, references: Array) -> Array:
        """How alike each unit is to its reference, from 0 to 1."""
        ours, theirs = self._nodes[units], self._nodes[references]
        scores: Array = ((ours == theirs) & (ours != _NO_CODE)).astype(np.float32)
        apart = np.flatnonzero((ours != theirs) & (np.minimum(ours, theirs) != _NO_CODE))
        scores[apart] = pair_scores(self._sketches, ours[apart], theirs[apart])
        return scores

    def nearest(self, units: Array, count: int = 3) -> tuple[Array, Array]:
        """The nearest other families of each unit's family, or of a lone unit, and their scores.

        Both have `count` columns. Where fewer families have anything in common, the rest are -1.
        """
        families = np.full((len(units), count), ALONE)
        scores = np.zeros((len(units), count), np.float32)
        centres, own, nodes = self._sketches[self._centres], self.family[units], self._nodes[units]
        grouped, lone = own != ALONE, (own == ALONE) & (nodes != _NO_CODE)
        if grouped.any():
            near, how_near = nearest_to_each(centres, count)
            families[grouped], scores[grouped] = near[own[grouped]], how_near[own[grouped]]
        families[lone], scores[lone] = nearest_to_others(
            self._sketches[nodes[lone]], centres, count
        )
        return families, scores


def group_copies(
    snapshot: Snapshot,
    selected: Array,
    threshold: float = DEFAULT_THRESHOLD,
    unit: str = "file",
    map: Mapper | None = None,
) -> Groups:
    """Group the units of the rows in the mask `selected`. `map` replaces this machine's cores."""
    if not LOWEST_THRESHOLD <= threshold <= 1:
        raise UsageError(f"the threshold is {threshold}. Give one from {LOWEST_THRESHOLD} to 1.")
    if unit not in ("file", "function"):
        raise UsageError(f"there is no unit {unit!r}. Choose file or function.")
    kinds, kind_names = snapshot.labels("kind")
    present = np.bincount(kinds[selected], minlength=len(kind_names)) > 0
    # Parsing is slow, so functions are read from the selected files only.
    pool = selected if unit == "function" else snapshot.live & present[kinds]
    name = "-".join(["copies", unit, *(kind_names[kind] for kind in np.flatnonzero(present))])
    key = snapshot.fingerprint + xxh3_64_hexdigest(np.packbits(pool).data)
    grown = derived(snapshot, name, partial(_grow, snapshot, np.flatnonzero(pool), unit, map), key)
    chosen = np.flatnonzero(selected[grown["rows"]])
    centres = Tree(grown["parents"], grown["levels"]).cut(threshold)
    return Groups(
        Units.load(grown).take(chosen), grown["nodes"][chosen], grown["sketches"], centres
    )


def _grow(snapshot: Snapshot, rows: Array, unit: str, given: Mapper | None) -> ArrayFile:
    ids = ids_of(snapshot, rows)
    by_id = sorted(range(len(ids)), key=ids.__getitem__)
    rows, ids = rows[by_id], [ids[place] for place in by_id]
    sketched = _units(snapshot, rows, unit, given)
    nodes, slots = _distinct(sketched)
    origins = snapshot.labels("origin").numbers[sketched.units.rows]
    with _threads_unless(given) as map:
        left, right = candidate_pairs(slots, map)
        links = Links(left, right, pair_scores(weighted(slots), left, right))
        homes = np.full(len(slots) + 1, np.iinfo(np.int32).max, np.int32)
        np.minimum.at(homes, nodes, origins)
        sketches = discount_boilerplate(slots, homes[:-1], links, map)
    del slots
    links = links._replace(scores=pair_scores(sketches, left, right))
    copies = np.bincount(nodes[nodes != _NO_CODE], minlength=len(sketches))
    counted = ~_drafts(snapshot, rows, ids, unit, nodes, sketches)[sketched.units.rows]
    counted &= nodes != _NO_CODE
    places = np.flatnonzero(counted)[np.argsort(nodes[counted], kind="stable")]
    spans = Ragged(origins[places], offsets_of(np.bincount(nodes[counted], minlength=len(copies))))
    moulds = np.zeros(len(sketches) + 1, np.int64)
    moulds[nodes] = sketched.moulds
    tree = merge_closest_first(Nodes(sketches, copies, spans, moulds[:-1]), links)
    return ArrayFile.of(
        sketched.units.columns | tree._asdict() | {"nodes": nodes, "sketches": sketches}
    )


def _units(snapshot: Snapshot, rows: Array, unit: str, given: Mapper | None) -> Sketched:
    if unit == "file":
        return whole_files(snapshot, rows)
    from ilk.families.functions import functions_of
    from ilk.store.workers import Workers

    with Workers() as workers:
        return functions_of(snapshot, rows, given or workers.map)


def _distinct(sketched: Sketched) -> tuple[Array, Array]:
    """Each unit's node, and the nodes' sketches from the shortest text to the longest."""
    _, firsts, of_unit = np.unique(sketched.units.versions, return_index=True, return_inverse=True)
    slots = np.empty((len(firsts), SLOTS), np.uint32)
    in_order = np.argsort(firsts)
    for start in range(0, len(firsts), _ROWS_AT_ONCE):
        some = in_order[start : start + _ROWS_AT_ONCE]
        slots[some] = spread(sketched.sketches(firsts[some]))
    # The longer a text, the less its least fingerprints.
    totals = slots.sum(axis=1, dtype=np.int64)
    order = np.argsort(-totals, kind="stable")[np.count_nonzero(totals == SLOTS * EMPTY) :]
    nodes = np.full(len(firsts), _NO_CODE, np.int32)
    nodes[order] = np.arange(len(order))
    return nodes[of_unit], slots[order]


def _drafts(
    snapshot: Snapshot, rows: Array, ids: list[str], unit: str, nodes: Array, sketches: Array
) -> Array:
    """A mask of the rows that lie beside their original without being its siblings."""
    drafts = np.zeros(snapshot.size, np.bool_)
    drafts[rows] = sandboxes([id.partition(":")[2] for id in ids])
    if unit == "file":
        children, parents = subpages(ids)
        known = np.minimum(nodes[children], nodes[parents]) != _NO_CODE
        scores = pair_scores(sketches, nodes[children[known]], nodes[parents[known]])
        drafts[rows[children[known][scores >= COPY]]] = True
    return drafts


@contextmanager
def _threads_unless(given: Mapper | None) -> Iterator[Mapper]:
    """NumPy sorts without the interpreter's lock, so threads do here, and start at once."""
    with ThreadPoolExecutor(_THREADS) as threads:
        yield given or threads.map
