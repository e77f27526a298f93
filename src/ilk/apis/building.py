"""From the table of passages to the guide: all that a question needs, as arrays to map."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from ilk.apis.columns import NAME_WORDS, Source, name_key, word_hashes
from ilk.apis.joining import Table
from ilk.apis.names import last_part, owner_of
from ilk.apis.profiles import by_term, profile_columns
from ilk.apis.reading import Role
from ilk.apis.standing import numbered, standing_columns
from ilk.arrays import Array, Ragged, offsets_of
from ilk.store.arrayfile import ArrayFile, Columns
from ilk.text.lexicon import places_of, unit

_K1, _B = 1.2, 0.6
# A record with a title and no text gives the model nothing to judge.
_RELEVANCE_OF_A_TITLE = 0.7
# What release notes and the entries of deprecated APIs are worth.
_DATED = 0.4
# The public labels come without votes, so this is a prior: 100 votes make a thread worth twice
# as much as none.
_PER_VOTE, _ENOUGH_VOTES = 0.13, 100


def build_guide(table: Table, judge: Callable[[Array], Array], thread_scores: Array) -> ArrayFile:
    """`judge` gives the relevance of features. `thread_scores` are by row, NaN where unknown."""
    relevance = np.where(table.roles == Role.OWN, 1.0, _RELEVANCE_OF_A_TITLE).astype(np.float32)
    relevance[table.judged] = judge(table.features)
    worth = relevance * _worth(table, thread_scores)[table.passages]
    paths = table.catalogue.paths()
    name_words = word_hashes([last_part(path) for path in paths], NAME_WORDS)
    owner_words = word_hashes([last_part(owner_of(path)) for path in paths], NAME_WORDS)
    words = table.hashes, name_words, owner_words, table.headlines
    hashes = np.setdiff1d(np.concatenate([part.ravel() for part in words]), np.uint64(0))
    columns: Columns = {
        "hashes": hashes,
        "names": Ragged.of_bytes([name.encode() for name in table.catalogue.names]),
        "name_keys": np.array([name_key(path) for path in paths], np.uint64),
        "name_words": places_of(hashes, name_words).astype(np.int32),
        "owner_words": places_of(hashes, owner_words).astype(np.int32),
        "languages": numbered(table.catalogue.languages),
        "examples": _examples(table, worth),
        **standing_columns(table, paths),
        **_passage_columns(table, hashes),
        **_pair_columns(table, relevance, worth),
    }
    meta = {"languages": sorted(set(table.catalogue.languages))}
    return ArrayFile.of({**columns, **profile_columns(columns)}, meta)


def _worth(table: Table, thread_scores: Array) -> Array:
    """What is known of each passage beside its text, as a factor of at most 1."""
    lacking = np.arcsinh(_ENOUGH_VOTES) - np.arcsinh(thread_scores[table.rows])
    worth: Array = np.exp(-_PER_VOTE * np.fmax(lacking, 0)) * np.where(table.dated, _DATED, 1)
    return worth.astype(np.float32)


def _passage_columns(table: Table, hashes: Array) -> Columns:
    counts, terms = table.counts, hashes.searchsorted(table.hashes)
    lengths = counts.sum(axis=1)
    typical = np.bincount(table.sources, lengths) / np.maximum(np.bincount(table.sources), 1)
    norms = _K1 * (1 - _B + _B * lengths / np.maximum(typical[table.sources], 1))
    impacts = counts.data / (counts.data + np.repeat(norms, np.diff(counts.indptr)))
    stored = impacts, terms[counts.indices], counts.indptr
    # One more term, with no weight, stands for the blanks that fill up a headline.
    idf = np.zeros(len(hashes) + 1, np.float32)
    idf[:-1], idf[terms] = np.log1p(2 * len(lengths)), table.idf
    return {
        "rows": table.rows,
        "starts": table.starts,
        "entries": table.entries,
        "sources": table.sources.astype(np.uint8),
        "of_source": Ragged(
            np.argsort(table.sources, kind="stable"),
            offsets_of(np.bincount(table.sources, minlength=len(Source))),
        ),
        "headlines": places_of(hashes, table.headlines).astype(np.int32),
        "text_vectors": unit(counts.sqrt() @ table.word_vectors).astype(np.float16),
        "idf": idf,
        **by_term("postings", csr_array(stored, shape=(len(lengths), len(hashes)))),
    }


def _pair_columns(table: Table, relevance: Array, worth: Array) -> Columns:
    pairs = np.flatnonzero(table.roles != Role.PASSING)
    passages, apis = table.passages[pairs].astype(np.int32), table.apis[pairs]
    by_api = np.argsort(apis, kind="stable").astype(np.int32)
    sizes = np.bincount(apis, minlength=len(table.catalogue.names))
    return {
        "pair_passages": passages,
        "pair_apis": apis,
        "relevance": relevance[pairs],
        "worth": worth[pairs],
        # A record vouches for the APIs that it lists; a mention counts as far as it explains.
        "votes": np.where(table.roles == Role.DECLARED, 1, worth)[pairs],
        "uses": table.uses[pairs],
        "is_own": table.roles[pairs] == Role.OWN,
        "is_title": (~table.judged & (table.roles != Role.OWN))[pairs],
        "first_pairs": offsets_of(np.bincount(passages, minlength=len(table.rows))),
        "pairs_of_api": Ragged(by_api, offsets_of(sizes)),
    }


def _examples(table: Table, worth: Array) -> Array:
    """For each API, the passage whose code shows it best and the place in it; or -1 for both."""
    count, rows = len(table.catalogue.names), table.rows[table.passages]
    is_own = table.roles == Role.OWN
    homes = np.full(count, -1)
    homes[table.apis[is_own]] = rows[is_own]
    merit = np.where(table.roles == Role.PASSING, worth / 2, worth) + (rows == homes[table.apis])
    links = np.flatnonzero(table.uses >= 0)
    best = links[np.lexsort((-merit[links], table.apis[links]))]
    apis, firsts = np.unique(table.apis[best], return_index=True)
    examples = np.full((count, 2), -1, np.int32)
    examples[apis] = np.stack([table.passages, table.uses], axis=1)[best[firsts]]
    return examples
