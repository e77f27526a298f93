"""What a search gives beside its hits."""

from msgspec import Struct

from ilk.items import Hit


class Facet(Struct):
    name: str
    count: int


class Page(Struct):
    """One stretch of a ranking.

    `total` and `facets` count the items that pass the filters and hold any word of the
    query. `corrected` is what was searched for in place of `query`, or "".
    """

    hits: list[Hit]
    total: int
    query: str
    corrected: str
    # The commonest values of origin, kind, language and tag.
    facets: dict[str, list[Facet]]
    seconds: float
