"""BM25 over the fields of every item: the first stage of search.

A term scores idf * (bonus + c / (c + k1 * (1 - b + b * length / average))). The count c and the
length are weighted sums over the fields; the average is that of the item's own kind, so threads
and source files can share an index. The bonus is for a match in the title or the labels, which
must not fade because the rest of the item is long.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from threading import Lock

import numpy as np

from ilk.arrays import Array
from ilk.bm25.kernels import find_codes, find_postings, score_segment
from ilk.bm25.lengths import relative_lengths
from ilk.compiled import Runner
from ilk.store.snapshot import Snapshot
from ilk.text.fields import FIELDS, field_count

# Rounding must never prune an item that ties with the last one kept.
_SLACK = 1 - 1e-5
# NumPy is as good as compiled code until a query has many segments to visit.
_FEW_SEGMENTS = 4
# Compiled scoring frees Python's lock, and past this many postings more cores pay.
_MANY_POSTINGS = 1_000_000
_HELPERS = min(os.process_cpu_count() or 1, 4) - 1
_helpers = ThreadPoolExecutor(max(_HELPERS, 1))
_runner = Runner(plain_calls=400)


@dataclass(frozen=True)
class Weighting:
    k1: float = 1.2
    b: float = 0.75
    # By field: title, labels, body, code, answers.
    counts: tuple[float, ...] = (2.0, 2.0, 1.0, 0.5, 0.4)
    bonuses: tuple[float, ...] = (0.4, 0.15, 0.0, 0.0, 0.0)


class Matches:
    """Where some terms occur. `starts` and `stops` are (segments, terms) places in postings."""

    def __init__(self, snapshot: Snapshot, hashes: Array) -> None:
        self.snapshot = snapshot
        self._compiled = len(snapshot.segments) > _FEW_SEGMENTS and _runner.is_worth_compiling(
            len(snapshot.segments)
        )
        self.starts, self.stops = np.zeros((2, len(snapshot.segments), len(hashes)), np.int64)
        find = find_postings if self._compiled else find_postings.plain
        for segment, starts, stops in zip(snapshot.segments, self.starts, self.stops, strict=True):
            find(segment.file["term_hashes"], segment.postings.offsets, hashes, starts, stops)
        self.item_counts = self._live_counts()
        others = snapshot.live_count - self.item_counts
        self.idf = np.log1p((others + 0.5) / (self.item_counts + 0.5)).astype(np.float32)

    def best(
        self, weights: Array, allowed: Array, count: int, weighting: Weighting = Weighting()
    ) -> tuple[Array, Array]:
        """The `count` best allowed rows (0 for all) with any that tie, and their scores, unsorted.

        `weights` multiply each term's idf, and are positive.
        """
        weights = (weights * self.idf).astype(np.float32)
        order = np.argsort(-weights, kind="stable")
        order = order[self.item_counts[order] > 0]
        table = _table(weighting)
        bounds = np.append(np.cumsum(weights[order][::-1])[::-1], 0) * (1 + table[-1, 0])
        terms = (weights[order], bounds, table)
        starts, stops = (np.ascontiguousarray(a[:, order]) for a in (self.starts, self.stops))
        norms = _norms(self.snapshot, weighting)
        score = score_segment if self._compiled else score_segment.plain
        top, spans = _Top(count), iter([*enumerate(self.snapshot.spans())])

        def work() -> None:
            # Threads share the one iterator, so each segment is scored once.
            for number, (segment, rows) in spans:
                stored = segment.postings.values, segment.file["codes"], norms[rows], allowed[rows]
                items, scores = score(*stored, starts[number], stops[number], *terms, top.floor)
                with top.lock:
                    top.add(items + rows.start, scores)

        is_heavy = self._compiled and self.item_counts.sum() > _MANY_POSTINGS
        helping = [_helpers.submit(work) for _ in range(_HELPERS * is_heavy)]
        work()
        for helper in helping:
            # One that has not started is busy with another query, and has nothing left to do.
            if not helper.cancel():
                helper.result()
        return top.settled()

    def codes(self, rows: Array) -> Array:
        """The packed counts of each (row, term), for `fields.field_counts`; 0 where absent."""
        codes = np.zeros((len(rows), self.starts.shape[1]), np.uint16)
        find = find_codes if self._compiled else find_codes.plain
        for segment, items, places in self.snapshot.by_segment(rows):
            number, postings = self.snapshot.segments.index(segment), segment.postings.values
            if len(postings):
                spans, wanted = (self.starts[number], self.stops[number]), items.astype(np.uint16)
                codes[places] = find(postings, segment.file["codes"], *spans, wanted).T
        return codes

    def holders(self) -> Array:
        """How many of the terms each row holds, live or not."""
        held = np.zeros(self.snapshot.size, np.uint16)
        for number, (segment, rows) in enumerate(self.snapshot.spans()):
            own = held[rows]
            for start, stop in zip(self.starts[number], self.stops[number], strict=True):
                own[segment.postings.values[start:stop]] += 1
        return held

    def _live_counts(self) -> Array:
        counts: Array = (self.stops - self.starts).sum(axis=0)
        for number, segment in enumerate(self.snapshot.segments):
            if not segment.is_whole:
                spans = map(slice, self.starts[number], self.stops[number], strict=True)
                for term, span in enumerate(spans):
                    counts[term] -= np.count_nonzero(~segment.live[segment.postings.values[span]])
        return counts


class _Top:
    """The best rows so far, and a score that the final best all exceed."""

    def __init__(self, count: int) -> None:
        self.floor, self.lock = 0.0, Lock()
        self._count, self._size = count, 0
        self._rows, self._scores = [np.zeros(0, np.int64)], [np.zeros(0, np.float32)]

    def add(self, rows: Array, scores: Array) -> None:
        self._rows.append(rows)
        self._scores.append(scores)
        self._size += len(rows)
        if self._count and self._size > 1.5 * self._count:
            self.settled()

    def settled(self) -> tuple[Array, Array]:
        rows, scores = np.concatenate(self._rows), np.concatenate(self._scores)
        if 0 < self._count < len(rows):
            last = np.partition(scores, -self._count)[-self._count]
            rows, scores = rows[scores >= last], scores[scores >= last]
            self.floor = float(last) * _SLACK
        self._rows, self._scores, self._size = [rows], [scores], len(rows)
        return rows, scores


@cache
def _table(weighting: Weighting) -> Array:
    """The bonus and the weighted count of every packed code."""
    codes = np.arange(1 << 16)
    bonuses, counts = np.zeros((2, len(codes)), np.float32)
    for field in range(len(FIELDS)):
        count = field_count(codes, field)
        bonuses += weighting.bonuses[field] * (count > 0)
        counts += weighting.counts[field] * count
    return np.stack([bonuses, counts], axis=1)


def _norms(snapshot: Snapshot, weighting: Weighting) -> Array:
    k1, b = weighting.k1, weighting.b
    return snapshot.memo(
        ("norms", weighting),
        lambda: k1 * (1 - b + b * relative_lengths(snapshot, np.array(weighting.counts))),
    )
