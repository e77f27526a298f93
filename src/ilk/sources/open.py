"""From what the user named to sources, recognised by their content."""

import os
from pathlib import Path

from ilk.sources.base import Source, SourceOptions
from ilk.sources.disk import unreadable
from ilk.sources.folder import Folder, SingleFile


def open_sources(location: str, options: SourceOptions) -> list[Source]:
    """The sources at a path or an address: one, or several for a folder or list of them."""
    path = os.path.abspath(location)  # noqa: PTH100
    try:
        os.stat(path)  # noqa: PTH116
    except OSError as error:
        raise unreadable(location, error) from error
    if Path(path).is_dir():
        return [Folder(path, options)]
    if path.endswith((".jsonl", ".csv", ".tsv", ".parquet")):
        from ilk.sources.records import Records

        return [Records(Path(path), options)]
    return [SingleFile(Path(path), options)]
