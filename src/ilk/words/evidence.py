"""What the postings say of a word: which words it keeps company with, and whether it is a name."""

from collections.abc import Sequence

import numpy as np

from ilk.arrays import Array
from ilk.store.snapshot import Snapshot
from ilk.store.vocabulary import item_counts
from ilk.text.fields import CODE, LABELS, field_count
from ilk.text.terms import stems, term_hashes

# Keeps one chance meeting of two rare words from deciding.
_CHANCE_MEETINGS = 0.3
# Slips get into code and tags too, but not into this share of the items that have them.
_NAME_SHARE = 0.34


def matches_something(snapshot: Snapshot, form: str) -> bool:
    return bool(item_counts(snapshot, term_hashes(stems([form])))[0])


def is_name(snapshot: Snapshot, form: str) -> bool:
    """Whether it is used in code, or is a tag, a heading or a defined name."""
    ((_, codes),) = _postings(snapshot, [form])
    as_name = field_count(codes, CODE) + field_count(codes, LABELS) > 0
    return bool(as_name.sum() > _NAME_SHARE * len(codes))


def company(snapshot: Snapshot, forms: Sequence[str], around: Sequence[str]) -> Array:
    """For each form, the logarithm of how much oftener than by chance it meets those around."""
    holders = [rows for rows, _ in _postings(snapshot, [*forms, *around])]
    own, scores = holders[: len(forms)], np.zeros(len(forms))
    for others in holders[len(forms) :]:
        near = np.zeros(snapshot.size, np.bool_)
        near[others] = True
        met = np.array([np.count_nonzero(near[rows]) for rows in own])
        expected = np.array([len(rows) for rows in own]) * len(others) / snapshot.live_count
        scores += np.log((met + _CHANCE_MEETINGS) / (expected + _CHANCE_MEETINGS))
    # The words around are not independent witnesses.
    scores /= max(len(around), 1) ** 0.25
    return scores


def as_written(snapshot: Snapshot, forms: Sequence[str]) -> list[str]:
    """Folded identifiers as source code spells them: geteventloop is get_event_loop."""
    kinds, names = snapshot.labels("kind")
    if "code" not in names or not forms:
        return list(forms)
    written = []
    for form, (rows, _) in zip(forms, _postings(snapshot, forms), strict=True):
        rows = rows[kinds[rows] == names.index("code")]
        sizes = snapshot.column("bytes")[rows]
        rows = rows[sizes == sizes.min()] if len(rows) else rows
        text = snapshot.text(rows[snapshot.id_hashes[rows].argmin()]) if len(rows) else ""
        written.append(_spelling_in(text.encode(), form.encode()).decode())
    return written


def _spelling_in(text: bytes, form: bytes) -> bytes:
    letters = np.flatnonzero(np.frombuffer(text, np.uint8) != ord("_"))
    folded = text.replace(b"_", b"").lower()
    at = folded.find(form)
    if at < 0:
        return form
    return text[letters[at] : letters[at + len(form) - 1] + 1]


def _postings(snapshot: Snapshot, forms: Sequence[str]) -> list[tuple[Array, Array]]:
    """The live rows that hold each form's term, and their packed counts."""
    hashes = term_hashes(stems(forms))
    found = [([np.zeros(0, np.int64)], [np.zeros(0, np.uint16)]) for _ in forms]
    for segment, first in zip(snapshot.segments, snapshot.starts, strict=False):
        items, offsets = segment.postings
        for (rows, codes), term in zip(found, segment.find_terms(hashes).tolist(), strict=True):
            if term >= 0:
                span = slice(offsets[term], offsets[term + 1])
                rows.append(items[span] + first)
                codes.append(segment.file["codes"][span])
    joined = [(np.concatenate(rows), np.concatenate(codes)) for rows, codes in found]
    return [(rows[snapshot.live[rows]], codes[snapshot.live[rows]]) for rows, codes in joined]
