"""Facts about a whole source, such as which pages use which module, kept beside the segments."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from xxhash import xxh3_64_hexdigest

from ilk.store.arrayfile import ArrayFile, write_arrays
from ilk.store.manifest import NOTES

Notes = dict[str, list[Any]]


def write_notes(folder: Path, notes: Notes) -> str:
    """Store them under a name made from their content, and return it. No notes have no name."""
    if not notes:
        return ""
    data = msgspec.msgpack.encode(notes)
    name = xxh3_64_hexdigest(data)
    write_arrays(folder / NOTES / name, {"notes": np.frombuffer(data, np.uint8)}, None, ["notes"])
    return name


def read_notes(files: Iterable[ArrayFile]) -> Notes:
    joined: Notes = {}
    for file in files:
        for topic, values in msgspec.msgpack.decode(file["notes"].data).items():
            joined.setdefault(topic, []).extend(values)
    return joined
