"""Two texts, measured exactly in several ways and summed up in one score."""

from math import sqrt

import numpy as np
from rapidfuzz.distance import Levenshtein

from ilk.arrays import Array
from ilk.families.scores import combined
from ilk.likeness.copies import paste_score
from ilk.likeness.results import Comparison
from ilk.likeness.runs import Runs, overlap
from ilk.likeness.subjects import Subject
from ilk.store.snapshot import Snapshot
from ilk.text.diffs import Hunk, count_changes, diff_lines
from ilk.words.sharing import compare_words

# A rewrite is never as certain as a copy, and this few anchors in all say little.
REWRITTEN, ANCHOR_EVIDENCE = 0.85, 4
# Edit distance takes time in proportion to the product of the lengths: about two seconds here.
_MOST_CELLS = 50_000_000_000


def compare(a: Subject, b: Subject, snapshot: Snapshot | None = None) -> Comparison:
    """A text in no known language is read in the other's, unless it is a thread."""
    from ilk.meaning.closeness import closeness_of_texts

    is_code = "code" in (a.kind, b.kind) and "question" not in (a.kind, b.kind)
    ours = Runs(a.text, a.language or b.language * is_code)
    theirs = Runs(b.text, b.language or a.language * is_code)
    wording = compare_words(a.text, b.text, is_code=is_code, snapshot=snapshot)
    meaning = 1.0 if a.text == b.text else closeness_of_texts(snapshot, a.text, b.text)
    # Prose is rewritten in other words; code keeps its constants, its calls and its idioms.
    rewritten = rewritten_code(ours, theirs) if is_code else (meaning + wording.cosine) / 2
    shared, _ = overlap(ours.literal, theirs.literal)
    diff = diff_lines(a.text, b.text)
    distance = _edit_distance(a.text, b.text, diff)
    removed, added = count_changes(diff)
    measures = {
        "score": 1 if a.text == b.text else overall_score(ours, theirs, rewritten),
        "tokens": _jaccard(ours.literal, theirs.literal),
        "rename_blind": _jaccard(ours.blind, theirs.blind),
        "rewritten": rewritten,
        "a_in_b": shared / max(ours.size, 1),
        "b_in_a": shared / max(theirs.size, 1),
        "levenshtein": 1 - distance / max(len(a.text), len(b.text), 1),
        "meaning": meaning,
    }
    return Comparison(
        a=a.name,
        b=b.name,
        **{name: round(float(value), 4) for name, value in measures.items()},
        edit_distance=distance,
        shared_words=wording.shared,
        removed=removed,
        added=added,
        diff=diff,
    )


def overall_score(ours: Runs, theirs: Runs, rewritten: float) -> float:
    """The strongest evidence of any kind: of a copy, of a paste or of a rewrite."""
    shared, total = overlap(ours.literal, theirs.literal)
    if 0 < shared == total:
        return 1.0
    copied = combined(*np.array([shared, total, *overlap(ours.blind, theirs.blind)]))
    pasted = paste_score(shared, min(ours.size, theirs.size))
    return max(float(copied), pasted, REWRITTEN * rewritten)


def rewritten_code(ours: Runs, theirs: Runs) -> float:
    """A geometric mean, as any two programs share some idioms, and any two users of a library
    some anchors."""
    shared, total = overlap(ours.anchors, theirs.anchors)
    return sqrt(shared / max(total, ANCHOR_EVIDENCE) * _jaccard(ours.idioms, theirs.idioms))


def _jaccard(ours: Array, theirs: Array) -> float:
    shared, total = overlap(ours, theirs)
    return shared / max(total, 1)


def _edit_distance(a: str, b: str, diff: list[Hunk]) -> int:
    """Exact but for very long texts, where it is summed over the diff's rows: an upper bound."""
    if len(a) * len(b) <= _MOST_CELLS:
        return Levenshtein.distance(a, b, score_hint=1)
    total = 0
    for row in (row for hunk in diff for row in hunk.rows):
        is_huge = len(row.a) * len(row.b) > _MOST_CELLS
        total += max(len(row.a), len(row.b)) if is_huge else Levenshtein.distance(row.a, row.b)
        total += row.change in ("removed", "added")
    return min(total, max(len(a), len(b)))
