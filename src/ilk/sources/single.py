"""A source file or a doc that was named on its own. What a folder would leave out is an error."""

from pathlib import Path

from ilk.errors import SourceError
from ilk.items import Content
from ilk.sources import screening
from ilk.sources.addresses import address_of, natural_name, printable, storable, without_credentials
from ilk.sources.base import Part, Planning, Report, SourceOptions
from ilk.sources.disk import file_stamp, read_bytes, unreadable
from ilk.sources.files import content_or_reason
from ilk.text.languages import language_of_file


class SingleFile:
    """Both the source and its one part."""

    format = "file"

    def __init__(self, path: Path, options: SourceOptions) -> None:
        self.location = storable(str(path))
        self.name = natural_name(path.stem)
        self.about: dict[str, str] = {}
        self._path, self._status = path, path.stat()
        self.size = self._status.st_size
        base_url = without_credentials(options.base_url)
        self._url = address_of(base_url, path.name) if base_url else self.location
        if reason := self._reason_against():
            raise self._refusal(reason)

    def stamp(self) -> str:
        return file_stamp(self._status)

    def parts(self, planning: Planning) -> list[Part]:
        return [self]

    def read(self, report: Report) -> list[Content]:
        data = self._start(screening.MAX_FILE_BYTES)
        content = content_or_reason(printable(self._path.name), data)
        if isinstance(content, str):
            raise self._refusal(content)
        content.url = self._url
        return [content]

    def _reason_against(self) -> str:
        name, language = self._path.name, language_of_file(self._path.name)
        if not self.size and language in screening.NOT_PROGRAMS:
            return "empty"
        if name.lower().endswith(".xml"):  # far more often a failed download than code
            return "neither a MediaWiki export nor a Stack Exchange dump"
        reason = screening.reason_by_name(name)
        reason = reason or screening.reason_by_bytes(self._start(screening.SNIFFED_BYTES), language)
        return reason or (screening.OVERSIZE if self.size > screening.MAX_FILE_BYTES else "")

    def _start(self, limit: int) -> bytes:
        try:
            return read_bytes(str(self._path.resolve()), limit)  # a named link is followed
        except OSError as error:
            raise unreadable(self._path, error) from error

    def _refusal(self, reason: str) -> SourceError:
        if reason in (screening.BINARY, screening.DUMP):
            reason = "corrupt or of no format that ilk reads"
        return SourceError(
            f"{printable(str(self._path))} is {reason}. Name a folder, a source file, a doc, "
            "a dump, or records as CSV, JSON Lines or Parquet."
        )
