"""One repository in each form that a model reads. Each form is made when first needed."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ilk.arrays import Array, offsets_of
from ilk.text.lexicon import places_of
from ilk.text.terms import term_hashes
from ilk.topics.bags import COUNTED_VIEWS, Bags, bags_of
from ilk.topics.profiles import Profile


class Tally(NamedTuple):
    """A bag's words in its own order. Repeating a word adds less and less to its strength."""

    keys: Array
    strengths: Array


class Sample:
    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        # For Topical's networks, by encoding.
        self.sequences: dict[object, Array] = {}

    @cached_property
    def bags(self) -> Bags:
        return bags_of(self.profile)

    @cached_property
    def tallies(self) -> dict[str, Tally]:
        def tally(view: str) -> Tally:
            amounts = np.fromiter(self.bags[view].values(), np.float32)
            damped = np.log1p(amounts) if view in COUNTED_VIEWS else np.sqrt(amounts)
            return Tally(word_keys(list(self.bags[view])), damped)

        return {view: tally(view) for view in self.bags}


def word_keys(words: Sequence[str]) -> Array:
    """Models hold these in place of words, so that none carries a repository's text."""
    return term_hashes(words).astype(np.uint32)


def strengths(samples: Sequence[Sample], view: str, keys: Array) -> csr_array:
    """(samples, keys), for ascending keys."""
    tallies = [sample.tallies[view] for sample in samples]
    places = [places_of(keys, tally.keys) for tally in tallies]
    values = np.concatenate([tally.strengths for tally in tallies])
    parts = values, np.concatenate(places), offsets_of(map(len, places))
    return csr_array(parts, (len(samples), len(keys) + 1))[:, :-1]
