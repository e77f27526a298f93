"""The live passages of all segments as one table, in an order that does not depend on history."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, vstack

from ilk.apis.catalogue import Catalogue, build_catalogue, find_entries
from ilk.apis.columns import Source
from ilk.apis.features import FEATURES
from ilk.apis.guide import VERSION
from ilk.apis.reading import read_segments
from ilk.arrays import Array, Ragged, offsets_of
from ilk.errors import NotFoundError
from ilk.store.arrayfile import ArrayFile
from ilk.store.lookup import ids_of
from ilk.store.snapshot import Snapshot
from ilk.text.lexicon import keys_of, lexicon, unit

_PAIRS_AT_ONCE = 1 << 14


@dataclass(frozen=True)
class Table:
    """Passages are sorted by their item's id and their place in it; links, by passage and API."""

    catalogue: Catalogue
    # By passage. `entries` holds each one's encoded Entry, if it is one.
    rows: Array
    starts: Array
    sources: Array
    dated: Array
    headlines: Array
    entries: Ragged
    counts: csr_array
    hashes: Array  # of the columns of `counts`
    # By link.
    passages: Array
    apis: Array
    roles: Array
    uses: Array
    judged: Array
    own_features: Array  # of the judged links only

    @cached_property
    def idf(self) -> Array:
        holders = np.bincount(self.counts.indices, minlength=len(self.hashes))
        idf: Array = np.log1p((len(self.rows) - holders + 0.5) / (holders + 0.5))
        return idf.astype(np.float32)

    @cached_property
    def features(self) -> Array:
        """The judged links' features, with those that compare a doc to its API's best thread."""
        features = self.own_features.astype(np.float32)
        passages, apis = self.passages[self.judged], self.apis[self.judged]
        is_thread = self.sources[passages] == Source.THREAD
        share = features[:, FEATURES.index("share_of_mentions")]
        centrality = share + features[:, FEATURES.index("in_title")]
        order = np.lexsort((-centrality, ~is_thread, apis))
        best = order[apis[order].searchsorted(apis)]
        compared = np.flatnonzero(~is_thread & is_thread[best])
        for chunk in np.array_split(compared, len(compared) // _PAIRS_AT_ONCE + 1):
            features[chunk, -2:] = self._likeness(passages[chunk], passages[best[chunk]])
        return features

    def _likeness(self, docs: Array, threads: Array) -> Array:
        """The share of words in common, and the cosine of the word vectors."""
        a, b = self.counts[docs].sqrt(), self.counts[threads].sqrt()
        common = (a.sign() * b.sign()).sum(axis=1)
        overlap = common / np.maximum(np.diff(a.indptr) + np.diff(b.indptr) - common, 1)
        return np.stack(
            [overlap, (unit(a @ self.word_vectors) * unit(b @ self.word_vectors)).sum(axis=1)], 1
        )

    @cached_property
    def word_vectors(self) -> Array:
        """One for each column of `counts`."""
        places = lexicon().find(keys_of(self.hashes))
        words: Array = lexicon().directions[places] * lexicon().weights[places, None]
        return words


def read_table(snapshot: Snapshot) -> Table:
    entries, key = find_entries(snapshot, VERSION)
    catalogue = build_catalogue(snapshot, entries)
    if not catalogue.names:
        raise NotFoundError(
            "the index has no APIs. Add a Sphinx site, Javadoc, source code, or records with an "
            "`apis` field: ilk index SOURCE"
        )
    return _joined(snapshot, catalogue, read_segments(snapshot, catalogue, entries, key))


def _joined(snapshot: Snapshot, catalogue: Catalogue, files: list[ArrayFile]) -> Table:
    def column(name: str) -> Array:
        return np.concatenate([file[name] for file in files])

    sizes = [len(file["places"]) for file in files]
    items, starts, sources, dated = column("places").T
    rows = items + np.repeat(snapshot.starts[:-1], sizes)
    kept = _in_order_of_id(snapshot, rows)
    renumbered = np.full(len(rows), -1)
    renumbered[kept] = np.arange(len(kept))

    passages, apis, roles, uses, judged = column("links").T
    firsts = np.repeat(offsets_of(sizes)[:-1], [len(file["links"]) for file in files])
    passages = renumbered[passages + firsts]
    links = np.argsort(passages, kind="stable")[np.count_nonzero(passages < 0) :]
    features = column("features")[(np.cumsum(judged) - 1)[links[judged[links] > 0]]]
    return Table(
        catalogue,
        rows[kept],
        starts[kept],
        sources[kept],
        dated[kept] > 0,
        column("headlines")[kept],
        Ragged.join([file.ragged("entries") for file in files]).take(kept),
        *_counts(files, kept),
        passages[links],
        apis[links],
        roles[links],
        uses[links],
        judged[links] > 0,
        features,
    )


def _in_order_of_id(snapshot: Snapshot, rows: Array) -> Array:
    """The passages of live items; those of one item stay in their order."""
    live = np.flatnonzero(snapshot.live[rows])
    distinct, items = np.unique(rows[live], return_inverse=True)
    ids = ids_of(snapshot, distinct)
    ranks = np.argsort(sorted(range(len(ids)), key=ids.__getitem__))
    return live[np.argsort(ranks[items], kind="stable")]


def _counts(files: list[ArrayFile], kept: Array) -> tuple[csr_array, Array]:
    hashes = np.unique(np.concatenate([file["hashes"] for file in files]))
    parts = []
    for file in files:
        terms, offsets = file.ragged("terms")
        columns = hashes.searchsorted(file["hashes"]).astype(np.int32)[terms]
        stored = file["counts"].astype(np.float32), columns, offsets.astype(np.int64)
        parts.append(csr_array(stored, shape=(len(offsets) - 1, len(hashes))))
    counts = vstack(parts, format="csr")[kept]
    used = np.flatnonzero(np.bincount(counts.indices, minlength=len(hashes)))
    counts = counts[:, used]
    counts.sort_indices()
    return counts, hashes[used]
