"""What `tag` takes and gives."""

from typing import Literal

from msgspec import Struct

Method = Literal["linear", "bayes"]


class TagScore(Struct):
    tag: str
    score: float
