"""From the table of passages to the guide: all that a question needs, as arrays to map."""

import numpy as np
from scipy.sparse import csr_array

from ilk.apis.columns import NAME_WORDS, Source, name_key, word_hashes
from ilk.apis.entries import Sort
from ilk.apis.joining import Table
from ilk.apis.names import dotted, last_part, owner_of
from ilk.apis.network import Network
from ilk.apis.reading import Role
from ilk.arrays import Array, Ragged, offsets_of
from ilk.store.arrayfile import ArrayFile, Columns
from ilk.text.lexicon import keys_of, lexicon, places_of, unit

_K1, _B = 1.2, 0.6
# A record with a title and no text gives the model nothing to judge.
_RELEVANCE_OF_A_TITLE = 0.7
# What release notes and the entries of deprecated APIs are worth.
_DATED = 0.4
# An API's own entry says as much about it as this many threads.
_ENTRY_IN_PROFILE = 2.0
# Dirichlet smoothing of a profile, in words.
_SMOOTHING = 60.0


def build_guide(table: Table, model: Network) -> ArrayFile:
    relevance = np.where(table.roles == Role.OWN, 1.0, _RELEVANCE_OF_A_TITLE).astype(np.float32)
    relevance[table.judged] = model.chances(table.features)
    relevance[table.dated[table.passages]] *= _DATED
    paths = [dotted(name) for name in table.catalogue.names]
    owners = _numbered([owner_of(path) or path for path in paths])
    name_words = word_hashes([last_part(path) for path in paths], NAME_WORDS)
    owner_words = word_hashes([last_part(owner_of(path)) for path in paths], NAME_WORDS)
    hashes = np.union1d(table.hashes, np.union1d(name_words, owner_words))
    hashes = np.union1d(hashes, table.headlines)
    hashes = hashes[hashes != 0]
    languages = sorted(set(table.catalogue.languages))
    columns = {
        "hashes": hashes,
        "names": Ragged.of_bytes([name.encode() for name in table.catalogue.names]),
        "name_keys": np.array([name_key(path) for path in paths], np.uint64),
        "name_words": places_of(hashes, name_words).astype(np.int32),
        "owner_words": places_of(hashes, owner_words).astype(np.int32),
        "owners": owners,
        "languages": _numbered(table.catalogue.languages),
        **_passage_columns(table, hashes),
        **_pair_columns(table, relevance),
        "standing": _standing(table, paths, owners),
        "examples": _examples(table, relevance),
    }
    return ArrayFile.of(columns | _profiles(table, columns, owners), {"languages": languages})


def _numbered(labels: list[str]) -> Array:
    numbers = {label: number for number, label in enumerate(sorted(set(labels)))}
    return np.array([numbers[label] for label in labels], np.int32)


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
        "headlines": places_of(hashes, table.headlines).astype(np.int32),
        "idf": idf,
        **_by_term("postings", csr_array(stored, shape=(len(lengths), len(hashes)))),
    }


def _by_term(name: str, matrix: csr_array) -> Columns:
    inverted = matrix.tocsc()
    holders = Ragged(inverted.indices.astype(np.int32), inverted.indptr)
    return {name: holders, f"{name}_values": inverted.data.astype(np.float16)}


def _pair_columns(table: Table, relevance: Array) -> Columns:
    pairs = np.flatnonzero(table.roles != Role.PASSING)
    passages, apis = table.passages[pairs].astype(np.int32), table.apis[pairs]
    by_api = np.argsort(apis, kind="stable").astype(np.int32)
    sizes = np.bincount(apis, minlength=len(table.catalogue.names))
    return {
        "pair_passages": passages,
        "pair_apis": apis,
        "relevance": relevance[pairs],
        # A record vouches for the APIs that it lists; a mention counts as far as it explains.
        "votes": np.where(table.roles == Role.DECLARED, 1, relevance)[pairs],
        "uses": table.uses[pairs],
        "is_own": table.roles[pairs] == Role.OWN,
        "first_pairs": offsets_of(np.bincount(passages, minlength=len(table.rows))),
        "pairs_of_api": Ragged(by_api, offsets_of(sizes)),
    }


