"""Families in the terminal."""

from collections.abc import Sequence

import typer

from ilk.cli.likeness import print_diff
from ilk.cli.output import print_table
from ilk.escaping import one_line
from ilk.families.results import Family, Overview
from ilk.reports import wording

# With more, the versions' table wraps in an ordinary terminal.
ORIGINS_SHOWN = 4
FIGURE_WIDTH = len("999,999,999+")


def print_families(families: Sequence[Family], overview: Overview, explain: bool) -> None:
    if families:
        _print_summaries(families)
    if families and explain:
        _print_contributions(families, overview.weights)
    for family in families:
        for member in (member for member in family.members if member.new):
            print(one_line(f"New in {family.rank}: {wording.place(member)} {member.function}"))
    print(wording.totals(len(families), overview))
    if families:
        unknown = wording.gaps(overview) if explain else [wording.unknown(overview)]
        hint = "`ilk family RANK` shows one, given the same options. --explain says why."
        typer.secho("\n".join([*unknown * bool(overview.missing), hint]), dim=True)


def print_family(family: Family, most: int) -> None:
    """`most` versions and members, or all for 0."""
    typer.secho(one_line(wording.title(family)), bold=True)
    if family.rank:
        print(f"Family {family.id}, rank {family.rank}, priority {family.priority:.3f}")
        print(one_line(f"Reference: {_reference(family)}"))
        _print_priority(family)
        _print_versions(family, most)
    else:
        print("It has no copies at this threshold.")
    _print_members(family, most)
    if family.nearest:
        print()
        rows = ([other.name, other.id, other.score] for other in family.nearest)
        print_table(("Nearest family", "Id", "Similarity"), rows)
    _print_diffs(family)


def _print_summaries(families: Sequence[Family]) -> None:
    """The names come last, so that in a narrow terminal they alone wrap."""
    knows_use = any("transclusions" in family.figures for family in families)
    headers = ["#", "Priority", *wording.COUNT_HEADERS[: None if knows_use else -1]]
    rows = [[str(f.rank), f"{f.priority:.3f}", *wording.counts(f)] for f in families]
    widths = [max(map(len, column)) for column in zip(headers, *rows, strict=False)]
    heading = [*map(str.rjust, headers, widths, strict=True), "Family, and reference"]
    typer.secho("  ".join(heading), bold=True)
    for family, row in zip(families, rows, strict=True):
        name = one_line(wording.title(family) + " [data]" * family.data)
        reference = typer.style(one_line(_reference(family, briefly=True)), fg="cyan")
        typer.echo("  ".join([*map(str.rjust, row, widths, strict=False), name, reference]))
    print()


def _print_contributions(families: Sequence[Family], weights: dict[str, float]) -> None:
    names = [name for name in weights if any(name in f.contributions for f in families)]
    rows = ([family.rank, *(_part(family, name) for name in names)] for family in families)
    print_table(["#", *(f"{name}={weights[name]:g}" for name in names)], rows)
    print()


def _reference(family: Family, *, briefly: bool = False) -> str:
    first = family.members[0]
    if not family.reference:
        return f"none ({', '.join(first.marks)})"
    return first.origin if briefly and first.title == family.name else wording.place(first)


def _part(family: Family, name: str) -> object:
    return float(family.contributions[name]) if name in family.contributions else "?"


def _print_priority(family: Family) -> None:
    print()
    rows = [
        [
            wording.LABELS[name],
            wording.figure(family, name).rjust(FIGURE_WIDTH),
            _part(family, name),
        ]
        for name in family.contributions
    ]
    if rows:
        print_table(("Figure", "Value".rjust(FIGURE_WIDTH), "Contributes"), rows)
        if family.missing:
            print(f"Unknown: {', '.join(wording.LABELS[name] for name in family.missing)}.")
    else:
        print("There is nothing to merge, as fewer than two members are unmarked.")


def _print_versions(family: Family, most: int) -> None:
    print()
    rows = (
        [v.number, v.copies, v.score, wording.some_of(v.origins, ORIGINS_SHOWN if most else 0)]
        for v in family.versions[: most or None]
    )
    print_table(("Version", "Members", "Similarity", "Held by"), rows)
    _print_rest(family.version_count, most, "more version")


def _print_members(family: Family, most: int) -> None:
    print()
    known = wording.known_figures(family)
    labels = [wording.LABELS[name].capitalize() for name in known]
    rows = (
        [
            " ".join([wording.place(member), *(f"({note})" for note in wording.notes(member))]),
            *(member.version, member.lines, member.priority),
            *(wording.figure(member, name).rjust(len(name)) for name in known),
        ]
        for member in family.members[: most or None]
    )
    print_table(("Member", "Version", "Lines", "Priority", *labels), rows)
    _print_rest(family.size, most, "more member")


def _print_rest(count: int, most: int, what: str) -> None:
    if 0 < most < count:
        typer.secho(f"And {wording.counted(count - most, what)}: -n 0 lists all.", dim=True)


def _print_diffs(family: Family) -> None:
    compared = [(version.diff, example) for version, example in family.examples() if version.diff]
    for diff, example in compared:
        print_diff(wording.place(family.members[0]), wording.place(example), diff.hunks)
        if diff.cut:
            typer.secho(
                f"Cut short: it removes {diff.removed:,} and adds {diff.added:,}.", dim=True
            )
    if family.version_count > 1 and not compared:
        typer.secho("\n--diff VERSION compares a version with the reference.", dim=True)
