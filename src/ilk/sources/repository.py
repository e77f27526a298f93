"""A folder of code as one item, so that it can be found by what it says of itself."""

import re

from msgspec import Struct

from ilk.items import Content
from ilk.sources.addresses import printable
from ilk.sources.base import Report
from ilk.sources.files import Files
from ilk.sources.listing import File
from ilk.sources.screening import NOT_PROGRAMS
from ilk.text.languages import language_of_file

README = re.compile(r"(\.github/|docs?/)?readme(\.(?:md|markdown|rst|txt|adoc))?", re.IGNORECASE)
# A README says what the project is at its start; installation and licence come later.
_README_CHARACTERS = 4000
_NAMES = 500


class Repository(Struct):
    """The part that gives a folder's item of kind `repo`."""

    title: str
    url: str
    readme: Files
    names: str
    stamp: int

    @classmethod
    def of(cls, root: str, title: str, url: str, files: list[File], stamp: int) -> Repository:
        readmes = [file for file in files if README.fullmatch(file.path)]
        return cls(title, url, Files(root, "", readmes[:1]), _names(files), stamp)

    @property
    def size(self) -> int:
        return self.readme.size + len(self.names)

    def read(self, report: Report) -> list[Content]:
        # As a file of the folder, the README has a report already.
        starts = [readme.text[:_README_CHARACTERS] for readme in self.readme.read(Report())]
        text = "\n\n".join([*starts, self.names])
        return [
            Content(
                key=".", kind="repo", title=self.title, text=text, url=self.url, stamp=self.stamp
            )
        ]


def holds_code(files: list[File]) -> bool:
    return any(language_of_file(f.path.rpartition("/")[2]) not in NOT_PROGRAMS for f in files)


def _names(files: list[File]) -> str:
    """Distinct names of folders and files, those nearest the top first."""
    paths = sorted((file.path.split("/") for file in files), key=len)
    names = dict.fromkeys(name for path in paths for name in path)
    return printable(" ".join(list(names)[:_NAMES]))
