"""Which copy the others should be merged into. Weights have no say, so sliders never move it."""

from collections.abc import Iterator

import numpy as np

from ilk.arrays import Array
from ilk.families.copies import Copies
from ilk.families.figures import Figures
from ilk.store.snapshot import Snapshot

# A version's place in its family is judged against this many members, so the cost is linear.
PROBES = 4


def choose_references(snapshot: Snapshot, copies: Copies, figures: Figures) -> Array:
    """Each family's place in `copies` of its best member, which is marked only if all are."""
    running = np.ones(len(copies.units), np.bool_)
    for merit in _merits(copies, figures):
        running = copies.best(merit, running)
    running = copies.best(_centrality(copies, running), running)
    running = copies.best(_plainness(snapshot, copies), running)
    return copies.first_of(copies.best(figures.values["length"][copies.rows], running))


def _plainness(snapshot: Snapshot, copies: Copies) -> Array:
    """Within one origin a copy tends to have the longer name: `util_old.py`, `Module:X/new`."""
    lengths = [segment.file.ragged("key").lengths for segment in snapshot.segments]
    is_local = copies.highest(copies.origins) == -copies.highest(-copies.origins)
    plainness: Array = -np.concatenate([[], *lengths])[copies.rows] * is_local[copies.family]
    return plainness


def _merits(copies: Copies, figures: Figures) -> Iterator[Array]:
    """Strongest first: the most used version, the most held; the most used and edited copy."""
    uses, *others = (
        _or_typical(copies, figures.values[name][copies.rows])
        for name in ("transclusions", "editors", "edits")
    )
    yield copies.counted
    yield np.bincount(copies.versions, uses * copies.counted)[copies.versions]
    holders = copies.origins_of(copies.versions, copies.counted).lengths[copies.versions]
    # Where nearly every copy differs, two that happen to agree say less than the usual name.
    yield holders + np.sqrt(copies.namesakes)
    yield np.bincount(copies.versions, copies.counted)[copies.versions]
    yield uses
    yield from others
    # A copy that is known to be in use is a safer choice than its equal of which nothing is known.
    yield figures.values["transclusions"][copies.rows] > 0


def _or_typical(copies: Copies, values: Array) -> Array:
    """A member whose figure is unknown is taken to be like the others of its family."""
    typical = np.nan_to_num(copies.mean(values))[copies.family]
    return np.where(np.isnan(values), typical, values)


def _centrality(copies: Copies, running: Array) -> Array:
    """How like the rest of its family each version is, where that can still decide."""
    counted = np.flatnonzero(copies.counted)
    sizes = np.bincount(copies.family[counted], minlength=len(copies.sizes))
    versions, firsts = np.unique(copies.versions[running], return_index=True)
    places = np.flatnonzero(running)[firsts]
    family = copies.family[places]
    undecided = (np.bincount(family)[family] > 1) & (sizes[family] > 2)
    versions, places, family = versions[undecided], places[undecided], family[undecided, None]
    spread = (2 * np.arange(PROBES) + 1) * sizes[family] // (2 * PROBES)
    probes = counted[(np.cumsum(sizes) - sizes)[family] + spread]
    scores = copies.groups.scores(
        np.repeat(copies.units[places], PROBES), copies.units[probes.ravel()]
    )
    # A version that is itself a probe gains nothing by it.
    others = probes != places[:, None]
    centrality = np.zeros(len(copies.units))
    centrality[versions] = (scores.reshape(-1, PROBES) * others).sum(axis=1) / others.sum(axis=1)
    return centrality[copies.versions]
