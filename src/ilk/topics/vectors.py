"""A repository as one unit vector: its topics, the meaning of its words, and its libraries."""

import numpy as np

from ilk.arrays import Array
from ilk.text.lexicon import text_vectors, unit
from ilk.topics.bags import LIBRARY_VIEWS, OPENING_CHARACTERS
from ilk.topics.model import Model
from ilk.topics.samples import Sample

_LIBRARY_SLOTS = 256
_NOTE_CHARACTERS = 300
# The shares of the cosine.
_TOPICS, _MEANING, _LIBRARIES = 0.5, 0.35, 0.15


def vector_of(sample: Sample, chances: Array) -> Array:
    profile = sample.profile
    notes = " ".join(script.notes[:_NOTE_CHARACTERS] for script in profile.scripts)
    meaning = text_vectors([profile.readme[:OPENING_CHARACTERS], notes]).sum(axis=0)
    libraries = np.zeros(_LIBRARY_SLOTS)
    for keys, strengths in (sample.tallies[view] for view in LIBRARY_VIEWS):
        # Signs make libraries that share a slot cancel out on average.
        np.add.at(libraries, keys % _LIBRARY_SLOTS, np.where(keys >> 31, strengths, -strengths))
    parts = (chances, _TOPICS), (meaning, _MEANING), (libraries, _LIBRARIES)
    return unit(np.concatenate([unit(p) * share**0.5 for p, share in parts], dtype=np.float32))


def chances_and_vector(sample: Sample, model: Model) -> tuple[Array, Array]:
    """Zeros for a repository with nothing to read."""
    chances = model.chances([sample])[0] * (not sample.profile.is_empty)
    return chances, vector_of(sample, chances)
