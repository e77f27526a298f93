"""The guide to an index's APIs. It is built at the first question after a commit, and kept."""

import threading
from functools import cache
from pathlib import Path

import numpy as np
from xxhash import xxh3_64_hexdigest

from ilk.apis.columns import name_key
from ilk.apis.names import dotted
from ilk.apis.network import WEIGHTS, Network
from ilk.arrays import Array, Ragged
from ilk.store.arrayfile import ArrayFile
from ilk.store.derived import derived, model_path
from ilk.store.snapshot import Snapshot
from ilk.text.lexicon import LEXICON_FILE, places_of

TRAINED_RELEVANCE = "api-relevance"
# Raise this when entries, passages, features or the guide's columns change meaning.
VERSION = "2"

_building = threading.Lock()


class Guide:
    """Arrays by passage, by API and by (passage, API) pair. building.py says what each holds."""

    def __init__(self, file: ArrayFile) -> None:
        self.file = file
        self.languages: list[str] = file.meta["languages"]
        self._pair_numbers = np.arange(len(file["pair_apis"]))

    def __getitem__(self, name: str) -> Array:
        return self.file[name]

    def name(self, api: int) -> str:
        return self.file.ragged("names").row(api).tobytes().decode()

    def named(self, written: str) -> list[int]:
        """The APIs that a name may stand for: those that fit it most exactly."""
        path = dotted(written)
        apis = np.flatnonzero(self["name_keys"] == np.uint64(name_key(path))).tolist()
        paths = [dotted(self.name(api)) for api in apis]
        for fits in (
            lambda full: full == path,
            lambda full: full.endswith(f".{path}"),
            lambda full: f".{full}".casefold().endswith(f".{path}".casefold()),
        ):
            if found := [api for api, full in zip(apis, paths, strict=True) if fits(full)]:
                return found
        return []

    def pairs_of_passages(self, passages: Array) -> Ragged:
        return Ragged(self._pair_numbers, self["first_pairs"]).take(passages)

    def pairs_of_apis(self, apis: Array) -> Ragged:
        return self.file.ragged("pairs_of_api").take(apis)

    def bm25(self, terms: Array, weights: Array) -> Array:
        """For each passage, the weighted sum of the terms' impacts."""
        holders, values = self.file.ragged("postings"), self["postings_values"]
        sums = np.zeros(len(self["rows"]), np.float32)
        for term, weight in zip(terms.tolist(), weights.astype(np.float32), strict=True):
            span = slice(*holders.offsets[term : term + 2].tolist())
            sums[holders.values[span]] += weight * values[span].astype(np.float32)
        return sums

    def values(self, name: str, terms: Array, chosen: Array) -> Array:
        """A (terms, chosen) table of the values that the terms give some APIs or owners."""
        holders, values = self.file.ragged(name), self[f"{name}_values"]
        table = np.zeros((len(terms), len(chosen)), np.float32)
        for row, term in zip(table, terms.tolist(), strict=True):
            own = holders.row(term)
            places = places_of(own, chosen)
            found = places < len(own)
            row[found] = values[int(holders.offsets[term]) + places[found]]
        return table


def guide_of(snapshot: Snapshot) -> Guide:
    model = relevance_file(snapshot)

    def build() -> ArrayFile:
        from ilk.apis.building import build_guide
        from ilk.apis.joining import read_table

        judge = Network.load(model).chances
        return build_guide(read_table(snapshot), judge, snapshot.figure("score"))

    digest = xxh3_64_hexdigest(model.read_bytes())
    key = f"{VERSION} {snapshot.fingerprint} {digest} {_lexicon_digest()}"

    def load() -> Guide:
        # Questions that arrive together wait for one build.
        with _building:
            return Guide(derived(snapshot, "api-guide", build, key))

    return snapshot.memo(("api guide", key), load)


def relevance_file(snapshot: Snapshot) -> Path:
    """What `ilk train api` left in the index, or else the shipped model."""
    trained = model_path(snapshot, TRAINED_RELEVANCE)
    return trained if trained.exists() else WEIGHTS / "relevance"


@cache
def _lexicon_digest() -> str:
    return xxh3_64_hexdigest(LEXICON_FILE.read_bytes())
