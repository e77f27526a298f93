"""The copies that a project has accepted, so that only new ones count.

A baseline has the shape of `ilk families --json` with most fields left out, so either will do.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from ilk.errors import NotFoundError, SourceError, UsageError
from ilk.families.results import Family, Member, Unit
from ilk.text.decoding import decode

_REMEDY = "Write one with `ilk families --write-baseline FILE`."


class _Copy(msgspec.Struct, frozen=True, order=True, omit_defaults=True):
    id: str
    digest: str
    function: str = ""


class _Accepted(msgspec.Struct):
    members: list[_Copy]


def baseline_text(families: Iterable[Family]) -> str:
    """Sorted, one copy a line and without line numbers, so that it changes only with the copies."""
    accepted = sorted(
        sorted(_Copy(m.id, m.digest, m.function) for m in family.members if not m.marks)
        for family in families
        if family.copies
    )
    members = (b",\n    ".join(map(msgspec.json.encode, copies)).decode() for copies in accepted)
    return "[\n" + ",\n".join(f'  {{"members": [\n    {some}\n  ]}}' for some in members) + "\n]\n"


class Baseline:
    def __init__(self, path: Path, unit: Unit) -> None:
        self._families = [accepted.members for accepted in _read(path)]
        self._by_name: dict[tuple[str, str], list[tuple[int, str]]] = defaultdict(list)
        for number, copies in enumerate(self._families):
            for copy in copies:
                self._by_name[copy.id, copy.function].append((number, copy.digest))
        written_for = "function" if any(function for _, function in self._by_name) else "file"
        if self._by_name and written_for != unit:
            raise UsageError(f"{path} is a baseline of {written_for}s. Give --unit {written_for}.")

    def with_new_copies(self, families: Sequence[Family]) -> list[Family]:
        """Set `new` on the members that are not accounted for, and give their families."""
        present = {(m.id, m.function) for family in families for m in family.members}
        gone = Counter(
            copy.digest
            for copies in self._families
            for copy in copies
            if (copy.id, copy.function) not in present
        )
        for family in families:
            counted = [member for member in family.members if not member.marks]
            new = [member for member in self._strangers(counted) if not _is_moved(member, gone)]
            # Of code that nobody had copied before, one member is the original.
            for member in new[len(new) == len(counted) :]:
                member.new = True
        return [family for family in families if any(member.new for member in family.members)]

    def _strangers(self, members: list[Member]) -> list[Member]:
        """Those that were not listed, or that were edited until they left another family."""
        listed = [self._by_name.get((member.id, member.function), []) for member in members]
        homes = Counter(home for entries in listed for home, _ in entries)
        unchanged = Counter(
            home
            for member, entries in zip(members, listed, strict=True)
            for home, digest in entries
            if digest == member.digest
        )
        own = max(homes, key=lambda home: (unchanged[home], homes[home], -home), default=None)
        return [
            member
            for member, entries in zip(members, listed, strict=True)
            if not any(home == own or digest == member.digest for home, digest in entries)
        ]


def _is_moved(member: Member, gone: Counter[str]) -> bool:
    """Each copy that has gone from its place excuses one with the same code."""
    gone[member.digest] -= 1
    return gone[member.digest] >= 0


def _read(path: Path) -> list[_Accepted]:
    if not path.is_file():
        raise NotFoundError(f"there is no baseline at {path}. {_REMEDY}")
    try:
        return msgspec.json.decode(decode(path.read_bytes()), type=list[_Accepted])
    except (msgspec.DecodeError, RecursionError) as error:
        raise SourceError(f"{path} is not a baseline ({error}). {_REMEDY}") from error
