"""Which origin a source belongs to."""

from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import PurePath
from urllib.parse import urlsplit

from ilk.sources.base import Source, SourceOptions
from ilk.store.manifest import SourceEntry


class OriginNames:
    """Hands out names so that unrelated sources never share one."""

    def __init__(self, sources: Iterable[SourceEntry]) -> None:
        self._holders = {source.origin: _wiki(source.format, source.about) for source in sources}

    def settle(self, source: Source, options: SourceOptions, before: SourceEntry | None) -> str:
        wiki = _wiki(source.format, source.about)
        if options.name:
            name = options.name
        elif before and (wiki is None or before.origin.endswith(source.name)):
            name = before.origin
        else:
            name = next(name for name in _choices(source) if self._is_open(name, wiki))
        self._holders.setdefault(name, wiki)
        return name

    def _is_open(self, name: str, wiki: str | None) -> bool:
        """Several files make one wiki, unless they say that they come from different hosts."""
        if name not in self._holders:
            return True
        holder = self._holders[name]
        return None not in (holder, wiki) and (holder == wiki or "" in (holder, wiki))


def _wiki(format: str, about: dict[str, str]) -> str | None:
    """A wiki's host ("" if it is not known), or None for any other source."""
    return (urlsplit(about.get("url", "")).hostname or "") if format == "wiki" else None


def _choices(source: Source) -> Iterator[str]:
    name = source.name
    yield name
    # A bare Posts.xml is already named by its folder.
    folders = [folder.name for folder in PurePath(source.location).parents if folder.name]
    for folder in folders[folders[:1] == [name] and source.format == "stackexchange" :]:
        name = f"{folder.replace(':', '-')}-{name}"
        yield name
    yield from (f"{name}-{number}" for number in count(2))
