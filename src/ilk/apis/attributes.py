"""The attributes of a thread that tell a considered answer from a quick fix to pasted code."""

import math
import re

from ilk.apis.passages import Passage
from ilk.items import Content

_FIGURES = ("score", "views", "answers", "accepted")
_COUNTED = {
    name: re.compile(pattern)
    for name, pattern in {
        "code_spans": "`",
        "revisions": r"\b(?:edit|update)\b",
        "reasons": r"\b(?:note|however|since|also|although|see|which)\b",
        "advice": r"\byou",
        "pointing": r"\b(?:here|below|trying|getting|try)\b",
        "asides": r" \(",
    }.items()
}
_TROUBLE = re.compile(r"\bnot\b|n't\b|error|exception", re.IGNORECASE)

THREAD_ATTRIBUTES = [
    *"is_thread answer_prose answer_blocks longest_block links title_length trouble".split(),
    *_FIGURES,
    *_COUNTED,
]


def thread_attributes(content: Content, passage: Passage) -> dict[str, float]:
    prose = passage.prose.lower()
    answer_blocks = [stop - start for start, stop in passage.blocks if start >= passage.answers]
    counts = {
        "answer_prose": max(len(passage.text) - passage.answers - sum(answer_blocks), 0) / 20,
        "answer_blocks": len(answer_blocks),
        "longest_block": max(map(len, passage.code), default=0) / 20,
        "links": passage.links,
        "title_length": len(passage.title.split()),
        "trouble": len(_TROUBLE.findall(passage.title)),
        **{name: len(pattern.findall(prose)) for name, pattern in _COUNTED.items()},
    }
    figures = {name: math.asinh(content.figures.get(name, 0)) for name in _FIGURES}
    return {"is_thread": 1, **figures, **{name: math.log1p(n) for name, n in counts.items()}}
