"""The items to group, with identical texts collapsed."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np
from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest

from ilk.arrays import Array
from ilk.clusters.choices import CHARACTERS
from ilk.families.marks import is_data
from ilk.store.arrayfile import ArrayFile
from ilk.store.derived import derived
from ilk.store.filters import Filters, select
from ilk.store.lookup import full_item, ids_of, labels_at
from ilk.store.snapshot import Snapshot

# A thread's length is not stored. This is typical, and only feeds estimates of memory.
_THREAD_BYTES = 3000


class Corpus:
    """`rows` are in order of id. Row `rows[i]` has the distinct text `nodes[i]`.

    Distinct texts are in order of their hashes, so that neither paths nor the history of the
    index sway a result. Text j has `copies[j]` items, the first of them at row `firsts[j]`.
    """

    def __init__(self, snapshot: Snapshot, filters: Filters, data: str) -> None:
        self.snapshot = snapshot
        rows = np.flatnonzero(select(snapshot, filters))
        if data != "include":
            rows = rows[is_data(snapshot)[rows] == (data == "only")]
        ids = ids_of(snapshot, rows)
        self.rows: Array = rows[sorted(range(len(ids)), key=ids.__getitem__)]
        hashes, firsts, self.nodes, self.copies = np.unique(
            _identities(snapshot, self.rows),
            return_index=True,
            return_inverse=True,
            return_counts=True,
        )
        self.firsts: Array = self.rows[firsts]
        self.size = len(firsts)
        self.key = xxh3_64_hexdigest(hashes.data)
        self._scope = xxh3_64_hexdigest(repr((filters, data)).encode())

    @cached_property
    def lengths(self) -> Array:
        """About how many characters `texts` gives of each."""
        stored = self.snapshot.column("bytes")[self.firsts]
        return np.where(stored, np.minimum(stored, CHARACTERS), _THREAD_BYTES).astype(np.int64)

    def texts(self) -> Iterator[str]:
        """The start of each distinct text. Prose begins with its title; code does not."""
        kinds = labels_at(self.snapshot, "kind", self.firsts)
        for row, kind in zip(self.firsts.tolist(), kinds, strict=True):
            if kind == "code":
                yield self.snapshot.text(row)[:CHARACTERS]
            else:
                item = full_item(self.snapshot, row)
                yield f"{item.title}\n{item.text}"[:CHARACTERS]

    def kept(self, name: str, key: object, build: Callable[[], ArrayFile]) -> ArrayFile:
        """The result of `build`, kept in the index while these texts and `key` stay the same."""
        return derived(self.snapshot, f"cluster-{name}-{self._scope}", build, f"{self.key} {key}")


def _identities(snapshot: Snapshot, rows: Array) -> Array:
    """A hash of all that the features read of each item."""
    kinds, languages = labels_at(snapshot, "kind", rows), labels_at(snapshot, "language", rows)
    besides = (
        language if kind == "code" else f"{kind} {title}"
        for kind, language, title in zip(
            kinds, languages, snapshot.strings("title", rows), strict=True
        )
    )
    hashes: Array = np.array([xxh3_64_intdigest(text.encode()) for text in besides], np.uint64)
    hashes += snapshot.column("digest")[rows].astype(np.uint64)
    # A repository is more than its text, so it is never a copy.
    hashes += snapshot.id_hashes[rows] * np.array([kind == "repo" for kind in kinds], np.bool_)
    return hashes
