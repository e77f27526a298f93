"""Between rows and what users see: ids, items and hits."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from xxhash import xxh3_64_intdigest

from ilk.arrays import Array, best_first
from ilk.errors import NotFoundError
from ilk.items import FullItem, Hit, Item
from ilk.store.snapshot import Rows, Snapshot

REPOSITORY_KEY = "."


def row_of(snapshot: Snapshot, id: str) -> int | None:
    """The live row of an item. A bare origin stands for its repository item."""
    origin, colon, key = id.partition(":")
    wanted = xxh3_64_intdigest((key if colon else REPOSITORY_KEY).encode(errors="replace"))
    rows = np.flatnonzero(snapshot.column("key_hash") == np.uint64(wanted))
    rows = rows[snapshot.live[rows]]
    origins = labels_at(snapshot, "origin", rows)
    return int(rows[origins.index(origin)]) if origin in origins else None


def find(snapshot: Snapshot, id: str) -> int:
    row = row_of(snapshot, id)
    if row is None:
        raise NotFoundError(
            f"the index has no item {id!r}. An id is ORIGIN:KEY, as `ilk search` shows it."
        )
    return row


def labels_at(snapshot: Snapshot, name: str, rows: Rows) -> list[str]:
    numbers, names = snapshot.labels(name)
    return [names[number] for number in numbers[np.asarray(rows, np.int64)].tolist()]


def label_sets_at(snapshot: Snapshot, name: str, rows: Rows) -> list[tuple[str, ...]]:
    found: list[tuple[str, ...]] = [()] * len(rows)
    for segment, items, places in snapshot.by_segment(rows):
        if names := segment.names(name):
            numbers = segment.file.ragged(name)
            for item, place in zip(items.tolist(), places.tolist(), strict=True):
                found[place] = tuple([names[number] for number in numbers.row(item).tolist()])
    return found


def untagged(snapshot: Snapshot) -> Array:
    """The live rows that their sources gave no tag."""
    sets = snapshot.label_sets("tags").numbers
    return snapshot.memo("untagged", lambda: np.flatnonzero(snapshot.live & (sets.lengths == 0)))


def predicted_tags_at(snapshot: Snapshot, rows: Rows) -> list[tuple[str, ...]]:
    if not (len(rows) and snapshot.predict_tags and snapshot.label_sets("tags").names):
        return [()] * len(rows)
    sets, names = snapshot.predict_tags(snapshot, np.asarray(rows, np.int64))
    return [tuple([names[tag] for tag in sets.row(place).tolist()]) for place in range(len(rows))]


def ids_of(snapshot: Snapshot, rows: Rows) -> list[str]:
    origins, keys = labels_at(snapshot, "origin", rows), snapshot.strings("key", rows)
    return [f"{origin}:{key}" for origin, key in zip(origins, keys, strict=True)]


def items_at[ItemT: Item](
    snapshot: Snapshot, rows: Rows, shape: type[ItemT], **more: Sequence[Any]
) -> list[ItemT]:
    """Rows as `Item` or a subclass, whose further fields are given as one sequence each."""
    fields: dict[str, Sequence[Any]] = {
        **{name: labels_at(snapshot, name, rows) for name in ("origin", "kind", "language")},
        **{name: snapshot.strings(name, rows) for name in ("key", "title", "url")},
        "tags": label_sets_at(snapshot, "tags", rows),
    }
    fields["id"] = [f"{a}:{b}" for a, b in zip(fields["origin"], fields["key"], strict=True)]
    fields |= more
    rowwise = zip(*fields.values(), strict=True)
    return [shape(**dict(zip(fields, values, strict=True))) for values in rowwise]


def hits_at(snapshot: Snapshot, rows: Rows, scores: Array) -> list[Hit]:
    return items_at(snapshot, rows, Hit, score=rounded(scores))


def rounded(scores: Array) -> list[float]:
    """Scores as they are shown, without the noise of 32-bit arithmetic."""
    shown: list[float] = np.round(scores.astype(np.float64), 4).tolist()
    return shown


def ranked(snapshot: Snapshot, rows: Array, scores: Array, count: int) -> Array:
    """Places in `rows` of the `count` best scores (0 for all), best first, ties by id."""
    places = best_first(scores, count)
    best = scores[places]
    same = best[1:] == best[:-1]
    if same.any():
        tied = np.flatnonzero(np.append(same, False) | np.append(False, same))
        keys = zip((-best[tied]).tolist(), ids_of(snapshot, rows[places[tied]]), strict=True)
        places[tied] = [place for _, place in sorted(zip(keys, places[tied].tolist(), strict=True))]
    return places[: count or None]


def full_item(snapshot: Snapshot, row: int, *, predict: bool = False) -> FullItem:
    content = snapshot.content(row)
    names = ("text", "apis", "posts", "sections", "figures")
    (item,) = items_at(snapshot, [row], FullItem, **{n: [getattr(content, n)] for n in names})
    if predict and not item.tags:
        (item.predicted_tags,) = predicted_tags_at(snapshot, [row])
    if content.posts:
        from ilk.text.html import post_text

        item.text = "\n\n".join(post_text(post.html) for post in content.posts)
    return item
