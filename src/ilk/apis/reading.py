"""One segment's passages, with their terms and their links to APIs."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import msgspec
import numpy as np
from xxhash import xxh3_64_hexdigest

from ilk.apis.catalogue import Catalogue, found_in
from ilk.apis.columns import HEADLINE_WORDS, Source, word_hashes
from ilk.apis.entries import Entry, Sort
from ilk.apis.examples import first_use
from ilk.apis.features import FEATURES, Describer
from ilk.apis.mentions import Context, Linker, Mention, Place
from ilk.apis.names import dotted
from ilk.apis.passages import Passage, passages_of
from ilk.apis.segmentwise import for_each_segment
from ilk.arrays import Array, Ragged
from ilk.items import Content
from ilk.store.arrayfile import ArrayFile, Columns
from ilk.store.segment import Segment
from ilk.store.snapshot import Snapshot
from ilk.text.counting import count_batch
from ilk.text.counting_kernels import PROSE
from ilk.text.fields import field_counts

# How much a word counts in a passage's heading, first sentence, prose, code and page title.
_FIELD_WEIGHTS = np.array([3, 2, 1, 0.4, 0.5], np.float32)
_RELEASE_NOTES = re.compile(
    r"(?:\A|/)(?:whats[-_]?new|change(?:log|s)|release(?:s|[-_]?notes)|news|history)[/.]", re.I
)


class Role(IntEnum):
    """How a passage is tied to an API. Only a PASSING mention makes no pair."""

    OWN, DECLARED, FOUND, PASSING = range(4)


class _Job(NamedTuple):
    catalogue: bytes
    contents: list[tuple[Content, list[Entry]]]


class _Link(NamedTuple):
    api: int
    role: Role
    # Where the passage's code first uses the API, or -1.
    use: int
    # Left out where there is nothing to judge: an API's own entry, or a bare title.
    features: list[float] | None = None


def read_segments(
    snapshot: Snapshot, catalogue: Catalogue, entries: list[ArrayFile], entries_key: str
) -> list[ArrayFile]:
    """Kept for as long as the catalogue stays the same, so new threads cost only themselves."""
    encoded = msgspec.msgpack.encode(catalogue)

    def job_of(segment: Segment) -> _Job:
        file, items = entries[snapshot.segments.index(segment)], range(segment.entry.items)
        return _Job(encoded, [(segment.content(i), found_in(file, i).entries) for i in items])

    key = f"{entries_key} {xxh3_64_hexdigest(encoded)}"
    return for_each_segment(snapshot, "api-passages", key, "Linking mentions", job_of, _read)


def _read(job: _Job) -> Columns:
    linker = Linker(msgspec.msgpack.decode(job.catalogue, type=Catalogue))
    own, headlines, fields = [], [], []
    places: list[tuple[int, ...]] = []
    links: list[tuple[int, _Link]] = []
    for item, (content, entries) in enumerate(job.contents):
        for passage, found in _linked_passages(linker, content, entries):
            links += [(len(places), link) for link in found]
            places.append(
                (item, passage.start, _source(content, passage), _is_dated(content, passage))
            )
            own.append(msgspec.msgpack.encode(passage.entry) if passage.entry else b"")
            heading, lead = _heading_and_lead(content, passage)
            headlines.append(f"{heading} {lead}")
            page = content.title if content.sections else ""
            texts = heading, lead, passage.prose, "\n".join(passage.code), page
            fields.append([text.encode(errors="replace") for text in texts])
    features = [link.features for _, link in links if link.features]
    ties = [(at, link.api, link.role, link.use, bool(link.features)) for at, link in links]
    return {
        "places": np.array(places, np.int32).reshape(-1, 4),
        "entries": Ragged.of_bytes(own),
        "headlines": word_hashes(headlines, HEADLINE_WORDS),
        "links": np.array(ties, np.int32).reshape(-1, 5),
        "features": np.array(features, np.float16).reshape(-1, len(FEATURES)),
        **_term_columns(fields),
    }


def _linked_passages(
    linker: Linker, content: Content, entries: list[Entry]
) -> Iterator[tuple[Passage, list[_Link]]]:
    if content.kind == "repo" or not (passages := passages_of(content, entries)):
        return
    context = Context(linker, content, passages)
    for passage in passages:
        if links := list(_links(linker, content, passage, context)):
            yield passage, links


def _links(linker: Linker, content: Content, passage: Passage, context: Context) -> Iterator[_Link]:
    mentions = context.mentions(passage) if passage.text or not context.declared else {}
    own = linker.numbers.get(passage.entry.name) if passage.entry else None
    if passage.entry and own is None:
        return  # of an item that is no longer live
    roles = dict.fromkeys(mentions, _role_of_mentions(content, passage, context))
    roles |= dict.fromkeys(context.declared, Role.DECLARED)
    if own is not None:
        roles[own] = Role.OWN
    describer, members = None, _members(linker, mentions)
    for api, role in sorted(roles.items()):
        in_code = [(m.start, m.stop) for m in mentions.get(api, ()) if m.place == Place.BLOCK]
        if role != Role.OWN:
            # In `f(x).count()` the receiver's type is unknown, so it may be any `count`.
            in_code = [span for span in in_code if not passage.text.endswith(".", 0, span[0])]
        use = -1 if api == own and content.kind == "code" else first_use(passage.text, in_code)
        if role in (Role.OWN, Role.PASSING) or not passage.text:
            yield _Link(api, role, use)
        else:
            describer = describer or Describer(content, passage, mentions)
            name = linker.paths[api]
            yield _Link(api, role, use, describer.describe(api, name, members.get(name, [])))


def _role_of_mentions(content: Content, passage: Passage, context: Context) -> Role:
    """A function's entry explains that function; a record that lists its APIs, only those."""
    is_member = passage.entry and passage.entry.sort in (Sort.CALLABLE, Sort.VALUE)
    return Role.PASSING if is_member or context.declared or content.kind == "code" else Role.FOUND


