"""Features of an item apart from its text: a thread's votes, and a file's role and language."""

import numpy as np

from ilk.arrays import Array
from ilk.search.matching import Features
from ilk.store.snapshot import Snapshot
from ilk.text.paths import roles_by_path

FAME = ("score", "views", "best_answer_score")
_COUNTED = (*FAME, "answers")
QUALITY = (*_COUNTED, "accepted", "closed")
# Keeps a few threads that hardly differ from being told far apart.
_LEAST_SPREAD = 0.5
# No fame makes up for being about something else.
_MOST_DEVIATIONS = 3


def quality_of(snapshot: Snapshot, rows: Array, names: tuple[str, ...] = QUALITY) -> Array:
    """(names, rows). Counts are on a log scale, in standard deviations among these threads, so
    that the same weights suit a small site and a huge one. An unknown figure counts as average.
    """
    values: Array = np.array([snapshot.figure(name).take(rows) for name in names], np.float32)
    values[: len(_COUNTED)] = np.arcsinh(values[: len(_COUNTED)])
    known = np.isfinite(values)
    sizes = np.maximum(known.sum(axis=1, keepdims=True, dtype=np.float32), 1)
    values[~known] = 0
    values = (values - values.sum(axis=1, keepdims=True) / sizes) * known
    spreads = np.sqrt(np.vecdot(values, values)[:, None] / sizes)
    deviations: Array = values / np.maximum(spreads, _LEAST_SPREAD)
    return np.minimum(deviations, _MOST_DEVIATIONS, out=deviations)


def role_features(snapshot: Snapshot, rows: Array, terms: tuple[str, ...]) -> Features:
    """Whether each file is a test, or vendored, generated or a sandbox, unless asked for."""
    known, aside = snapshot.memo("roles", lambda: np.zeros((2, snapshot.size), np.uint8))
    if len(new := rows[known[rows] == 0]):
        roles = roles_by_path(snapshot.strings("key", new))
        aside[new[list(set().union(*roles.values()))]] = 2
        aside[new[list(roles["test"])]] = 1
        known[new] = 1
    return {
        "test_file": (aside[rows] == 1) * ("test" not in terms),
        "side_file": (aside[rows] == 2) * ("sandbox" not in terms),
    }
