"""The wikis that an address, a file of addresses or a farm stands for."""

import re
from pathlib import Path

from ilk.errors import SourceError
from ilk.sources.addresses import printable, without_credentials
from ilk.sources.base import Source, SourceOptions
from ilk.sources.streams import read_range
from ilk.text.decoding import decode

# Room for the addresses of a few hundred thousand wikis.
MAX_LIST_BYTES = 16 << 20
_SNIFFED_BYTES = 16 << 10
_API = re.compile(
    r"(?i)(https?://(?:[\w.-]+|\[[\da-f:]+\])(?::\d{1,5})?)((?:/[^\s?#]*)?/api\.php)/?(?:[?#]\S*)?"
)


def wikis_at(address: str, options: SourceOptions) -> list[Source]:
    from ilk.sources.livewiki.api import Api
    from ilk.sources.livewiki.queries import farm_addresses
    from ilk.sources.livewiki.wiki import LiveWiki

    if not (api := _api(address)):
        raise SourceError(
            f"{printable(without_credentials(address))} is not a wiki's api.php, the only address "
            "that ilk reads. Download or clone it, and index the copy."
        )
    apis = map(_api, farm_addresses(Api(api, options.contact))) if options.farm else [api]
    return [LiveWiki(location, options) for location in apis if location]


def wikis_listed(path: Path, options: SourceOptions) -> list[Source]:
    """None, unless the file's first line that is no comment is the address of an API."""
    if not any(_api(line) for _, line in _lines(path, _SNIFFED_BYTES)[:1]):
        return []
    if path.stat().st_size > MAX_LIST_BYTES:
        raise SourceError(f"{path} lists over {MAX_LIST_BYTES >> 20} MB of wikis. Split it.")
    lines = _lines(path, MAX_LIST_BYTES)
    for number, line in lines:
        if not _api(line):
            raise SourceError(
                f"{path}, line {number:,} is not the address of an api.php. "
                "Mend it, or put # before it."
            )
    return [wiki for _, line in lines for wiki in wikis_at(line, options)]


def _lines(path: Path, limit: int) -> list[tuple[int, str]]:
    lines = decode(read_range(path, 0, limit)).split("\n")
    bare = (re.split(r"(?:^|\s)#", line)[0].strip().strip("\"',; ") for line in lines)
    return [(number, line) for number, line in enumerate(bare, 1) if line]


def _api(address: str) -> str:
    """Without credentials or a query, and so the same for one wiki however it was written."""
    found = _API.fullmatch(without_credentials(address))
    return found[1].lower() + found[2] if found else ""
