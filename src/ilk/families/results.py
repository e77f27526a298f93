"""What the `families` verb returns, and the figures that rank it."""

from typing import Literal

from msgspec import Struct

from ilk.items import Hit

DataFilter = Literal["include", "exclude", "only"]
Unit = Literal["file", "function"]
Mark = Literal["sandbox", "test", "vendored", "generated", "fork", "redirect"]

# The weights of Wikimedia's 2021 ranking of modules, so that its order can be reproduced.
MEMBER_WEIGHTS = {
    "transclusions": 8.0,
    "language_links": 5.0,
    "major_edits": 5.0,
    "editors": 2.0,
    "links": 2.0,
    "edits_per_editor": 1.0,
    "edits_per_day": 1.0,
    "length": 0.1,
}
# What a merge gains counts for about as much as all that is known of the members.
DEFAULT_WEIGHTS = {"origins": 12.0, "lines_saved": 12.0, **MEMBER_WEIGHTS}


class Member(Hit, kw_only=True):
    """A copy. `score` is its similarity to the reference, and `version` a number in `versions`.

    A figure is in `figures` or in `missing`; those in `at_least` are lower bounds. A member with
    any of `marks` adds no priority. A function also has `function`, `line` and `end_line`.
    """

    data: bool
    marks: tuple[Mark, ...]
    version: int
    lines: int
    priority: float
    figures: dict[str, float]
    missing: tuple[str, ...]
    at_least: tuple[str, ...] = ()
    function: str = ""
    end_line: int | None = None


class Version(Struct):
    """Members that differ at most in comments and layout. Number 1 is the reference's."""

    number: int
    example: str
    score: float
    copies: int
    origins: list[str]


class Neighbour(Struct):
    id: str
    name: str
    score: float


class Family(Struct, kw_only=True):
    """Copies of one piece of code. `contributions` add up to `priority`, from 0 to 1.

    `reference` is the id of the first member, or None if every member is marked.
    """

    id: str
    name: str
    rank: int
    priority: float
    language: str
    data: bool
    reference: str | None
    origins: list[str]
    figures: dict[str, float]
    contributions: dict[str, float]
    missing: tuple[str, ...]
    versions: list[Version]
    nearest: list[Neighbour]
    members: list[Member]


class Overview(Struct, kw_only=True):
    """The totals of a list of families, and the values that its filters can take.

    `missing` has, for each figure that some members lack, how many do and how to get it.
    """

    families: int
    members: int
    lines_saved: int
    weights: dict[str, float]
    missing: dict[str, "Gap"]
    projects: list[str]
    wiki_languages: list[str]
    languages: list[str]


class Gap(Struct):
    members: int
    remedy: str
