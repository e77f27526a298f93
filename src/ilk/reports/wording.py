"""The words and cells that all reports share. Nothing here is escaped yet."""

from collections import defaultdict
from collections.abc import Sequence

from ilk.families.results import DEFAULT_WEIGHTS, Family, Member, Overview

LABELS = {name: name.replace("_", " ") for name in DEFAULT_WEIGHTS}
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


def title(family: Family) -> str:
    return f"{family.name} ({', '.join(family.words)})" if family.words else family.name


def command(family: Family, overview: Overview) -> str:
    """What shows the family in a terminal."""
    unit = " --unit function" * (overview.unit == "function")
    return f"ilk family {family.id} --threshold {overview.threshold:g}{unit}"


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


def unknown(overview: Overview) -> str:
    names = [
        LABELS[name] + " (in part)" * (gap.members < overview.members)
        for name, gap in overview.missing.items()
    ]
    return f"Unknown, and counted against no family: {', '.join(names)}."


def gaps(overview: Overview) -> list[str]:
    """A sentence for each set of figures that the same members lack for the same reason."""
    alike = defaultdict(list)
    for name, gap in overview.missing.items():
        alike[gap.members, gap.remedy].append(LABELS[name])
    return [
        f"Unknown for {counted(count, overview.unit)}: {', '.join(names)}. Use {remedy}."
        for (count, remedy), names in alike.items()
    ]
