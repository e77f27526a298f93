"""One sortable table, to paste into a wiki page."""

from collections.abc import Iterator, Sequence

from ilk.escaping import for_wikitext, web_address
from ilk.families.results import Family, Member, Overview
from ilk.reports import wording

_HEADERS = ("#", "Family", "Priority", *wording.COUNT_HEADERS, "Reference", "Held by", "Because of")


def pieces(families: Sequence[Family], overview: Overview) -> Iterator[str]:
    lines = [
        '{| class="wikitable sortable"',
        f"|+ {wording.totals(len(families), overview)}",
        f"! {' !! '.join(_HEADERS)}",
    ]
    for family in families:
        lines += ["|-", f"| {' || '.join(_cells(family))}"]
    lines += ["|}", *(f"* {for_wikitext(gap)}" for gap in wording.gaps(overview))]
    yield "\n".join(lines) + "\n"


def _cells(family: Family) -> list[str]:
    versions = [
        f"{_link(example, f'Version {version.number}')}: "
        + for_wikitext(wording.some_of(version.origins))
        for version, example in family.examples()[: wording.VERSIONS_SHOWN]
    ]
    if (more := family.version_count - len(versions)) > 0:
        versions.append(f"and {wording.counted(more, 'more version')}")
    first = family.members[0]
    return [
        *(str(family.rank), for_wikitext(wording.title(family)), f"{family.priority:.3f}"),
        *wording.counts(family),
        _link(first, wording.place(first)) if family.reference else "none",
        "<br>".join(versions),
        wording.because(family),
    ]


def _link(member: Member, label: str) -> str:
    address = web_address(member.url)
    return f"[{address} {for_wikitext(label)}]" if address else for_wikitext(label)
