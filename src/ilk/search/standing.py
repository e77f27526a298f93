"""Features of an item that no query changes: a thread's votes, and a file's role."""

import numpy as np

from ilk.arrays import Array
from ilk.search.matching import Features
from ilk.store.snapshot import Snapshot
from ilk.text.paths import roles_by_path

_COUNTED = ("score", "views", "answers", "best_answer_score")
_FLAGS = ("accepted", "closed")
QUALITY = (*_COUNTED, *_FLAGS)
# Keeps a few threads that hardly differ from being told far apart.
_LEAST_SPREAD = 0.5


def quality_features(snapshot: Snapshot, rows: Array) -> Features:
    """Counts are on a log scale, in standard deviations among these threads, so that the same
    weights suit a small site and a huge one. An unknown figure counts as average.
    """
    values = np.array([snapshot.figure(name)[rows] for name in QUALITY])
    values[: len(_COUNTED)] = np.arcsinh(values[: len(_COUNTED)])
    known = np.isfinite(values)
    sizes = np.maximum(known.sum(axis=1, keepdims=True), 1)
    values[~known] = 0
    values = (values - values.sum(axis=1, keepdims=True) / sizes) * known
    spreads = np.sqrt((values * values).sum(axis=1, keepdims=True) / sizes)
    return dict(zip(QUALITY, values / np.maximum(spreads, _LEAST_SPREAD), strict=True))


def role_features(snapshot: Snapshot, rows: Array, terms: tuple[str, ...]) -> Features:
    """Whether each file is a test, or vendored, generated or a sandbox, unless that is asked for."""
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
