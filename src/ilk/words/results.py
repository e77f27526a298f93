"""What `tag` takes and gives."""

from typing import Literal

from msgspec import Struct

Method = Literal["linear", "bayes"]


class TagScore(Struct):
    tag: str
    score: float


class SharedWord(Struct):
    """A word, and how often each text has it."""

    word: str
    a: int
    b: int
