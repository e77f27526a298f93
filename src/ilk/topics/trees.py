"""A repository's files, wherever they are: in a folder, in a commit, or in the index."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ilk.errors import SourceError
from ilk.sources.addresses import printable
from ilk.sources.base import SourceOptions
from ilk.sources.disk import read_bytes
from ilk.sources.files import content_or_reason
from ilk.sources.listing import Listing
from ilk.sources.screening import MAX_FILE_BYTES, reason_by_name

if TYPE_CHECKING:
    from ilk.sources.git import Checkout


class Tree(NamedTuple):
    """`read` gives a path's text as the index would hold it, or "" if it would hold none."""

    name: str
    paths: list[str]
    read: Callable[[str], str]


def require_folder(folder: Path) -> Path:
    if not folder.is_dir():
        problem = "is a file" if folder.exists() else "does not exist"
        raise SourceError(f"{printable(str(folder))} {problem}. Name a repository's folder.")
    return folder


def name_of(folder: Path) -> str:
    """A link keeps its own name."""
    return printable(Path(os.path.normpath(folder.absolute())).name)


def folder_tree(folder: Path) -> Tree:
    """The files on disk or, of a repository without a work tree, those of its latest commit."""
    name, folder = name_of(folder), folder.resolve()
    if _has_no_work_tree(folder):
        from ilk.sources.git import Checkout

        checkout = Checkout(folder)
        return commit_tree(checkout, checkout.head)._replace(name=name)
    root = str(folder).rstrip(os.sep) + os.sep
    on_disk = {printable(file.path): file.path for file in Listing(root, SourceOptions()).files}

    def read(path: str) -> str:
        try:
            return _text(path, read_bytes(root + on_disk[path], MAX_FILE_BYTES))
        except OSError:
            return ""

    return Tree(name, list(on_disk), read)


def commit_tree(checkout: Checkout, revision: str) -> Tree:
    blobs = checkout.files_at(revision)
    paths = [path for path in blobs if not reason_by_name(path.rpartition("/")[2])]

    def read(path: str) -> str:
        try:
            return _text(path, checkout.read(blobs[path]))
        except SourceError:  # a partial clone lacks some files
            return ""

    return Tree(printable(checkout.folder.name), paths, read)


def _has_no_work_tree(folder: Path) -> bool:
    with suppress(OSError):
        names = {path.name for path in folder.iterdir()}
        return names == {".git"} or {"HEAD", "objects", "refs"} <= names
    return False


def _text(path: str, data: bytes) -> str:
    content = content_or_reason(path, data) if len(data) <= MAX_FILE_BYTES else ""
    return "" if isinstance(content, str) else content.text
