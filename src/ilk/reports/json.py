"""The families as they are."""

from collections.abc import Sequence

import msgspec

from ilk.families.results import Family, Overview


def render(families: Sequence[Family], overview: Overview) -> str:
    return msgspec.json.encode(families).decode() + "\n"
