"""What the store asks of a source.

A source plans its work as parts, in the main process and cheaply. Parts are read wherever
segments are built, which may be another process or machine, so they must pickle.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from msgspec import Struct, field

from ilk.items import Content

# Text in one part, at most and roughly. Small parts share a segment; a full one keeps a worker
# busy for about a second in a few hundred megabytes.
PART_BYTES = 32 << 20
EXAMPLES_KEPT = 3


class SourceOptions(Struct, frozen=True, omit_defaults=True):
    """How a source was asked for. The manifest keeps this, so that a refresh repeats it."""

    name: str = ""
    base_url: str = ""
    exclude: tuple[str, ...] = ()
    contact: str = ""
    farm: bool = False


class LeftOut(Struct):
    count: int = 0
    examples: list[str] = field(default_factory=list)


class Report(Struct):
    """What reading gave besides contents.

    `notes` are facts about the whole source (which pages use which module, an API inventory),
    as lists of MessagePack values by topic. They replace the notes of the previous reading.
    """

    left_out: dict[str, LeftOut] = field(default_factory=dict)
    notes: dict[str, list[Any]] = field(default_factory=dict)

    def leave_out(self, reason: str, example: str, count: int = 1) -> None:
        entry = self.left_out.setdefault(reason, LeftOut())
        entry.count += count
        if len(entry.examples) < EXAMPLES_KEPT:
            entry.examples.append(example)

    def note(self, topic: str, value: Any) -> None:
        self.notes.setdefault(topic, []).append(value)

    def absorb(self, other: Report) -> None:
        for reason, theirs in other.left_out.items():
            entry = self.left_out.setdefault(reason, LeftOut())
            entry.count += theirs.count
            entry.examples = (entry.examples + theirs.examples)[:EXAMPLES_KEPT]
        for topic, values in other.notes.items():
            self.notes.setdefault(topic, []).extend(values)


class Part(Protocol):
    @property
    def size(self) -> int:
        """Bytes that reading it goes through, roughly."""

    def read(self, report: Report) -> Iterable[Content]:
        """Give the same contents each time, or raise SourceError."""


class Mapper(Protocol):
    def __call__[A, R](self, function: Callable[[A], R], arguments: Iterable[A], /) -> Iterator[R]:
        """Like `map`, in order, on every core, and with only a few arguments in flight."""


@dataclass(frozen=True)
class Planning:
    """What a source may use while it plans."""

    report: Report
    # True if the index holds this source's item with that stamp, which then stays unread.
    keep: Callable[[int], bool]
    map: Mapper
    # Folders of this source's own, which it creates if it needs them. Workers can read both.
    scratch: Path  # deleted after the run
    state: Path  # kept until the origin is removed


class Source(Protocol):
    @property
    def location(self) -> str:
        """An absolute path, or an address without credentials. It identifies the source."""

    @property
    def format(self) -> str:
        """One of folder, file, wiki, stackexchange and records. Wikis of one name are one."""

    @property
    def name(self) -> str:
        """The origin that it would be if no option or other source had a say."""

    @property
    def about(self) -> dict[str, str]:
        """Facts of the origin, such as `url`, `language` and `project`."""

    def stamp(self) -> str:
        """A cheap fingerprint. While it stays the same, the source is not read again."""

    def parts(self, planning: Planning) -> Iterable[Part]:
        """Split the reading, the same way for the same stamp, or raise SourceError."""
