"""What the `families` verb returns, and the figures that rank it."""

import os
from typing import Literal

from msgspec import Struct

from ilk.items import Hit
from ilk.store.filters import FilterArguments, Names
from ilk.text.diffs import Hunk

DataFilter = Literal["include", "exclude", "only"]
Unit = Literal["file", "function"]
Mark = Literal["sandbox", "test", "vendored", "generated", "fork", "redirect", "nested"]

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


class ScopeArguments(FilterArguments, total=False):
    """The keyword arguments that say which families are meant. `Index.families` explains them."""

    threshold: float | None
    unit: Unit
    data: DataFilter
    project: Names
    wiki_language: Names
    holding: Names
    usage: str | os.PathLike[str] | None
    deep: bool
    workers: int
    cluster: str


class Member(Hit, kw_only=True, gc=False):
    """A copy. `score` is its similarity to the reference, and `version` a number in `versions`.

    A figure is in `figures` or in `missing`; those in `at_least` are lower bounds. A member with
    any of `marks` adds no priority. A function also has `function`, `line` and `end_line`.
    `digest` is equal where the code is, comments and layout aside. `new` needs a baseline.
    """

    data: bool
    marks: tuple[Mark, ...]
    version: int
    digest: str
    lines: int
    priority: float
    figures: dict[str, float]
    missing: tuple[str, ...]
    at_least: tuple[str, ...] = ()
    function: str = ""
    end_line: int | None = None
    new: bool = False


class Diff(Struct):
    """From the reference to a version's example. If `cut`, only the counts cover all of it."""

    removed: int
    added: int
    hunks: list[Hunk]
    cut: bool


class Version(Struct, omit_defaults=True, gc=False):
    """Members that differ at most in comments and layout, with the id of one as `example`.

    Number 1 is the reference's. The others follow from the most copies to the fewest.
    """

    number: int
    example: str
    score: float
    copies: int
    origins: list[str]
    diff: Diff | None = None


class Neighbour(Struct, gc=False):
    id: str
    name: str
    score: float


class Family(Struct, kw_only=True, omit_defaults=True):
    """Copies of one piece of code. `contributions` add up to `priority`, from 0 to 1.

    `reference` is the id of the first member, or None if every member is marked. `size` counts
    all members, and `copies` those that a merge would remove: the unmarked but the reference.
    `words`, if asked for, tell apart families that have one name.
    """

    id: str
    name: str
    rank: int
    priority: float
    language: str
    data: bool
    reference: str | None
    size: int
    copies: int
    version_count: int
    origins: list[str]
    figures: dict[str, float]
    contributions: dict[str, float]
    missing: tuple[str, ...]
    at_least: tuple[str, ...]
    versions: list[Version]
    nearest: list[Neighbour]
    members: list[Member]
    words: tuple[str, ...] = ()

    def examples(self) -> list[tuple[Version, Member]]:
        """Each version with its example, so far as that is among the members listed."""
        firsts = {member.version: member for member in reversed(self.members)}
        return [(v, firsts[v.number]) for v in self.versions if v.number in firsts]


class Gap(Struct):
    members: int
    remedy: str


class Overview(Struct, kw_only=True):
    """The totals of all families in scope, the settings in force, and the values of the filters.

    `missing` has, for each figure that some members lack, how many do and how to get it.
    """

    families: int
    members: int
    copies: int
    lines_saved: int
    threshold: float
    unit: Unit
    weights: dict[str, float]
    missing: dict[str, Gap]
    projects: list[str]
    wiki_languages: list[str]
    languages: list[str]
