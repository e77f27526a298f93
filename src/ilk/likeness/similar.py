"""What else is like this: code by what it shares, prose by meaning, repositories by topic."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ilk.arrays import Array
from ilk.families.scores import COPY
from ilk.items import Hit
from ilk.likeness.copies import Found, Probe, find_copies
from ilk.store.filters import Filters, mark_predicted, select
from ilk.store.lookup import items_at, labels_at, ranked, rounded
from ilk.store.snapshot import Snapshot

# A text in no stated language is tried as each of this many of the index's commonest.
_GUESSED_LANGUAGES = 4


def similar_to_row(snapshot: Snapshot, row: int, filters: Filters, count: int) -> list[Hit]:
    (kind,) = labels_at(snapshot, "kind", [row])
    if kind == "repo" and not filters.kinds:
        filters = replace(filters, kinds=("repo",))
    allowed, wanted = select(snapshot, filters), count and count + 1
    if kind == "repo" and filters.kinds == ("repo",):
        from ilk.topics.indexed import nearest_repositories

        rows, cosines = nearest_repositories(snapshot, row, allowed)
        found = [Found(rows, cosines, {})]
    else:
        probe = Probe.of_row(snapshot, row)
        found = [find_copies(snapshot, probe, allowed, wanted)] if len(probe.fingerprints) else []
        if kind != "code" or _leaves_out_code(filters):
            found.append(_by_meaning(snapshot, row, allowed, wanted))
    return mark_predicted(snapshot, _best_hits(snapshot, found, [row], count), filters)


def similar_to_text(
    snapshot: Snapshot,
    text: str,
    language: str,
    filters: Filters,
    count: int,
    left_out: Collection[int] = (),
) -> list[Hit]:
    """With no `language`, a text is code if the index has a copy of it as code, else prose."""
    allowed, wanted = select(snapshot, filters), count and count + len(left_out)
    found = [
        find_copies(snapshot, Probe.of_text(text, guess), allowed, wanted)
        for guess in ([language] if language else ["", *_common_languages(snapshot)])
    ]
    if not (language or _has_copy_in_code(snapshot, found)) or _leaves_out_code(filters):
        found = [found[0], _by_meaning(snapshot, text, allowed, wanted)]
    return mark_predicted(snapshot, _best_hits(snapshot, found, left_out, count), filters)


def _leaves_out_code(filters: Filters) -> bool:
    return bool(filters.kinds) and "code" not in filters.kinds


def _common_languages(snapshot: Snapshot) -> list[str]:
    numbers, names = snapshot.labels("language")
    counts = np.bincount(numbers[select(snapshot, Filters(kinds=("code",)))], minlength=len(names))
    common = (number for number in np.argsort(-counts, kind="stable") if counts[number])
    return [names[number] for number in common if names[number]][:_GUESSED_LANGUAGES]


def _has_copy_in_code(snapshot: Snapshot, found: list[Found]) -> bool:
    close = np.concatenate([part.rows[part.scores >= COPY] for part in found])
    return "code" in labels_at(snapshot, "kind", close)


def _by_meaning(snapshot: Snapshot, subject: int | str, allowed: Array, count: int) -> Found:
    from ilk.meaning.closeness import nearest_in_meaning

    return Found(*nearest_in_meaning(snapshot, subject, allowed, count), {})


def _best_hits(
    snapshot: Snapshot, found: list[Found], left_out: Collection[int], count: int
) -> list[Hit]:
    """The best rows, each with the highest score that it was given."""
    if not found:
        return []
    rows = np.concatenate([part.rows for part in found]).astype(np.int64)
    scores = np.concatenate([part.scores for part in found])
    order = np.argsort(-scores, kind="stable")
    kept = order[np.unique(rows[order], return_index=True)[1]]
    kept = kept[~np.isin(rows[kept], list(left_out))]
    best = kept[ranked(snapshot, rows[kept], scores[kept], count)]
    known = {row: line for part in found for row, line in part.lines.items()}
    lines = [known.get(row) for row in rows[best].tolist()]
    return items_at(snapshot, rows[best], Hit, score=rounded(scores[best]), line=lines)