def _profiles(table: Table, columns: dict[str, Array | Ragged], owners: Array) -> Columns:
    """What is said where each API and each owner is explained, as vectors and language models."""
    hashes, words, passages, apis, votes, is_own = (
        np.asarray(columns[name])
        for name in ("hashes", "headlines", "pair_passages", "pair_apis", "votes", "is_own")
    )
    said = _matrix(*np.nonzero(words < len(hashes))[:1], words[words < len(hashes)], 1.0)
    said.resize((len(words), len(hashes)))
    places = lexicon().find(keys_of(hashes))
    vectors = unit(said.sqrt() @ (lexicon().directions[places] * lexicon().weights[places, None]))
    explained = _matrix(apis, passages, np.where(is_own, _ENTRY_IN_PROFILE, votes))
    explained.resize((len(owners), len(words)))
    profiles = explained @ said.sign()
    shares = (profiles.sum(axis=0) + 1) / (profiles.sum() + len(hashes))
    return {
        "vectors": vectors,
        "telling": _telling(profiles),
        "api_vectors": unit(explained @ vectors).astype(np.float16),
        "term_counts": profiles.sum(axis=0),
        "term_shares": shares,
        **_language_model("api_model", profiles, shares),
        **_language_model(
            "owner_model", _matrix(owners, np.arange(len(owners)), 1.0) @ profiles, shares
        ),
    }


def _telling(profiles: csr_array) -> Array:
    """For each term, the chance that two headlines that share it share their API."""
    total, squares = profiles.sum(axis=0), profiles.power(2).sum(axis=0)
    chances = (np.maximum(squares - total, 0) + 0.3) / (np.maximum(total**2 - total, 0) + 10)
    return np.append(chances, 0).astype(np.float32)


def _matrix(rows: Array, columns: Array, values: Array | float) -> csr_array:
    shape = int(rows.max(initial=0)) + 1, int(columns.max(initial=0)) + 1
    data = np.broadcast_to(values, rows.shape).astype(np.float32)
    return csr_array((data, (rows, columns)), shape=shape)


def _language_model(name: str, counts: csr_array, shares: Array) -> Columns:
    """A word's log odds against the whole index are its stored value, if any, plus the floor."""
    gains = counts.copy()
    gains.data = np.log1p(counts.data / (_SMOOTHING * shares[counts.indices]))
    floors = np.log(_SMOOTHING / (_SMOOTHING + counts.sum(axis=1))).astype(np.float32)
    return {**_by_term(name, gains), f"{name}_floors": floors}


def _standing(table: Table, paths: list[str], owners: Array) -> Array:
    """What is known of each API before any question: how much it is used, and of what sort."""
    count, sources = len(paths), table.sources[table.passages]
    is_pair = table.roles != Role.PASSING
    threads = np.bincount(table.apis[is_pair & (sources == Source.THREAD)], minlength=count)
    in_docs = (table.roles != Role.OWN) & (sources != Source.THREAD)
    mentions = np.bincount(table.apis[in_docs], minlength=count)
    shown = np.bincount(table.apis[table.uses >= 0], minlength=count)
    numbers = {path: number for number, path in enumerate(paths)}
    sorts = np.array(table.catalogue.sorts)
    holders = np.array([numbers.get(owner_of(path), number) for number, path in enumerate(paths)])
    holders = np.where(sorts == Sort.TYPE, np.arange(count), holders)
    roots = _numbered([_package(path) for path in paths])
    uses = [
        threads,
        np.bincount(owners, threads)[owners],
        mentions,
        mentions[holders],
        np.bincount(roots, mentions)[roots],
        shown,
        shown[holders],
    ]
    relative = [np.log1p(use) / np.log1p(max(use.max(), 1)) for use in uses]
    flags = [np.log1p(threads), sorts == Sort.VALUE, sorts == Sort.MODULE]
    return np.stack([*relative, *flags], axis=1).astype(np.float32)


def _package(path: str) -> str:
    """The name up to its first capitalised part, or else less its last part."""
    parts = path.split(".")[:-1]
    return ".".join(parts[: next((n for n, part in enumerate(parts) if part[:1].isupper()), None)])


def _examples(table: Table, relevance: Array) -> Array:
    """For each API, the passage whose code shows it best and the place in it; or -1 for both."""
    count, rows, is_own = len(table.catalogue.names), table.rows[table.passages], table.roles == Role.OWN
    homes = np.full(count, -1)
    homes[table.apis[is_own]] = rows[is_own]
    merit = np.where(table.roles == Role.PASSING, 0.5, relevance) + (rows == homes[table.apis])
    links = np.flatnonzero(table.uses >= 0)
    best = links[np.lexsort((-merit[links], table.apis[links]))]
    apis, firsts = np.unique(table.apis[best], return_index=True)
    examples = np.full((count, 2), -1, np.int32)
    examples[apis] = np.stack([table.passages, table.uses], axis=1)[best[firsts]]
    return examples
