"""Refusing, before any work, a combination that would not fit in memory."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil

from ilk.clusters.choices import DEFAULT_ALGORITHM, DEFAULT_FEATURES, DIMENSIONS, Method
from ilk.clusters.corpus import Corpus
from ilk.clusters.graph import neighbours_for
from ilk.clusters.words import JOINED_WORDS
from ilk.errors import IlkError

# Bytes at the peak for each distinct text, for each of its characters, and for each pair.
_VECTOR_BYTES = 3 * 4
_BYTES_A_TEXT = {
    "fasttext-concat": _VECTOR_BYTES * DIMENSIONS * JOINED_WORDS,
    "encoder": _VECTOR_BYTES * 384,
    "sketch": 5000,
    "tfidf": 5000,
    "syntax": 4000,
}
_USUAL_BYTES_A_TEXT = 2500
_BYTES_A_CHARACTER = {"tfidf": 6, "levenshtein": 2, "levenshtein-mds": 2}
_BYTES_A_PAIR = {"affinity": 52, "hierarchical": 14}
_BYTES_AN_EDGE, _BYTES_AN_ITEM = 100, 1500
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def require_room(corpus: Corpus, method: Method, gigabytes: float | None) -> None:
    room = gigabytes * 1e9 if gigabytes else _free_bytes()
    needed = bytes_needed(corpus, method)
    if needed <= room:
        return
    sparse = replace(method, algorithm=DEFAULT_ALGORITHM)
    others = (sparse, Method(DEFAULT_FEATURES, DEFAULT_ALGORITHM))
    advice = "Choose fewer items with --origin, --kind, --language or --tag."
    if fitting := next((other for other in others if bytes_needed(corpus, other) <= room), None):
        options = f"--features {fitting.features} --algorithm {fitting.algorithm}"
        advice = f"Try {options}, which needs about {_size(bytes_needed(corpus, fitting))}."
    raise IlkError(
        f"{method.features} with {method.algorithm} needs about {_size(needed)} for "
        f"{corpus.size:,} distinct texts, and there is room for {_size(room)}. {advice}"
    )


def bytes_needed(corpus: Corpus, method: Method) -> int:
    each = _BYTES_A_TEXT.get(method.features, _USUAL_BYTES_A_TEXT)
    each += _BYTES_AN_EDGE * min(neighbours_for(method.min_samples), corpus.size)
    each += _BYTES_A_PAIR.get(method.algorithm, 0) * corpus.size
    characters = _BYTES_A_CHARACTER.get(method.features, 0) * int(corpus.lengths.sum())
    return each * corpus.size + characters + _BYTES_AN_ITEM * len(corpus.rows)


def _free_bytes() -> float:
    free: float = psutil.virtual_memory().available
    with suppress(OSError, ValueError):
        return min(free, int(_CONTAINER_LIMIT.read_text()))
    return free


def _size(count: float) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{count / 1e6:,.1f} MB"
