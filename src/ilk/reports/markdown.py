"""For an issue or a pull request: a table of the families, then the versions of each."""

from collections.abc import Iterable, Iterator, Sequence

from ilk.escaping import for_markdown, web_address
from ilk.families.results import Family, Member, Overview
from ilk.reports import wording


def pieces(families: Sequence[Family], overview: Overview) -> Iterator[str]:
    blocks = ["# Families of copies", wording.totals(len(families), overview)]
    if families:
        headers = ("#", "Family", "Priority", *wording.COUNT_HEADERS, "Reference")
        blocks.append(_table(headers, "><>>>>>><", map(_summary, families)))
        blocks += map(for_markdown, wording.gaps(overview))
    for family in families:
        blocks += _section(family, overview)
    yield "\n\n".join(blocks) + "\n"


def _summary(family: Family) -> list[str]:
    reference = _link(family.members[0]) if family.reference else "none"
    name, priority = for_markdown(wording.title(family)), f"{family.priority:.3f}"
    return [str(family.rank), name, priority, *wording.counts(family), reference]


def _section(family: Family, overview: Overview) -> Iterator[str]:
    yield f"## {family.rank}. {for_markdown(wording.title(family))}"
    yield f"Priority {family.priority:.3f}: {wording.because(family) or 'nothing to merge'}."
    if new := [_link(member) for member in family.members if member.new]:
        yield f"**New:** {wording.some_of(new)}"
    rows = (
        [
            *(str(version.number), f"{version.score:.2f}", f"{version.copies:,}"),
            " ".join([_link(example), *(f"({note})" for note in wording.notes(example))]),
            for_markdown(wording.some_of(version.origins)),
        ]
        for version, example in family.examples()[: wording.VERSIONS_SHOWN]
    )
    yield _table(("Version", "Similarity", "Members", "Example", "Held by"), ">>><<", rows)
    if (more := family.version_count - wording.VERSIONS_SHOWN) > 0:
        command = wording.command(family, overview)
        yield f"And {wording.counted(more, 'more version')}: `{command} -n 0`."


def _table(headers: Sequence[str], sides: str, rows: Iterable[Sequence[str]]) -> str:
    rule = ["--:" if side == ">" else "---" for side in sides]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (headers, rule, *rows))


def _link(member: Member) -> str:
    label, address = for_markdown(wording.place(member)), web_address(member.url)
    return f"[{label}]({address})" if address else label
