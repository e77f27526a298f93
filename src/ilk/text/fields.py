"""The fields of an item, and how a term's count in each is packed into 16 bits."""

import numpy as np

from ilk.arrays import Array
from ilk.items import Content

# LABELS holds tags, API names, headings and the names that code defines. BODY holds prose,
# which in a source file is its comments and strings.
FIELDS = ("title", "labels", "body", "code", "answers")
TITLE, LABELS, BODY, CODE, ANSWERS = range(len(FIELDS))

# The counts that each field can hold; others round down. BM25 saturates, so large ones need
# no precision.
_FEW = (*range(9), 10, 13, 17, 24, 36, 60, 120)
_MANY = (*range(21), 23, 26, 30, 35, 42, 52, 66, 88, 120, 170, 250)
_LEVELS = [np.array(levels, np.float32) for levels in (range(4), range(2), _MANY, _FEW, _FEW)]
_SHIFTS = (14, 13, 0, 5, 9)
MOST_COUNTED = 255

# PACKED[field, count] is that field's bits of a posting's code.
PACKED = np.array(
    [
        (np.searchsorted(levels, np.arange(MOST_COUNTED + 1), "right") - 1) << shift
        for levels, shift in zip(_LEVELS, _SHIFTS, strict=True)
    ],
    np.uint16,
)


def field_count(codes: Array, field: int) -> Array:
    levels = _LEVELS[field]
    counts: Array = levels[(codes >> _SHIFTS[field]) & (len(levels) - 1)]
    return counts


def field_counts(codes: Array) -> Array:
    """Unpack codes of any shape, adding a last axis of fields."""
    return np.stack([field_count(codes, field) for field in range(len(FIELDS))], axis=-1)


def field_texts(content: Content) -> list[str]:
    """An item's text by field. Source code is all under CODE; counting splits it further."""
    headings = (section.title for section in content.sections)
    labels = "\n".join((*content.tags, *content.apis, *headings))
    if content.kind == "code":
        return [content.title, labels, "", content.text, ""]
    if not content.posts:
        return [content.title, labels, content.text, "", ""]

    from ilk.text.html import split_post

    prose, code = zip(*(split_post(post.html) for post in content.posts), strict=True)
    comments = [comment.text for post in content.posts for comment in post.comments]
    return [content.title, labels, prose[0], "\n".join(code), "\n".join((*prose[1:], *comments))]
