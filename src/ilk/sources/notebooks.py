"""A Jupyter notebook as one script: its code cells, its prose as comments, and no outputs."""

import msgspec

from ilk.text.languages import LANGUAGE_NUMBERS, LANGUAGES, canonical_language


class _Cell(msgspec.Struct):
    cell_type: str = ""
    source: str | list[str] | None = None
    input: str | list[str] | None = None  # format 3's name for a code cell's source


class _Sheet(msgspec.Struct):
    cells: list[_Cell] = []


class _Kernel(msgspec.Struct):
    language: str = ""
    name: str = ""


class _Metadata(msgspec.Struct):
    kernelspec: _Kernel | None = None
    language_info: _Kernel | None = None


class _Notebook(_Sheet):
    worksheets: list[_Sheet] = []
    metadata: _Metadata = msgspec.field(default_factory=_Metadata)


def read_notebook(text: str) -> tuple[str, str] | None:
    """The script and its language, or None if the text is not a notebook."""
    try:
        notebook = msgspec.json.decode(text, type=_Notebook)
    except msgspec.DecodeError, RecursionError:
        return None
    language = _language(notebook.metadata)
    comment = (*LANGUAGES[LANGUAGE_NUMBERS.get(language, 0)].line_comments, "#")[0]
    cells = [cell for sheet in (notebook, *notebook.worksheets) for cell in sheet.cells]
    return "\n".join(filter(None, (_script(cell, comment) for cell in cells))), language


def _language(metadata: _Metadata) -> str:
    named = metadata.language_info.name if metadata.language_info else ""
    kernel = metadata.kernelspec.language if metadata.kernelspec else ""
    return canonical_language(named or kernel or "python")


def _script(cell: _Cell, comment: str) -> str:
    lines = "".join(cell.source or cell.input or "").rstrip().splitlines()
    if cell.cell_type != "code":
        # A pasted picture is a very long line of base64.
        lines = [f"{comment} {line}".rstrip() for line in lines if ";base64," not in line]
    return "".join(f"{line}\n" for line in lines)
