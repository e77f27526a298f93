"""From the bytes of one file to an item."""

import re

from msgspec import Struct

from ilk.items import Content
from ilk.sources import screening
from ilk.sources.addresses import address_of, printable, storable
from ilk.sources.base import Report
from ilk.sources.disk import read_bytes, unreadable
from ilk.sources.listing import LASTING_ERRORS, UNREADABLE, File
from ilk.sources.notebooks import read_notebook
from ilk.sources.outlines import Doc, read_markdown, read_rst
from ilk.text.decoding import decode
from ilk.text.languages import LANGUAGE_NUMBERS, canonical_language, language_of_file

CORRUPT_NOTEBOOK = "a corrupt notebook"
DEEP_PAGE = "HTML that is nested too deeply"

MARKDOWN = (".md", ".markdown", ".mdown", ".mkd", ".mdx", ".rmd", ".qmd")
HTML = (".html", ".htm", ".xhtml")
_PROSE = (".rst", ".rest", ".txt", ".text")
_PAGE_START = re.compile(r"\s*<(?:!doctype html|html)\b", re.IGNORECASE)
_SHEBANG = re.compile(r"#! *(?:\S*/env(?: +-\S+| +\w+=\S*)* +)?(?:\S*/)?([a-zA-Z]+)")
_INTERPRETERS = {
    "node": "javascript", "nodejs": "javascript", "bun": "javascript", "deno": "typescript",
    "dash": "shell", "ash": "shell", "csh": "shell", "tcsh": "shell", "pwsh": "powershell",
    "pypy": "python", "uv": "python", "luajit": "lua", "Rscript": "r", "tclsh": "tcl",
}  # fmt: skip


class Files(Struct):
    """A part made of files below `root`, which ends with a separator."""

    root: str
    base_url: str
    files: list[File]

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    def read(self, report: Report) -> list[Content]:
        contents = []
        for file in self.files:
            outcome = self._read(file)
            if isinstance(outcome, str):
                report.leave_out(outcome, printable(file.path))
            else:
                contents.append(outcome)
        return contents

    def _read(self, file: File) -> Content | str:
        try:
            data = read_bytes(self.root + file.path, screening.MAX_FILE_BYTES)
        except OSError as error:
            if error.errno in LASTING_ERRORS:
                return UNREADABLE
            raise unreadable(self.root + file.path, error) from error
        content = content_or_reason(printable(file.path), data)
        if not isinstance(content, str):
            content.url, content.stamp = self._address(file.path), file.stamp
        return content

    def _address(self, path: str) -> str:
        return address_of(self.base_url, path) if self.base_url else storable(self.root + path)


def content_or_reason(key: str, data: bytes) -> Content | str:
    """The item that a file with this path and these bytes makes, or why it makes none."""
    name = key.rpartition("/")[2].lower()
    language = language_of_file(name)
    if reason := screening.reason_by_bytes(data, language):
        return reason
    text = decode(data)
    if name.endswith(".ipynb"):
        if (script := read_notebook(text)) is None:
            return CORRUPT_NOTEBOOK
        text, language = script
    language = language or _language_of_script(text)
    if reason := screening.reason_by_text(text, language):
        return reason
    if language:
        return Content(key=key, kind="code", title=key, text=text, language=language)
    if (doc := _doc(name, text)) is None:
        return DEEP_PAGE
    title = doc.title or key
    return Content(key=key, kind="doc", title=title, text=doc.text, sections=doc.sections)


def _doc(name: str, text: str) -> Doc | None:
    if name.endswith(MARKDOWN):
        return read_markdown(text)
    if name.endswith(HTML) or ("." not in name and _PAGE_START.match(text)):
        from ilk.sources.pages import is_too_deep, read_page

        return None if is_too_deep(text) else read_page(text)
    return read_rst(text) if name.endswith(_PROSE) or "." not in name else Doc("", text, ())


def _language_of_script(text: str) -> str:
    if not (shebang := _SHEBANG.match(text, 0, 200)):
        return ""
    language = _INTERPRETERS.get(shebang[1]) or canonical_language(shebang[1])
    return language if language in LANGUAGE_NUMBERS else ""
