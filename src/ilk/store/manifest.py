"""The one file that says what the index holds. Replacing it is the commit."""

from pathlib import Path

import msgspec
from msgspec import Struct

from ilk.errors import IlkError, NotFoundError
from ilk.sources.base import SourceOptions
from ilk.store.files import sync_folder, write_atomically

FORMAT = 1
MANIFEST = "ilk-index.json"
SEGMENTS, NOTES, STATE, DERIVED, MODELS, WORK = "segments notes state derived models work".split()


class SourceEntry(Struct, omit_defaults=True, kw_only=True):
    location: str
    format: str
    origin: str
    stamp: str
    options: SourceOptions = SourceOptions()
    about: dict[str, str] = {}
    # The name of its file in NOTES, if it gave any.
    notes: str = ""


class SegmentEntry(Struct, omit_defaults=True, kw_only=True):
    """`dead` and `shadowed` are 16-bit item numbers, little-endian.

    A dead item is one that its source no longer gives. A shadowed one has a newer namesake in
    its origin, and comes back if that goes.
    """

    name: str
    items: int
    text_bytes: int
    sources: list[str]
    dead: bytes = b""
    shadowed: bytes = b""


class Manifest(Struct, kw_only=True):
    format: int = FORMAT
    generation: int = 0
    # By source id, which is a hash of the location.
    sources: dict[str, SourceEntry] = {}
    segments: list[SegmentEntry] = []

    def encoded(self) -> bytes:
        return msgspec.json.encode(self)


class _Versioned(Struct):
    format: int


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        data = path.read_bytes()
    except FileNotFoundError, NotADirectoryError:
        raise NotFoundError(
            f"there is no index at {folder}. Make one with `ilk index SOURCE`, or give --index."
        ) from None
    try:
        found = msgspec.json.decode(data, type=_Versioned).format
        if found > FORMAT:
            raise IlkError(
                f"{folder} has index format {found}, and this ilk reads up to {FORMAT}. "
                "Upgrade ilk to use it."
            )
        return msgspec.json.decode(data, type=Manifest)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise IlkError(
            f"{path} is damaged ({error}). Restore it, or delete {folder} and index again."
        ) from error


def write_manifest(folder: Path, manifest: Manifest) -> None:
    for named in (SEGMENTS, NOTES):
        sync_folder(folder / named)
    write_atomically(folder / MANIFEST, [manifest.encoded()])
    sync_folder(folder)
