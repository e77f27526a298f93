"""What is said where each API is explained: as vectors, as language models, and as cues.

A cue is a word or two neighbouring words of a headline. It points to the APIs that it was said of.
"""

import numpy as np
from scipy.sparse import csr_array, diags_array

from ilk.apis.columns import word_pairs
from ilk.arrays import Array, Ragged
from ilk.store.arrayfile import Columns
from ilk.text.lexicon import keys_of, lexicon, unit

# An API's own entry says as much about it as this many threads.
_ENTRY_IN_PROFILE = 2.0
# Dirichlet smoothing of a profile, in words.
_SMOOTHING = 60.0
# A cue counts as if it had also been said this often of no API.
_DOUBT = 4.0


def profile_columns(columns: Columns) -> Columns:
    names = "hashes headlines owners pair_passages pair_apis votes is_own text_vectors".split()
    hashes, words, owners, passages, apis, votes, is_own, texts = (
        np.asarray(columns[name]) for name in names
    )
    said = _counts(words, words < len(hashes), len(hashes))
    places = lexicon().find(keys_of(hashes))
    vectors = unit(said.sqrt() @ (lexicon().directions[places] * lexicon().weights[places, None]))
    explained = _matrix(
        apis, passages, np.where(is_own, _ENTRY_IN_PROFILE, votes), (len(owners), len(words))
    )
    profiles, sums = explained @ said.sign(), explained @ vectors
    members = _matrix(owners, np.arange(len(owners)), 1.0, (owners.max() + 1, len(owners)))
    shares = (profiles.sum(axis=0) + 1) / (profiles.sum() + len(hashes))
    return {
        "vectors": vectors,
        "api_vectors": unit(sums).astype(np.float16),
        "api_text_vectors": unit(explained @ texts.astype(np.float32)).astype(np.float16),
        # Low for an API that turns up under every subject, as `System.exit` does.
        "focus": np.linalg.norm(sums, axis=1) / (explained.sum(axis=1) + 1),
        "telling": _telling(profiles),
        **_language_model("api_model", profiles, shares),
        **_language_model("owner_model", members @ profiles, shares),
        **_cues("word_cues", explained, said.sign()),
        **_pair_cues(explained, word_pairs(words, len(hashes))),
    }


def by_term(name: str, matrix: csr_array) -> Columns:
    """For each column, its rows in order, and their values."""
    inverted = matrix.tocsc()
    inverted.sort_indices()
    holders = Ragged(inverted.indices.astype(np.int32), inverted.indptr)
    return {name: holders, f"{name}_values": inverted.data.astype(np.float16)}


def _cues(name: str, explained: csr_array, said: csr_array) -> Columns:
    """The share of each cue's passages that explain each API."""
    return by_term(name, (explained @ said) @ diags_array(1 / (said.sum(axis=0) + _DOUBT)))


def _pair_cues(explained: csr_array, pairs: Array) -> Columns:
    keys, counts = np.unique(pairs[pairs >= 0], return_counts=True)
    keys = keys[counts > 1]
    said = _counts(keys.searchsorted(pairs), np.isin(pairs, keys), len(keys)).sign()
    return {"pair_keys": keys, **_cues("pair_cues", explained, said)}


def _telling(profiles: csr_array) -> Array:
    """How much it says about the API when two headlines share each term; 0 for a blank."""
    total, squares = profiles.sum(axis=0), profiles.power(2).sum(axis=0)
    same_api = (np.maximum(squares - total, 0) + 0.3) / (np.maximum(total**2 - total, 0) + 10)
    return np.append(np.log1p(300 * same_api), 0).astype(np.float32)


def _language_model(name: str, counts: csr_array, shares: Array) -> Columns:
    """A word's log odds against the whole index are its stored value, if any, plus the floor."""
    gains = counts.copy()
    gains.data = np.log1p(counts.data / (_SMOOTHING * shares[counts.indices]))
    floors = np.log(_SMOOTHING / (_SMOOTHING + counts.sum(axis=1))).astype(np.float32)
    return {**by_term(name, gains), f"{name}_floors": floors}


def _counts(table: Array, counted: Array, width: int) -> csr_array:
    """How often each row of a table holds each number."""
    return _matrix(np.nonzero(counted)[0], table[counted], 1.0, (len(table), width))


def _matrix(
    rows: Array, columns: Array, values: Array | float, shape: tuple[int, int]
) -> csr_array:
    data = np.broadcast_to(values, rows.shape).astype(np.float32)
    return csr_array((data, (rows, columns)), shape=shape)
