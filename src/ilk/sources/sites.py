"""Built documentation sites: how each is known, and which of its files only help to navigate."""

import re
from collections.abc import Container
from typing import NamedTuple

INVENTORY = "objects.inv"


class Site(NamedTuple):
    """A site's top folder holds one of `markers`. `generated` matches names at any depth."""

    markers: tuple[str, ...]
    generated: re.Pattern[str]


_SPHINX = Site(
    (INVENTORY, "searchindex.js"),
    re.compile(
        r"_(?:sources|static|modules|images|sphinx_design_static)|\.doctrees|\.buildinfo"
        r"|searchindex\.js|search_index\.json|sitemap\.xml"
        r"|(?:genindex(?:-.*)?|search|\w+-modindex|contents)(?:\.html)?"
    ),
)
_JAVADOC = Site(
    ("element-list", "package-list"),
    re.compile(
        r"class-use|index-files|src-html|script-dir|script-files|resource-files|jquery|legal"
        r"|(?:element|package)-list|(?:script|search|search-page|copy|\w+-search-index)\.js"
        r"|(?:stylesheet|jquery-ui\.overrides)\.css"
        r"|(?:package-(?:tree|use|frame)|overview-(?:tree|frame)|all(?:classes|packages)(?:-\w+)?"
        r"|(?:deprecated|new|preview|restricted)-list|index-all|help-doc|constant-values"
        r"|serialized-form|system-properties|external-specs|search)\.html"
    ),
)


def site_among(names: Container[str]) -> Site | None:
    """The kind of site whose top folder holds these names, if any."""
    if "index.html" not in names:
        return None
    return next((s for s in (_SPHINX, _JAVADOC) if any(m in names for m in s.markers)), None)
