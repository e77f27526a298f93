"""What is known of a topic before any repository is read."""

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from msgspec import Struct, convert

from ilk.topics.bags import words_of

SHIPPED = Path(__file__).with_name("shipped")


class Seeds(Struct):
    aliases: str = ""
    names: str = ""
    words: str = ""
    imports: str = ""

    def of_kind(self, kind: str) -> set[str]:
        """As bags hold them: single words, and pairs."""
        if kind == "imports":
            return set(self.imports.split())
        phrases = map(words_of, (self.names if kind == "names" else self.words).split(","))
        return {" ".join(words[:2]) for words in phrases if words}


@cache
def known_seeds() -> dict[str, Seeds]:
    return convert(tomllib.loads((SHIPPED / "seeds.toml").read_text("utf-8")), dict[str, Seeds])


def seeds_of(topic: str) -> Seeds:
    """A topic of the user's own is at least known by its name."""
    own = Seeds(names=topic.replace("_", " "), imports=topic.lower().replace("-", "_"))
    return known_seeds().get(topic, own)


def topics_meant_by(labels: Iterable[str]) -> set[str]:
    """The known topics that these labels name, themselves or as aliases."""
    return {topic for label in labels for topic in _by_label().get(label, ())}


@cache
def _by_label() -> dict[str, list[str]]:
    topics: dict[str, list[str]] = {}
    for topic, seeds in known_seeds().items():
        for label in (topic, *seeds.aliases.split()):
            topics.setdefault(label, []).append(topic)
    return topics
