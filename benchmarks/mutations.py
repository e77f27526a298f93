"""Seeded disguises of source text, for families whose truth is known."""

import random
import re
from collections.abc import Sequence

_NAME = re.compile(r"(?<![\w.'\"])[A-Za-z_]\w{2,}")
_DECLARED = re.compile(r"\b(?:local|var|let|const|def|function|for) +(\w{3,})|(\w{3,}) *= ")
_STRING = re.compile(r"""(['"])([^'"\\\n]* [^'"\\\n]*)\1""")
_DELIMITER = re.compile(r"/\*|\*/|\[\[|]]|`|\"\"\"|'''")
_RESERVED = {"function", "self", "this", "end", "for"}


def edited(text: str, share: float, donors: Sequence[str], chance: random.Random) -> str:
    """Delete, replace or add to `share` of the lines, in hunks, with lines from other texts."""
    lines = text.splitlines()
    left = round(share * len(lines))
    while left > 0:
        size, at = chance.randint(1, min(left, 6)), chance.randrange(len(lines) + 1)
        foreign = chance.choice(donors).splitlines()
        start = chance.randrange(len(foreign))
        removed, added = chance.choice([(size, 0), (size, size), (0, size)])
        # An editor would not leave a comment or a long string open.
        kept = [line for line in lines[at : at + removed] if _DELIMITER.search(line)]
        new = [line for line in foreign[start : start + added] if not _DELIMITER.search(line)]
        lines[at : at + removed] = kept + new
        left -= size
    return "\n".join(lines)


def renamed(text: str, chance: random.Random) -> str:
    declared = {first or second for first, second in _DECLARED.findall(text)} - _RESERVED
    names = {name: f"v{chance.randrange(10**6)}" for name in sorted(declared)}
    return _NAME.sub(lambda found: names.get(found[0], found[0]), text)


def translated(text: str, chance: random.Random) -> str:
    """Replace the strings that hold several words."""
    return _STRING.sub(lambda found: f"{found[1]}слово {chance.random()}{found[1]}", text)


def disguises(text: str, donors: Sequence[str], chance: random.Random) -> dict[str, str]:
    """One copy of a text for each way in which copies drift."""
    return {
        "original": text,
        "10% of lines edited": edited(text, 0.1, donors, chance),
        "30% of lines edited": edited(text, 0.3, donors, chance),
        "renamed": renamed(text, chance),
        "translated": translated(text, chance),
        "all three, 15% edited": translated(
            renamed(edited(text, 0.15, donors, chance), chance), chance
        ),
    }
