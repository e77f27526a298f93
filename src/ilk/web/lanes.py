"""Where a request's work runs, so that no long job holds up a search."""

import asyncio
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Literal, TypeVar

from ilk.index import Index
from ilk.verbs.base import StrPath

A = TypeVar("A", bound=Hashable)
R = TypeVar("R")
Lane = Literal["quick", "slow", "clusters"]

# Threads share one interpreter lock, so more of them only slow searches down; two keep the lane
# open while one is long. Slow requests mostly wait for one shared thing to be built. Clustering
# takes so much memory that it goes one at a time.
_THREADS: dict[Lane, int] = {"quick": 2, "slow": 8, "clusters": 1}
_CLUSTERINGS_KEPT = 4


class Lanes:
    """One index, opened read-only, and the threads that read it."""

    def __init__(self, path: StrPath | None) -> None:
        self.index = Index(path, read_only=True)
        # What a clustering computes stays in its index's memory, so each has one to be dropped.
        self._own_index = lru_cache(_CLUSTERINGS_KEPT)(
            lambda _: Index(self.index.path, read_only=True)
        )
        self._pools = {lane: ThreadPoolExecutor(count, lane) for lane, count in _THREADS.items()}

    async def run(self, lane: Lane, work: Callable[[Index, A], R], ask: A) -> R:
        # The first filter by tag predicts the tags of all untagged items.
        if lane == "quick" and getattr(ask, "tag", ()):
            lane = "slow"
        index = self._own_index(ask) if lane == "clusters" else self.index
        return await asyncio.get_running_loop().run_in_executor(self._pools[lane], work, index, ask)
