"""Features that are distances between texts, not vectors: edit distance and sketches."""

from functools import cached_property
from itertools import islice

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist
from scipy.sparse import csr_array

from ilk import progress
from ilk.arrays import Array, Ragged
from ilk.clusters.choices import DIMENSIONS
from ilk.clusters.corpus import Corpus
from ilk.clusters.spaces import Pairs, Space, folded
from ilk.errors import IlkError
from ilk.families.candidates import candidate_pairs
from ilk.families.grouping import Groups, group_copies
from ilk.store.arrayfile import ArrayFile
from ilk.text.sketches import SKETCH, sketch_texts, spread

# Twice the dimensions: the usual margin for placing points by their distances to landmarks.
LANDMARKS = 2 * DIMENSIONS
# Comparing all pairs of this much text takes a few seconds.
_ALL_PAIRS_CHARACTERS = 600_000
_TEXTS_AT_ONCE = 1024
_FINGERPRINT_COLUMNS = 1 << 20


class EditDistances(Space):
    """Levenshtein distance over the sum of the two lengths. Sketches propose the near pairs."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self.size, self.key = corpus, corpus.size, corpus.key
        if corpus.lengths.sum() > _ALL_PAIRS_CHARACTERS:
            self.complete_size = 0

    def between(self, left: Array, right: Array) -> Array:
        texts, lengths = self._texts
        edits = cpdist(texts[left], texts[right], scorer=Levenshtein.distance, workers=-1)
        return np.asarray(edits / np.maximum(lengths[left] + lengths[right], 1), np.float32)

    def near_pairs(self, neighbours: int) -> Pairs:
        slots, texts = [], (text.encode() for text in self._texts[0])
        while batch := list(islice(texts, _TEXTS_AT_ONCE)):
            as_prose = np.zeros(len(batch), np.int64)
            slots.append(sketch_texts(Ragged.of_bytes(batch), as_prose, compiled=True).slots)
        # Pairs are dear, and each text is also proposed by others.
        return _candidates(np.concatenate(slots), neighbours // 2)

    def vectors(self) -> Array:
        def build() -> ArrayFile:
            return ArrayFile.of({"vectors": scaled(self)})

        return self._corpus.kept("mds", "", build)["vectors"]

    @cached_property
    def _texts(self) -> tuple[Array, Array]:
        texts = list(self._corpus.texts())
        return np.array(texts, object), np.array([*map(len, texts)])


class Sketches(Space):
    """One less the likeness by which `ilk families` groups copies."""

    unrelated = 1.0

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self.size = corpus, corpus.size
        # What counts as boilerplate depends on the whole index.
        self.key = corpus.key + corpus.snapshot.fingerprint
        if not corpus.snapshot.column("bytes")[corpus.firsts].any():
            raise IlkError("threads and empty items have no sketches. Try --features concepts.")

    def between(self, left: Array, right: Array) -> Array:
        groups, units = self._groups
        return 1 - groups.scores(units[left], units[right])

    def near_pairs(self, neighbours: int) -> Pairs:
        batches = np.array_split(self._corpus.firsts, self.size // _TEXTS_AT_ONCE + 1)
        stored = (self._corpus.snapshot.ragged(SKETCH, rows) for rows in batches)
        return _candidates(np.concatenate([*map(spread, stored)]), neighbours)

    def vectors(self) -> Array:
        values, offsets = self._corpus.snapshot.ragged(SKETCH, self._corpus.firsts)
        columns = (values % (_FINGERPRINT_COLUMNS - 1)).astype(np.int32)
        ones = np.ones(len(values), np.float32)
        return folded(csr_array((ones, columns, offsets), (self.size, _FINGERPRINT_COLUMNS)))

    @cached_property
    def _groups(self) -> tuple[Groups, Array]:
        snapshot, firsts = self._corpus.snapshot, self._corpus.firsts
        selected = np.zeros(snapshot.size, np.bool_)
        selected[firsts] = True
        groups = group_copies(snapshot, selected)
        order = np.argsort(groups.units.rows)
        return groups, order[groups.units.rows[order].searchsorted(firsts)]


def scaled(space: Space) -> Array:
    """Classical multidimensional scaling of a few landmarks, and every text placed by them.

    This is de Silva and Tenenbaum's landmark MDS. Texts are in the order of their hashes, so the
    first ones are a fair sample.
    """
    count, everyone = min(LANDMARKS, space.size), np.arange(space.size)
    squares = np.empty((space.size, count))
    with progress.task("Comparing with landmarks", count) as advance:
        for landmark in range(count):
            squares[:, landmark] = space.between(everyone, np.full(space.size, landmark)) ** 2
            advance(1)
    centring = np.eye(count) - 1 / count
    spreads, axes = np.linalg.eigh(-centring @ squares[:count] @ centring / 2)
    spreads, axes = spreads[::-1][:DIMENSIONS], axes[:, ::-1][:, :DIMENSIONS]
    # Edit distance is not Euclidean, so some axes have no real length.
    real = spreads > 1e-6 * max(spreads[0], 1e-6)
    axes = axes * real / np.sqrt(np.where(real, spreads, 1))
    return np.asarray((squares[:count].mean(axis=0) - squares) @ axes / 2, np.float32)


def _candidates(slots: Array, neighbours: int) -> Pairs:
    by_size = np.argsort(slots.sum(axis=1, dtype=np.int64), kind="stable")
    left, right = candidate_pairs(slots[by_size], map, neighbours)
    return by_size[left], by_size[right]
