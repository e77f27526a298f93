"""A folder or a checkout as a source."""

import os
from collections.abc import Iterator
from functools import cached_property

from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest

from ilk.sources import checkouts, screening
from ilk.sources.addresses import natural_name, printable, storable, without_credentials
from ilk.sources.base import Part, Planning, Report, SourceOptions
from ilk.sources.batching import batches
from ilk.sources.disk import Entries, read_bytes
from ilk.sources.files import Files
from ilk.sources.listing import Listing
from ilk.sources.repository import Repository, holds_code
from ilk.sources.sites import INVENTORY, read_inventory

BAD_INVENTORY = "a Sphinx inventory that is unreadable, corrupt or too large"


class Folder:
    format = "folder"

    def __init__(self, path: str, options: SourceOptions, top: Entries) -> None:
        self.location = storable(path)
        self.name = natural_name(path.rpartition(os.sep)[2])
        self._root = path.rstrip(os.sep) + os.sep
        self._options = options
        self._top = top
        self._base_url = without_credentials(options.base_url) if options.base_url else ""
        self.about = checkouts.describe(self._root) if ".git" in top else {}
        if self._base_url:
            self.about["url"] = self._base_url

    def stamp(self) -> str:
        return self._stamp

    @cached_property
    def _stamp(self) -> str:
        listing = self._listing
        files = [file.stamp for file in listing.files + listing.inventories]
        left_out = [(reason, entry.count) for reason, entry in listing.report.left_out.items()]
        return xxh3_64_hexdigest(f"{files}{left_out}".encode())

    def parts(self, planning: Planning) -> Iterator[Part]:
        listing = self._listing
        planning.report.absorb(listing.report)
        for inventory in listing.inventories:
            self._note_inventory(inventory.path, planning.report)
        changed = [file for file in listing.files if not planning.keep(file.stamp)]
        for batch in batches(changed, lambda file: file.size):
            yield Files(self._root, self._base_url, batch)
        if holds_code(listing.files):
            stamp = xxh3_64_intdigest(self.stamp().encode())
            if not planning.keep(stamp):
                url = self._base_url or self.location
                yield Repository.of(self._root, self.name, url, listing.files, stamp)

    def _note_inventory(self, path: str, report: Report) -> None:
        try:
            data = read_bytes(self._root + path, screening.MAX_FILE_BYTES)
        except OSError:
            data = b""
        entries = read_inventory(data, printable(path.removesuffix(INVENTORY)))
        if entries is None:
            report.leave_out(BAD_INVENTORY, printable(path))
        for entry in entries or ():
            report.note("inventory", entry)

    @cached_property
    def _listing(self) -> Listing:
        top, self._top = self._top, {}  # entries keep their status, which adds up
        return Listing(self._root, self._options, top)
