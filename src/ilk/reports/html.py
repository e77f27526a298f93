"""One page that needs nothing else: no script, no font, no request."""

from collections.abc import Iterator, Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from ilk.escaping import for_terminal, web_address
from ilk.families.results import Family, Overview
from ilk.reports import wording
from ilk.text.diffs import Marks

# A minified line would fill the screen.
LINE_CHARACTERS = 400
MEMBERS_SHOWN = 50
VERSIONS_SHOWN = 25


def pieces(families: Sequence[Family], overview: Overview) -> Iterator[str]:
    templates = Environment(
        loader=PackageLoader("ilk.reports", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: for_terminal(value) if type(value) is str else value,
    )
    templates.globals |= {"wording": wording, "web_address": web_address, "parts": parts}
    yield templates.get_template("families.html").render(
        families=families,
        overview=overview,
        shown={"members": MEMBERS_SHOWN, "versions": VERSIONS_SHOWN},
        listed={family.id for family in families},
    )


def parts(line: str, marks: Marks) -> Iterator[tuple[str, bool]]:
    """The parts of a line, and whether each differs from the other side."""
    at, shown = 0, line[:LINE_CHARACTERS]
    for start, end in marks:
        if start < len(shown):
            yield shown[at:start], False
            yield shown[start:end], True
            at = end
    yield shown[at:] + "…" * (len(shown) < len(line)), False
