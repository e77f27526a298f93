"""What `similar` and `compare` are asked about: an indexed item, a file or a text."""

from dataclasses import dataclass
from pathlib import Path

from ilk.errors import SourceError
from ilk.items import Kind
from ilk.store.lookup import full_item, row_of
from ilk.store.snapshot import Snapshot


@dataclass(frozen=True)
class Subject:
    """`language` is empty for prose, and for code that nothing tells the language of."""

    name: str
    text: str
    language: str = ""
    kind: Kind = "doc"


def indexed_subject(snapshot: Snapshot, row: int) -> Subject:
    item = full_item(snapshot, row)
    text = f"{item.title}\n\n{item.text}" if item.kind == "question" else item.text or item.title
    return Subject(item.id, text, item.language if item.kind == "code" else "", item.kind)


def is_file(name: str) -> bool:
    """Pipes count, so that a shell's `<(git show ...)` works."""
    try:
        return Path(name).exists() and not Path(name).is_dir()
    except OSError:  # such as an id that is too long for a path
        return False


def file_subject(name: str) -> Subject:
    """A file as indexing would read it, even one that indexing would leave out."""
    from ilk.sources import screening
    from ilk.sources.addresses import printable
    from ilk.sources.disk import unreadable
    from ilk.sources.files import content_or_reason
    from ilk.text.decoding import decode
    from ilk.text.languages import language_of_file

    path, shown = Path(name), printable(name)
    try:
        with path.open("rb") as file:
            data = file.read(screening.MAX_FILE_BYTES + 1)
    except OSError as error:
        raise unreadable(path, error) from error
    language = language_of_file(path.name)
    is_large = len(data) > screening.MAX_FILE_BYTES
    if reason := screening.OVERSIZE if is_large else screening.reason_by_bytes(data, language):
        raise SourceError(f"{shown} is {reason}. Give a file of source code or text.")
    content = content_or_reason(printable(path.name), data)
    if isinstance(content, str):
        return Subject(shown, decode(data), language, "code" if language else "doc")
    return Subject(shown, content.text, content.language, content.kind)


def rows_of_file(snapshot: Snapshot, name: str) -> list[int]:
    """The items that were indexed from this very file."""
    from ilk.sources.addresses import printable, storable

    keys: dict[str, str] = {}
    for path in (Path(name).absolute(), Path(name).resolve()):
        keys |= {storable(str(top)): path.relative_to(top).as_posix() for top in path.parents}
        keys[storable(str(path))] = path.name
    ids = (
        f"{source.origin}:{printable(keys[source.location])}"
        for source in snapshot.manifest.sources.values()
        if source.location in keys
    )
    return [row for id in ids if (row := row_of(snapshot, id)) is not None]
