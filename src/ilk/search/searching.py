"""The whole path of a query."""

import time

import numpy as np

from ilk.items import Hit
from ilk.search.evidence import gather
from ilk.search.facets import facets_of, matching_rows
from ilk.search.ranker import ranker_of
from ilk.search.ranking import Ranking, explanation, rank
from ilk.search.reading import Asked, ask
from ilk.search.results import Page
from ilk.search.snippets import Snipper, texts_at
from ilk.store.filters import Filters, mark_predicted, select
from ilk.store.lookup import hits_at
from ilk.store.snapshot import Snapshot


def search(
    snapshot: Snapshot,
    text: str,
    filters: Filters,
    count: int,
    offset: int = 0,
    *,
    explain: bool = False,
    correct: bool = True,
    counted: bool = False,
) -> Page:
    started, ranker = time.perf_counter(), ranker_of(snapshot)
    asked = ask(snapshot, text, select(snapshot, filters), correct=correct)
    found = gather(asked)
    rows, scores = rank(asked, found, ranker, count and offset + count)
    hits = mark_predicted(snapshot, _hits(asked, Ranking(rows[offset:], scores[offset:])), filters)
    if explain:
        for hit, row in zip(hits, rows[offset:].tolist(), strict=True):
            hit.explanation = explanation(found, ranker, row, hit.score)
    page = Page(hits, 0, text, asked.query.text if asked.query.text != text else "", {}, 0)
    if counted:
        matching = matching_rows(asked, found)
        page.total, page.facets = int(np.count_nonzero(matching)), facets_of(snapshot, matching)
    page.seconds = round(time.perf_counter() - started, 5)
    return page


def _hits(asked: Asked, ranking: Ranking) -> list[Hit]:
    hits, snipper = hits_at(asked.snapshot, *ranking), Snipper(asked.query, asked.terms.matches.idf)
    for hit, row in zip(hits, ranking.rows.tolist(), strict=True):
        hit.snippet, hit.highlights, line = snipper.snippet(texts_at(asked.snapshot, row))
        hit.line = line if hit.kind in ("code", "doc") else None
    return hits
