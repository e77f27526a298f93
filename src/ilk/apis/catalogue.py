"""Every API that the index knows of, from docs, code and the `apis` of records."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec import Struct

from ilk.apis.definitions import code_entries
from ilk.apis.entries import Entry, Listed, Sort, doc_entries, is_api_role
from ilk.apis.names import dotted, linked_name, suffixes
from ilk.apis.segmentwise import for_each_segment
from ilk.arrays import Array, Ragged
from ilk.items import Content
from ilk.store.arrayfile import ArrayFile, Columns
from ilk.store.segment import Segment
from ilk.store.snapshot import Snapshot


class Found(Struct, array_like=True):
    """The APIs that one item defines, and the distinct names that it links to."""

    entries: list[Entry] = []
    linked: list[str] = []


class Catalogue(Struct):
    """Lists in step, sorted by name. `links` counts the pages that link to each API."""

    names: list[str]
    sorts: list[Sort]
    languages: list[str]
    links: list[int]

    def paths(self) -> list[str]:
        return [dotted(name) for name in self.names]

    def by_suffix(self) -> dict[str, list[int]]:
        """The APIs that each way of writing a name may stand for."""
        found = defaultdict(list)
        for number, path in enumerate(self.paths()):
            for suffix in suffixes(path):
                found[suffix].append(number)
        return dict(found)


class _Job(NamedTuple):
    items: int
    contents: dict[int, tuple[Content, Listed]]


_decode_found = msgspec.msgpack.Decoder(Found).decode


def found_in(file: ArrayFile, item: int) -> Found:
    stored = file.ragged("found").row(item)
    return _decode_found(stored.data) if len(stored) else Found()


def find_entries(snapshot: Snapshot, version: str) -> tuple[list[ArrayFile], str]:
    """A file for each segment, for `found_in`; and a key that changes when they all must."""
    inventories = _inventories(snapshot)
    origins = snapshot.labels("origin")

    def job_of(segment: Segment) -> _Job:
        first = snapshot.starts[snapshot.segments.index(segment)]
        defining = np.isin(segment.names("kind"), ["doc", "code"])[segment.file["kind"]]
        contents: dict[int, tuple[Content, Listed]] = {}
        for item in np.flatnonzero(defining).tolist():
            content, origin = segment.content(item), origins.names[origins.numbers[first + item]]
            contents[item] = content, inventories.get((origin, content.key), [])
        return _Job(segment.entry.items, contents)

    noted = {origin for origin, _ in inventories}
    key = " ".join([version, *(s.notes for name in sorted(noted) for s in snapshot.origins[name])])
    return for_each_segment(snapshot, "api-entries", key, "Finding APIs", job_of, _find), key


def _inventories(snapshot: Snapshot) -> dict[tuple[str, str], list[tuple[str, str, str]]]:
    """What Sphinx inventories list, by origin and page."""
    pages = defaultdict(list)
    for origin, sources in snapshot.origins.items():
        if any(source.format != "wiki" for source in sources):
            for name, role, address in snapshot.notes(origin).get("inventory", ()):
                page, _, anchor = address.partition("#")
                if is_api_role(role):
                    page += "" if page.endswith(".html") else "index.html"
                    pages[origin, page].append((name, role, anchor))
    return dict(pages)


def _find(job: _Job) -> Columns:
    stored = [b""] * job.items
    for item, (content, listed) in job.contents.items():
        entries = code_entries(content) if content.kind == "code" else doc_entries(content, listed)
        hrefs = {href for section in content.sections for href in section.links}
        linked = sorted({linked_name(href, content.key) for href in hrefs} - {""})
        if entries or linked:
            stored[item] = msgspec.msgpack.encode(Found(entries, linked))
    return {"found": Ragged.of_bytes(stored)}


def build_catalogue(snapshot: Snapshot, files: list[ArrayFile]) -> Catalogue:
    known: dict[str, tuple[Sort, str]] = {}
    linked: Counter[str] = Counter()
    for found in _live(snapshot, files):
        linked.update(found.linked)
        for entry in found.entries:
            # Of a type and its constructor, the type has the lower sort.
            sort, language = known.get(entry.name, (entry.sort, ""))
            known[entry.name] = min(sort, entry.sort), max(language, entry.language)
    written = Counter(suffix for name in known for suffix in suffixes(dotted(name)))
    for name in _declared(snapshot):
        if name not in known and written[dotted(name)] != 1:
            known[name] = Sort.UNKNOWN, ""
    links: Counter[str] = Counter()
    for name, pages in linked.items():
        links[next((suffix for suffix in suffixes(name) if suffix in known), "")] += pages
    names = sorted(known)
    sorts, languages = [known[name][0] for name in names], [known[name][1] for name in names]
    return Catalogue(names, sorts, languages, [links[name] for name in names])


def _live(snapshot: Snapshot, files: list[ArrayFile]) -> Iterator[Found]:
    for segment, file in zip(snapshot.segments, files, strict=True):
        for item in np.flatnonzero(segment.live & (file.ragged("found").lengths > 0)).tolist():
            yield found_in(file, item)


def _declared(snapshot: Snapshot) -> list[str]:
    """The names in the `apis` of live records."""
    sets, names = snapshot.label_sets("apis")
    used: Array = np.unique(sets.values[snapshot.live[sets.owners]])
    return [names[number] for number in used.tolist()]
