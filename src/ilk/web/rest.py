"""Every reading verb at /api/<verb>, giving what the command gives with --json."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from fastapi import Response

from ilk import limits, reports
from ilk.apis.results import ApiHit
from ilk.clusters.results import ClusterHit, Map
from ilk.errors import UsageError
from ilk.families.results import Family, Overview
from ilk.index import Index
from ilk.items import FullItem, Hit
from ilk.likeness.results import Comparison
from ilk.meaning.results import Concept, RelatedTerm
from ilk.search.results import Page
from ilk.store.checking import Checked
from ilk.store.status import Status
from ilk.topics.results import RepoTopics, Shelf
from ilk.web import asks
from ilk.web.routes import Routes
from ilk.words.results import TagScore

routes = Routes()


@routes.get("/api/search", "quick")
def search(index: Index, ask: asks.Search) -> list[Hit]:
    """Find the best threads, docs and code for a query."""
    return _page(ask, lambda n: index.search(ask.q, n, **ask.arguments("q", "n", "offset")))


@routes.get("/api/search_page", "quick")
def search_page(index: Index, ask: asks.Search) -> Page:
    """Search, and also give the total, the facets and any correction."""
    page = index.search_page(ask.q, ask.n or limits.ROWS + 1, **ask.arguments("q", "n"))
    _refuse_too_many(page.hits)
    return page


@routes.get("/api/suggest", "quick")
def suggest(index: Index, ask: asks.Words) -> list[str]:
    """Complete a query with words, phrases and titles."""
    return _page(ask, lambda n: index.suggest(ask.q, n))


@routes.get("/api/correct", "quick")
def correct(index: Index, ask: asks.Words) -> list[str]:
    """Correct spelling from the index's own words."""
    return _page(ask, lambda n: index.correct(ask.q.strip(), n))


@routes.get("/api/concepts")
def concepts(index: Index, ask: asks.Concepts) -> list[Concept] | list[RelatedTerm]:
    """List the index's concepts, or the terms that are related to one."""
    first: Callable[[int], list[Any]] = partial(index.concepts, ask.q)
    return _page(ask, first)


@routes.get("/api/tag")
def tag(index: Index, ask: asks.Tag) -> list[TagScore]:
    """Predict a text's tags from the index's tagged items."""
    return _page(ask, lambda n: index.tag(ask.q, n, ask.among or None, method=ask.method))


@routes.get("/api/show")
def show(index: Index, ask: asks.Show) -> FullItem:
    """Give an item with its whole text. The HTML of its posts is not sanitised."""
    return index.show(ask.id)


@routes.get("/api/status", "quick")
def status(index: Index, ask: asks.Ask) -> Status:
    """Count the items, by origin and by kind."""
    return index.status()


@routes.get("/api/check")
def check(index: Index, ask: asks.Ask) -> Checked:
    """Read every file of the index against its checksum."""
    return index.check()


@routes.get("/api/similar")
def similar(index: Index, ask: asks.Similar) -> list[Hit]:
    """Find what is most like an item."""
    filters = ask.arguments("id", "n", "offset")
    return _page(ask, lambda n: index.similar(ask.id, n, files=False, **filters))


@routes.post("/api/similar")
def similar_to_text(index: Index, ask: asks.Paste) -> list[Hit]:
    """Find what is most like a piece of code or prose."""
    more = ask.arguments("text", "n", "offset")
    return _page(ask, lambda n: index.similar_to_text(ask.text, n, **more))


@routes.get("/api/compare")
def compare(index: Index, ask: asks.Compare) -> Comparison:
    """Measure how alike two items are, and give their diff."""
    return index.compare(ask.a, ask.b, language=ask.language, files=False)


@routes.get("/api/families")
def families(index: Index, ask: asks.Families) -> list[Family]:
    """Group copies of the same code, most worth merging first."""
    return index.families(ask.n, offset=ask.offset, members=ask.members, **ask.scope())


@routes.get("/api/family")
def family(index: Index, ask: asks.Family) -> Family:
    """Give one family, with its versions, members, diffs and neighbours."""
    return index.family(ask.id, members=ask.members, diffs=set(ask.diff), **ask.scope())


@routes.get("/api/families_overview")
def families_overview(index: Index, ask: asks.Scope) -> Overview:
    """Give the totals of all families, the weights in force and the values of the filters."""
    return index.families_overview(**ask.scope())


@routes.get("/api/export")
def export(index: Index, ask: asks.Export) -> Response:
    """Download families, or one family, as a report."""
    wanted: dict[str, Any] = ask.scope() | {
        "members": ask.members,
        "diffs": reports.HTML_DIFFS if ask.format == "html" else (),
    }
    if ask.id:
        found = [index.family(ask.id, **wanted)]
    else:
        words = ask.format not in reports.FOR_PROGRAMS
        found = index.families(ask.n, offset=ask.offset, words=words, **wanted)
    text = reports.render(found, ask.format, index.families_overview(**ask.scope()))
    name = (f"family-{found[0].id}" if ask.id else "families") + reports.FORMATS[ask.format][0]
    return Response(
        text.encode(reports.encoding_of(ask.format)),
        headers={"content-disposition": f'attachment; filename="{name}"'},
        media_type="application/octet-stream",
    )


@routes.get("/api/cluster", "clusters")
def cluster(index: Index, ask: asks.Cluster) -> list[ClusterHit]:
    """Give each item a numbered and named cluster, or call it noise."""
    found = index.cluster(n=ask.n and ask.offset + ask.n, **ask.arguments("n", "offset"))
    return found[ask.offset :]


@routes.get("/api/map", "clusters")
def map(index: Index, ask: asks.Map) -> Map:
    """Place the items on a plane, each with its cluster."""
    return index.map(**ask.arguments())


@routes.get("/api/topics")
def topics(index: Index, ask: asks.Topics) -> list[RepoTopics]:
    """Say what an indexed repository is about, with the evidence."""
    return [index.indexed_topics(ask.id, ask.among)]


@routes.get("/api/repos")
def repos(index: Index, ask: asks.Repositories) -> Shelf:
    """List the indexed repositories by topic, with counts."""
    return index.repositories(ask.topic, ask.n, offset=ask.offset)


@routes.get("/api/api")
def api(index: Index, ask: asks.Question) -> list[ApiHit]:
    """Find the APIs that do something, with the docs and threads that explain them."""
    return _page(ask, lambda n: index.api(ask.q, n, **ask.arguments("q", "n", "offset")))


def _page[T](ask: asks.Paged, first: Callable[[int], list[T]]) -> list[T]:
    rows = first(ask.offset + (ask.n or limits.ROWS + 1))[ask.offset :]
    _refuse_too_many(rows)
    return rows


def _refuse_too_many(rows: Sequence[object]) -> None:
    if len(rows) > limits.ROWS:
        raise UsageError(f"n=0 would give over {limits.ROWS:,} rows. Page with n and offset.")
