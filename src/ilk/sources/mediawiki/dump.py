"""A file of MediaWiki XML as a source."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ilk.errors import SourceError
from ilk.sources.addresses import natural_name
from ilk.sources.base import Part, Planning, Source, SourceOptions
from ilk.sources.mediawiki.multistream import chosen_streams, dump_of, index_beside
from ilk.sources.mediawiki.pages import PageReader
from ilk.sources.mediawiki.reading import Dump
from ilk.sources.mediawiki.site import TEMPLATES
from ilk.sources.mediawiki.splitting import split
from ilk.sources.streams import bare_name, fingerprint, streams_in
from ilk.sources.xmlfile import open_xml


@dataclass(frozen=True)
class WikiDump:
    """An archive may hold several files of one wiki."""

    path: Path
    dumps: list[Dump]
    format: str = "wiki"

    @property
    def location(self) -> str:
        return str(self.path)

    @property
    def name(self) -> str:
        return natural_name(self.dumps[0].site.dbname or bare_name(self.path.name))

    @property
    def about(self) -> dict[str, str]:
        return self.dumps[0].site.about

    def stamp(self) -> str:
        return fingerprint(filter(None, [self.path, self._index()]))

    def parts(self, planning: Planning) -> Iterable[Part]:
        if index := self._index():
            return chosen_streams(self.dumps[0], index, planning.report)
        return [part for dump in self.dumps for part in split(dump, planning)]

    def _index(self) -> Path | None:
        """An index lists titles, so it is of no use without the names of the namespaces."""
        dump = self.dumps[0]
        return index_beside(dump.file.stream) if dump.site.namespaces[TEMPLATES] else None


def recognise(path: Path, options: SourceOptions) -> Source | None:
    """The wiki that a file holds, if it holds one. A multistream index stands for its dump."""
    if not path.is_file():
        return None
    streams = streams_in(path.absolute())
    if len(streams) > 1:
        streams = [stream for stream in streams if ".xml" in stream.name.lower()]
    elif streams and (indexed := dump_of(streams[0])):
        return recognise(indexed, options)
    files = filter(None, (open_xml(stream, "mediawiki") for stream in streams))
    dumps = [Dump(file, PageReader(file).site(options.base_url)) for file in files]
    if len({dump.site.dbname for dump in dumps}) > 1:
        raise SourceError(f"{path} holds dumps of several wikis. Unpack it and index its files.")
    return WikiDump(path.absolute(), dumps) if dumps else None
