"""One item, what is like it, and two side by side."""

from fastapi import Response

from ilk.errors import NotFoundError
from ilk.families.results import Family
from ilk.index import Index
from ilk.text.languages import LANGUAGE_NUMBERS
from ilk.web import asks, reading, rest
from ilk.web.highlighting import coloured_lines
from ilk.web.markup import Setting
from ilk.web.rendering import render
from ilk.web.routes import Routes

RELATED, SIMILAR, PASTE_HITS = 6, 20, 20
# A browser lays out this many lines in about a second.
LINES_A_PAGE = 10_000
routes = Routes()


class Item(asks.Show, asks.View):
    line: asks.AnyOffset = 0


class Similar(asks.Similar, asks.View):
    n: asks.Rows = SIMILAR


class Paste(asks.Paste, asks.View):
    n: asks.Rows = PASTE_HITS


@routes.get("/item")
def item(index: Index, ask: Item) -> Response:
    shown = index.show(ask.id, predict=False)
    if shown.kind == "repo":
        return render("repository", item=shown, found=index.indexed_topics(shown.origin))
    setting = Setting.of(index, shown)
    if shown.posts:
        return render("thread", item=shown, posts=reading.posts_of(shown, setting))
    if reading.is_formatted(shown):
        passages = list(reading.passages_of(shown, setting))
        return render("doc", item=shown, passages=passages, line=ask.line)
    lines = coloured_lines(shown.text, shown.language or ("" if shown.kind == "code" else "text"))
    start = (min(max(ask.line, 1), len(lines)) - 1) // LINES_A_PAGE * LINES_A_PAGE
    return render("code", item=shown, lines=lines, start=start, size=LINES_A_PAGE)


@routes.get("/related")
def related(index: Index, ask: Item) -> Response:
    """The side of an item's view. It comes later, as the first family can take a while."""
    hits = index.similar(ask.id, RELATED, files=False)
    return render("related", id=ask.id, hits=hits, family=_family_of(index, ask.id))


@routes.get("/similar")
def similar(index: Index, ask: Similar) -> Response:
    return render(
        "similar", ask=ask, item=index.show(ask.id, predict=False), hits=rest.similar(index, ask)
    )


@routes.get("/compare")
def compare(index: Index, ask: asks.Compare) -> Response:
    return render("compare", compared=rest.compare(index, ask))


@routes.get("/paste", "quick")
def paste_form(index: Index, ask: asks.View) -> Response:
    return _paste_page(Paste.model_validate({"text": ""}), hits=None)


@routes.post("/paste")
def paste(index: Index, ask: Paste) -> Response:
    return _paste_page(ask, rest.similar_to_text(index, ask))


def _paste_page(ask: Paste, hits: object) -> Response:
    return render("paste", ask=ask, hits=hits, languages=sorted(filter(None, LANGUAGE_NUMBERS)))


def _family_of(index: Index, id: str) -> Family | None:
    if index.show(id, predict=False).kind != "code":
        return None
    try:
        return index.family(id, members=1)
    except NotFoundError:  # such as an empty file
        return None
