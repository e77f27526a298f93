"""The copies of one text: whole, pasted into something larger, or pasted into it."""

from typing import NamedTuple

import numpy as np

from ilk.arrays import Array, best_first
from ilk.families.scores import likeness, weighted
from ilk.likeness.holders import Holders, holders_of, is_sample
from ilk.likeness.runs import Runs, held_by, overlap
from ilk.store.lookup import labels_at, ranked
from ilk.store.snapshot import Snapshot
from ilk.text.languages import LANGUAGE_NUMBERS
from ilk.text.sketches import (
    LITERAL_RUN,
    PASSAGES,
    SKETCH,
    VERSION,
    pack,
    sketch_text,
    spread,
)

# A text that lies whole inside another ranks below a lightly edited copy, above a rewritten one.
PASTED = 0.7
# Fewer runs than this, about five lines, recur by habit.
PASTE_EVIDENCE = 40
# A paste is read only if one text is this much longer, and holds this share of the other.
_LONGER, _LEAST_HELD = 1.3, 0.25
# Shared fingerprints rank nearly as scores do, so few items beyond those wanted are scored.
_SPARE_CANDIDATES = 200
_LEAST_READ = 10
# Scores are shown with four decimals.
_LEAST_SCORE = 1e-4


class Found(NamedTuple):
    """Rows in no order with their scores, and for some the line where the text was pasted."""

    rows: Array
    scores: Array
    lines: dict[int, int | None]


class Probe(NamedTuple):
    """A text to look for, with what a segment would store of it."""

    text: str
    language: str
    slots: Array
    fingerprints: Array
    version: int

    @classmethod
    def of_text(cls, text: str, language: str) -> Probe:
        data = text.encode(errors="replace")
        slots, passages, versions, _ = sketch_text(data, LANGUAGE_NUMBERS.get(language, 0))
        fingerprints = np.append(pack(slots).values, passages.values)
        return cls(text, language, slots, fingerprints, int(versions[0]))

    @classmethod
    def of_row(cls, snapshot: Snapshot, row: int) -> Probe:
        sketch, passages = snapshot.ragged(SKETCH, [row]), snapshot.ragged(PASSAGES, [row])
        fingerprints = np.append(sketch.values, passages.values)
        version = int(snapshot.column(VERSION)[row])
        return cls(
            snapshot.text(row), _language(snapshot, row), spread(sketch), fingerprints, version
        )


def find_copies(snapshot: Snapshot, probe: Probe, allowed: Array, count: int) -> Found:
    """At least the `count` (0 for all) allowed rows that share the most with a text."""
    holders = holders_of(snapshot, probe.fingerprints, allowed)
    versions = snapshot.column(VERSION)[holders.rows]
    scores = np.zeros(len(holders.rows), np.float32)
    # Content breaks the ties, so that copies stay together and storage order decides nothing.
    closeness = holders.shared + versions / 2.0**61
    near = best_first(closeness, count and count + _SPARE_CANDIDATES)
    sketches = spread(snapshot.ragged(SKETCH, holders.rows[near]))
    scores[near] = likeness(weighted(probe.slots), weighted(sketches))
    scores[versions == probe.version] = 1
    lines = {}
    if not count or np.count_nonzero(scores > PASTED) < count:
        lines = _score_pastes(snapshot, probe, holders, scores, count and max(count, _LEAST_READ))
    kept = scores >= _LEAST_SCORE
    return Found(holders.rows[kept], scores[kept], lines)


def paste_score(shared: int, shorter: int) -> float:
    """The score for `shared` of the shorter text's runs lying in the longer."""
    return PASTED * (shared / max(shorter, 1) * min(shared / PASTE_EVIDENCE, 1)) ** 2


def _score_pastes(
    snapshot: Snapshot, probe: Probe, holders: Holders, scores: Array, count: int
) -> dict[int, int | None]:
    """Raise the scores of the likeliest pastes, by reading them. Returns their lines."""
    ours = np.count_nonzero(is_sample(probe.fingerprints))
    fewer, more = np.minimum(holders.samples, ours), np.maximum(holders.samples, ours)
    # The 1 keeps a single sample that matches from passing for a whole text.
    held = holders.shared_samples / (fewer + 1)
    likely = np.flatnonzero((held >= _LEAST_HELD) & (more >= _LONGER * fewer) & (scores < PASTED))
    if not len(likely):
        return {}
    runs, lines = Runs(probe.text, probe.language), {}
    for place in likely[ranked(snapshot, holders.rows[likely], held[likely], count)].tolist():
        row = int(holders.rows[place])
        theirs = Runs(snapshot.text(row), _language(snapshot, row))
        shared, shorter = overlap(runs.literal, theirs.literal)[0], min(runs.size, theirs.size)
        scores[place] = max(scores[place], paste_score(shared, shorter))
        if _LONGER * runs.size <= theirs.size and shared >= _LEAST_HELD * shorter:
            lines[row] = _first_line(runs, theirs)
    return lines


def _first_line(pasted: Runs, host: Runs) -> int | None:
    """Where a paste begins: in the stretch where matching runs most outnumber the others, at the
    run that comes earliest in the pasted text."""
    runs, firsts = np.unique(pasted.in_order, return_index=True)
    is_held = held_by(host.in_order, runs)
    if not is_held.any():
        return None
    gains = np.cumsum(np.append(0, np.where(is_held, 2, -1)))
    end = int(np.argmax(gains - np.minimum.accumulate(gains)))
    start = int(np.argmin(gains[:end]))
    matches = start + np.flatnonzero(is_held[start : (start + end) // 2 + 1])
    earliest = matches[np.argmin(firsts[runs.searchsorted(host.in_order[matches])])]
    return host.line_of(max(earliest - LITERAL_RUN + 1, 0))


def _language(snapshot: Snapshot, row: int) -> str:
    """The language that a row was sketched in: a doc's is none, whatever its record says."""
    is_code = labels_at(snapshot, "kind", [row]) == ["code"]
    return labels_at(snapshot, "language", [row])[0] if is_code else ""
