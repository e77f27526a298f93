"""Which items hold a text's fingerprints.

Each segment's sketches are sorted by fingerprint when first asked for, and kept. A query then
reads only the items that have something in common with it.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from ilk.arrays import Array, Ragged
from ilk.families.chains import changes
from ilk.store.arrayfile import ArrayFile
from ilk.store.derived import derived_for_segment
from ilk.store.segment import Segment
from ilk.store.snapshot import Snapshot
from ilk.text.sketches import LITERAL_SLOTS, PASSAGE_LIMIT, PASSAGES, SKETCH


class Holders(NamedTuple):
    """Rows, and how many of the fingerprints each holds.

    `shared_samples` counts only those that every text keeps, however long it is, and `samples`
    is how many of those the row has in all.
    """

    rows: Array
    shared: Array
    shared_samples: Array
    samples: Array


def is_sample(fingerprints: Array) -> Array:
    return (fingerprints < PASSAGE_LIMIT) & (fingerprints.astype(np.uint8) < LITERAL_SLOTS)


def holders_of(snapshot: Snapshot, fingerprints: Array, allowed: Array) -> Holders:
    fingerprints = np.sort(fingerprints)
    sampled = is_sample(fingerprints)
    parts = [Holders(*np.zeros((4, 0), np.int64))]
    for segment, rows in snapshot.spans():
        wanted = allowed[rows]
        if len(segment.file[SKETCH]) and wanted.any():
            table = derived_for_segment(
                snapshot, segment, "fingerprints", partial(_invert, segment)
            )
            found = _look_up(table, fingerprints, sampled, wanted)
            parts.append(found._replace(rows=found.rows + rows.start))
    return Holders(*map(np.concatenate, zip(*parts, strict=True)))


def _look_up(table: ArrayFile, fingerprints: Array, sampled: Array, wanted: Array) -> Holders:
    known = table["fingerprints"]
    places = known.searchsorted(fingerprints).clip(max=len(known) - 1)
    is_known = known[places] == fingerprints
    items = table.ragged("items").take(places[is_known])
    samples = items.values[np.repeat(sampled[is_known], items.lengths)]
    shared = np.bincount(items.values, minlength=len(wanted))
    shared_samples = np.bincount(samples, minlength=len(wanted))
    found = np.flatnonzero(wanted & (shared > 0))
    return Holders(found, shared[found], shared_samples[found], table["samples"][found])


def _invert(segment: Segment) -> ArrayFile:
    stored: list[Ragged] = [segment.file.ragged(name) for name in (SKETCH, PASSAGES)]
    values = np.concatenate([column.values for column in stored])
    owners = np.concatenate([column.owners for column in stored])
    keys = np.sort(values.astype(np.int64) << 16 | owners)
    firsts = np.flatnonzero(changes(keys >> 16))
    samples = np.bincount(owners[is_sample(values)], minlength=segment.entry.items)
    return ArrayFile.of(
        {
            "fingerprints": (keys[firsts] >> 16).astype(np.uint32),
            "items": Ragged(keys.astype(np.uint16), np.append(firsts, len(keys))),
            "samples": samples.astype(np.uint32),
        }
    )
