"""The families as they are."""

from collections.abc import Iterator, Sequence

import msgspec

from ilk.families.results import Family, Overview


def pieces(families: Sequence[Family], overview: Overview) -> Iterator[str]:
    yield "["
    for place, family in enumerate(families):
        yield "," * bool(place) + msgspec.json.encode(family).decode()
    yield "]\n"
