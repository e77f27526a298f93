"""The front page, search, and API answers."""

from fastapi import Response

from ilk.apis.results import by_api
from ilk.errors import NotFoundError
from ilk.index import Index
from ilk.web import asks
from ilk.web.highlighting import coloured
from ilk.web.rendering import render
from ilk.web.routes import Routes

HITS_A_PAGE = 10
# Pairs of an API and an item, which make about six answers.
API_PAIRS = 30
routes = Routes()


class Search(asks.Filtered, asks.View):
    q: asks.Line = ""
    offset: asks.Offset = 0
    exact: bool = False


@routes.get("/", "quick")
def home(index: Index, ask: asks.View) -> Response:
    try:
        status = index.status()
    except NotFoundError:
        status = None
    return render("home" if status and status.items else "empty", status=status, path=index.path)


@routes.get("/search", "quick")
def search(index: Index, ask: Search) -> Response:
    if not ask.q.strip() or _is_empty(index):
        return home(index, ask)
    more = ask.arguments("q", "exact")
    page = index.search_page(ask.q, HITS_A_PAGE, explain=True, correct=not ask.exact, **more)
    # A word that the index has can still be a slip, which search itself leaves alone.
    meant = "" if page.corrected else next(iter(index.correct(ask.q, 1)), "")
    meant = "" if meant.casefold().split() == ask.q.casefold().split() else meant
    return render("search", ask=ask, page=page, meant=meant, size=HITS_A_PAGE)


@routes.get("/apis")
def apis(index: Index, ask: Search) -> Response:
    filters = ask.arguments("q", "offset", "exact")
    answers = by_api(index.api(ask.q, API_PAIRS, **filters)) if ask.q.strip() else []
    return render("apis", ask=ask, answers=answers, coloured=coloured)


def _is_empty(index: Index) -> bool:
    try:
        return not index.snapshot().live_count
    except NotFoundError:
        return True