def _members(linker: Linker, mentions: dict[int, list[Mention]]) -> dict[str, list[int]]:
    members = defaultdict(list)
    for api in mentions:
        members[linker.owners[api]].append(api)
    return members


def _source(content: Content, passage: Passage) -> Source:
    if passage.entry:
        return Source.ENTRY
    return Source.THREAD if content.kind == "question" else Source.GUIDE


def _is_dated(content: Content, passage: Passage) -> bool:
    """Release notes tell what once changed, and a deprecated API is no answer to give first."""
    if passage.entry:
        return passage.is_deprecated
    return content.kind == "doc" and _RELEASE_NOTES.search(content.key) is not None


def _heading_and_lead(content: Content, passage: Passage) -> tuple[str, str]:
    if not passage.entry:
        is_titled_question = content.kind == "question" and passage.title
        return passage.title, "" if is_titled_question else passage.summary
    parts = dotted(passage.entry.name).split(".")
    if passage.entry.sort == Sort.MODULE:
        return passage.title, passage.summary
    return " ".join(parts[-1 if passage.entry.sort == Sort.TYPE else -2 :]), passage.summary


def _term_columns(fields: list[list[bytes]]) -> dict[str, Array | Ragged]:
    if not fields:
        nothing = np.zeros(0, np.uint32)
        terms = Ragged(nothing, np.zeros(1, np.int64))
        return {"hashes": np.zeros(0, np.uint64), "terms": terms, "counts": np.zeros(0, np.float16)}
    counted = count_batch(fields, [PROSE] * len(fields))
    counts = (field_counts(np.arange(1 << 16)) @ _FIELD_WEIGHTS)[counted.codes]
    return {"hashes": counted.hashes, "terms": counted.terms, "counts": counts.astype(np.float16)}
