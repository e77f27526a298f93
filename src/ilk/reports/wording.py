"""The words and cells that all reports share. Nothing here is escaped yet."""

from collections import defaultdict
from collections.abc import Sequence

from ilk.families.results import Family, Member, Overview

LABELS = {
    "origins": "origins",
    "lines_saved": "lines saved",
    "transclusions": "transclusions",
    "language_links": "language links",
    "major_edits": "major edits",
    "editors": "editors",
    "links": "links",
    "edits_per_editor": "edits per editor",
    "edits_per_day": "edits per day",
    "length": "length",
}
COUNT_HEADERS = ("Origins", "Members", "Versions", "Lines saved", "Uses")
# More names than fit on two or three lines are not read. JSON and CSV have them all.
NAMES_SHOWN = 12
VERSIONS_SHOWN = 10


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def some_of(names: Sequence[str], most: int = NAMES_SHOWN) -> str:
    more = f" and {len(names) - most:,} more" if 0 < most < len(names) else ""
    return ", ".join(names[: most or None]) + more


def figure(owner: Family | Member, name: str) -> str:
    if name not in owner.figures:
        return "?"
    value = owner.figures[name]
    shown = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return shown + "+" * (name in owner.at_least)


def known_figures(family: Family) -> list[str]:
    """Those that some member has. Length is left out, as lines say the same."""
    names = [name for name in LABELS if name != "length"]
    return [name for name in names if any(name in member.figures for member in family.members)]


def counts(family: Family) -> list[str]:
    """The cells under COUNT_HEADERS."""
    sizes = (len(family.origins), family.size, family.version_count)
    figures = (figure(family, name) for name in ("lines_saved", "transclusions"))
    return [*(f"{size:,}" for size in sizes), *figures]


def because(family: Family) -> str:
    parts = sorted(family.contributions.items(), key=lambda part: -part[1])
    return ", ".join(f"{LABELS[name]} {part:.3f}" for name, part in parts if round(part, 3))


def place(member: Member) -> str:
    return f"{member.id}:{member.line}" if member.line else member.id


def notes(member: Member) -> list[str]:
    return [*["new"] * member.new, *member.marks, *["data"] * member.data]


def totals(shown: int, overview: Overview) -> str:
    if not overview.families:
        return f"No copies were found at the threshold {overview.threshold:g}."
    part = f"{shown:,} of " if shown < overview.families else ""
    return (
        f"{part}{counted(overview.families, 'family', 'families')}, with "
        f"{counted(overview.members, overview.unit)} in all. Merging would remove "
        f"{counted(overview.copies, 'copy', 'copies')} and {counted(overview.lines_saved, 'line')}."
    )


def gaps(overview: Overview) -> list[str]:
    """A sentence for each set of figures that the same members lack for the same reason."""
    alike = defaultdict(list)
    for name, gap in overview.missing.items():
        alike[gap.members, gap.remedy].append(LABELS[name])
    return [
        f"Unknown for {'all' if count == overview.members else f'{count:,} of the'} "
        f"{overview.unit}s, and left out of their priority: {', '.join(names)}. Use {remedy}."
        for (count, remedy), names in alike.items()
    ]
