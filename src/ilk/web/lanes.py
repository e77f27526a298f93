"""Where a request's work runs, so that no long job holds up a search."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Literal

from ilk.index import Index
from ilk.verbs.base import StrPath
from ilk.web.asks import Ask

Lane = Literal["quick", "slow", "clusters"]

# Slow requests mostly wait for one shared thing to be built. Clustering takes so much memory
# that it goes one at a time.
_SLOW_THREADS, _CLUSTERINGS_KEPT = 8, 4
_QUICK_ROWS, _QUICK_CHARACTERS = 50, 300


class Lanes:
    """One index, opened read-only, and the threads that read it."""

    def __init__(self, path: StrPath | None) -> None:
        self.index = Index(path, read_only=True)
        # What a clustering computes stays in its index's memory, so each has one to be dropped.
        self._own_index = lru_cache(_CLUSTERINGS_KEPT)(
            lambda _: Index(self.index.path, read_only=True)
        )
        self._slow, self._clusters = ThreadPoolExecutor(_SLOW_THREADS), ThreadPoolExecutor(1)

    async def run[A: Ask, R](self, lane: Lane, work: Callable[[Index, A], R], ask: A) -> R:
        # Searches in threads pass the interpreter's lock back and forth at every array operation,
        # which costs more than taking turns in the event loop does.
        if lane == "quick" and _is_light(ask):
            return work(self.index, ask)
        loop = asyncio.get_running_loop()
        if lane == "clusters":
            return await loop.run_in_executor(self._clusters, work, self._own_index(ask), ask)
        return await loop.run_in_executor(self._slow, work, self.index, ask)


def _is_light(ask: Ask) -> bool:
    """A phrase is checked on the texts, and the first filter by tag trains the tagger."""
    asked = vars(ask)
    query, rows = asked.get("q", ""), asked.get("n", 1)
    is_short = 0 < rows <= _QUICK_ROWS - asked.get("offset", 0) and len(query) <= _QUICK_CHARACTERS
    return is_short and not (asked.get("tag") or '"' in query)
