"""Templates, which escape all that they are given, and the addresses of views."""

from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote, urlencode

from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from ilk import limits
from ilk.escaping import for_terminal, web_address
from ilk.reports import html, wording
from ilk.web.asks import Ask


def render(template: str, **values: Any) -> HTMLResponse:
    page = _templates.get_template(f"{template}.html").render(values)
    return HTMLResponse(page.encode(errors="replace"))


def address(path: str, ask: Ask | None = None, /, **changes: Any) -> str:
    """The address of a view: what `ask` asks beyond the defaults, with some changes."""
    fields = (ask.model_dump(exclude_defaults=True) if ask else {}) | changes
    query = urlencode({k: v for k, v in fields.items() if v}, doseq=True, safe=":/,")
    return f"{path}?{query}" if query else path


def item_address(id: str, line: int | None = None, anchor: str = "") -> str:
    fragment = f"#L{line}" if line else f"#at-{quote(anchor)}" if anchor else ""
    return address("/item", id=id, line=line) + fragment


def _marked(text: str, marks: Iterable[tuple[int, int]]) -> Iterator[tuple[str, bool]]:
    at = 0
    for start, stop in marks:
        yield text[at:start], False
        yield text[start:stop], True
        at = stop
    yield text[at:], False


_templates = Environment(
    loader=PackageLoader("ilk.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    # Controls that reorder the text around them are shown, not obeyed.
    finalize=lambda value: for_terminal(value.replace("\r", "")) if type(value) is str else value,
)
_templates.globals |= {
    "address": address,
    "item_address": item_address,
    "web_address": web_address,
    "marked": _marked,
    "parts": html.parts,
    "wording": wording,
    "counted": wording.counted,
    "limits": limits,
}
_templates.filters["number"] = "{:,}".format
_templates.filters["percent"] = lambda share: f"{int(share * 100 + 1e-6)}%"
