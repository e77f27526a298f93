"""What `concepts` and `embed` give."""

from msgspec import Struct


class RelatedTerm(Struct):
    """`items` is how many items hold the term."""

    term: str
    score: float
    items: int


class Concept(Struct):
    """An axis of the concept space. `strength` is its singular value; terms score by loading."""

    number: int
    name: str
    strength: float
    terms: list[RelatedTerm]


class Embedded(Struct):
    """Of the index's `items`, `embedded` got vectors in this run and `kept` had them already."""

    model: str
    items: int
    embedded: int
    kept: int
    seconds: float
    on_gpu: bool
