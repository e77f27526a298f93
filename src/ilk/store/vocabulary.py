"""The index's terms: how many items hold them, how they are spelled, and a matrix of counts."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ilk.arrays import Array
from ilk.store.segment import Segment
from ilk.store.snapshot import Rows, Snapshot
from ilk.text.fields import FIELDS, field_counts

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def item_counts(snapshot: Snapshot, hashes: Array) -> Array:
    """How many live items hold each term."""
    counts = np.zeros(len(hashes), np.int64)
    for segment in snapshot.segments:
        terms = segment.find_terms(hashes)
        counts[terms >= 0] += live_counts(segment, terms[terms >= 0])
    return counts


def live_counts(segment: Segment, terms: Array) -> Array:
    postings = segment.file.ragged("postings")
    if segment.is_whole:
        return np.asarray(postings.offsets[terms + 1] - postings.offsets[terms], np.int64)
    taken = postings.take(terms)
    return np.bincount(taken.owners[segment.live[taken.values]], minlength=len(terms))


def spellings(snapshot: Snapshot, hashes: Array) -> list[str]:
    """Each term as it is most often written ("kubernetes", not its stem); "" if nowhere."""
    votes: dict[int, Counter[str]] = {wanted: Counter() for wanted in hashes.tolist()}
    for segment in snapshot.segments:
        form_terms, counts = segment.file["form_terms"], segment.file["form_counts"]
        forms = np.flatnonzero(np.isin(form_terms, segment.find_terms(hashes)))
        owners = segment.file["term_hashes"][form_terms[forms]].tolist()
        for form, owner, count in zip(forms.tolist(), owners, counts[forms].tolist(), strict=True):
            votes[owner][segment.forms[form]] += count
    return [max(sorted(votes[h]), key=votes[h].__getitem__, default="") for h in hashes.tolist()]


def term_matrix(
    snapshot: Snapshot, rows: Rows, weights: Sequence[float] = (1,) * len(FIELDS)
) -> tuple[csr_array, Array]:
    """The (rows, terms) counts, fields weighted and added, and the sorted hashes of its columns.

    It reads all the postings of every segment that holds one of the rows, which are distinct.
    """
    from scipy.sparse import csr_array

    weighted = field_counts(np.arange(1 << 16)) @ np.array(weights, np.float32)
    found = [_entries(*group, weighted) for group in snapshot.by_segment(rows)]
    if not found:
        return csr_array((0, 0), dtype=np.float32), np.zeros(0, np.uint64)
    hashes = np.unique(np.concatenate([used for _, _, used, _ in found]))
    places = np.concatenate([places for places, _, _, _ in found])
    columns = np.concatenate(
        [np.repeat(hashes.searchsorted(used).astype(np.int32), n) for _, _, used, n in found]
    )
    counts = np.concatenate([counts for _, counts, _, _ in found])
    return csr_array((counts, (places, columns)), shape=(len(rows), len(hashes))), hashes


def _entries(
    segment: Segment, items: Array, places: Array, weighted: Array
) -> tuple[Array, Array, Array, Array]:
    """The wanted postings by term: places and counts; then each term's hash and its share."""
    postings, codes = segment.file.ragged("postings"), segment.file["codes"]
    place_of = np.full(segment.entry.items, -1, np.int32)
    place_of[items] = places
    kept = np.flatnonzero((place_of >= 0)[postings.values])
    kept = kept[weighted[codes[kept]] != 0]
    shares = np.diff(kept.searchsorted(postings.offsets))
    hashes = segment.file["term_hashes"][shares > 0]
    return place_of[postings.values[kept]], weighted[codes[kept]], hashes, shares[shares > 0]
