"""Built documentation sites: the files that only help to navigate, and Sphinx's list of APIs."""

import re
import zlib
from collections.abc import Container
from typing import NamedTuple

from ilk.text.decoding import decode

INVENTORY = "objects.inv"
# Unpacked, Python's own is about 1 MB.
MAX_INVENTORY_BYTES = 64 << 20

_INVENTORY_HEADER = b"# Sphinx inventory version 2"
_INVENTORY_HEADER_LINES = 4
# A name (which may hold spaces), a role, a priority, an address and a display name.
_ENTRY = re.compile(r"^(.{1,500}?) ([^\s:]++:\S++) -?\d++ (\S*+) ", re.MULTILINE)

# Each kind of site has the files that mark its top folder, and the paths below that to leave out.
_KINDS = {
    (INVENTORY, "searchindex.js"): (
        r"_(?:sources|static|modules|images|sphinx_design_static)|\.doctrees|\.buildinfo"
        r"|searchindex\.js|search_index\.json|sitemap\.xml|404\.html"
        r"|(?:genindex(?:-[^/]*)?|search|\w+-modindex)(?:\.html)?"
    ),
    ("element-list", "package-list"): (
        r"(?:.*/)?(?:class-use|package-(?:tree|use|frame)\.html)"
        r"|index-files|src-html|script-dir|script-files|resource-files|jquery|legal"
        r"|(?:element|package)-list|[^/]*\.(?:js|css)"
        r"|(?:overview-(?:tree|frame)|all(?:classes|packages)(?:-\w+)?|index-all|help-doc|search"
        r"|(?:deprecated|new|preview|restricted)-list|constant-values|serialized-form"
        r"|system-properties|external-specs)\.html"
    ),
}


class Site(NamedTuple):
    prefix: str
    generated: re.Pattern[str]

    def generates(self, path: str) -> bool:
        return self.generated.fullmatch(path, len(self.prefix)) is not None


def site_at(prefix: str, names: Container[str]) -> Site | None:
    """The site whose top is the folder that holds these names, if there is one."""
    if "index.html" in names:
        for markers, generated in _KINDS.items():
            if any(marker in names for marker in markers):
                return Site(prefix, re.compile(generated))
    return None


def read_inventory(data: bytes, prefix: str) -> list[list[str]] | None:
    """Each entry's name, role and address (behind `prefix`), or None if corrupt or too large."""
    stream = zlib.decompressobj()
    try:
        packed = data.split(b"\n", _INVENTORY_HEADER_LINES)[-1]
        lines = stream.decompress(packed, MAX_INVENTORY_BYTES)
    except zlib.error:
        return None
    if not (data.startswith(_INVENTORY_HEADER) and stream.eof):
        return None
    return [
        [name, role, prefix + (f"{uri[:-1]}{name}" if uri.endswith("$") else uri)]
        for name, role, uri in _ENTRY.findall(decode(lines))
    ]
