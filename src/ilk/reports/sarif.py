"""SARIF 2.1.0, for code scanning: a result for each copy that a merge would remove."""

import os
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec
from xxhash import xxh3_64_hexdigest

from ilk.escaping import one_line, web_address
from ilk.families.results import Family, Member, Overview
from ilk.reports import wording

Json = dict[str, Any]

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
# In a message, braces are placeholders and square brackets are links.
_AS_TEXT = str.maketrans({"{": "{{", "}": "}}", "[": r"\[", "]": r"\]", "\\": "\\\\"})
_ROOT = "SRCROOT"


def pieces(families: Sequence[Family], overview: Overview) -> Iterator[str]:
    """Files under the working folder are named relative to it, as code scanning expects."""
    root, rule = Path.cwd(), _rule(overview.unit)
    run = {
        "tool": {"driver": {"name": "ilk", "version": version("ilk"), "rules": [rule]}},
        "originalUriBaseIds": {_ROOT: {"uri": root.as_uri().removesuffix("/") + "/"}},
        "results": [result for family in families for result in _results(family, rule, root)],
    }
    log = {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}
    yield msgspec.json.encode(log).decode() + "\n"


def _rule(unit: str) -> Json:
    return {
        "id": f"copied-{unit}",
        "name": f"Copied{unit.title()}",
        "shortDescription": {"text": f"Copied {unit}"},
        "fullDescription": {"text": f"This {unit} is a copy of another, perhaps with edits."},
        "help": {"text": "Merge it into the reference. `ilk family ID` shows how they differ."},
        "defaultConfiguration": {"level": "warning"},
        "properties": {"tags": ["maintainability"]},
    }


def _results(family: Family, rule: Json, root: Path) -> Iterator[Json]:
    counted = [member for member in family.members if not member.marks]
    new = [member for member in counted if member.new]
    original = next((member for member in counted if not member.new), family.members[0])
    for member in new or counted[1:]:
        name = xxh3_64_hexdigest(f"{member.id}\0{member.function}".encode())
        yield {
            "ruleId": rule["id"],
            "ruleIndex": 0,
            "level": "warning",
            "rank": round(100 * family.priority, 4),
            "message": {"text": _message(family, member, original)},
            "locations": [_location(member, root)],
            "relatedLocations": [_location(original, root) | {"id": 1}],
            "partialFingerprints": {"copy/v1": name},
            "properties": {"family": family.id, "similarity": member.score},
        }


def _message(family: Family, member: Member, original: Member) -> str:
    copy = "A" if member.version == original.version else "An edited"
    label = one_line(wording.place(original)).translate(_AS_TEXT)
    return (
        f"{copy} copy of [{label}](1). Merging the {family.copies + 1:,} members of the family "
        f"{family.id} would save {wording.counted(int(family.figures['lines_saved']), 'line')}."
    )


def _location(member: Member, root: Path) -> Json:
    region = {"startLine": member.line or 1, "endLine": member.end_line or max(member.lines, 1)}
    return {"physicalLocation": {"artifactLocation": _artifact(member, root), "region": region}}


def _artifact(member: Member, root: Path) -> Json:
    address = web_address(member.url)
    # A checkout that was indexed with --base-url has addresses, but its files are still here.
    if address and not os.path.isfile(root / member.key):  # noqa: PTH113 (no key makes it raise)
        return {"uri": address}
    path = Path(member.url) if Path(member.url).is_absolute() else Path(member.key)
    if path.is_absolute() and not path.is_relative_to(root):
        return {"uri": path.as_uri()}
    relative = path.relative_to(root) if path.is_absolute() else path
    return {"uri": quote(relative.as_posix()), "uriBaseId": _ROOT}
