"""The whole path of a query."""

import time

import numpy as np

from ilk.search.bm25 import Matches
from ilk.search.candidates import allowed_by, find_candidates
from ilk.search.facets import facets_of
from ilk.search.query import parse_query
from ilk.search.results import Page
from ilk.search.snippets import Snipper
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
    started, query = time.perf_counter(), parse_query(text)
    matches = Matches(snapshot, query.hashes)
    if correct and not matches.item_counts.all():
        from ilk.words.spelling import mend_unknown

        query = parse_query(mend_unknown(snapshot, text))
        matches = Matches(snapshot, query.hashes)
    allowed = allowed_by(snapshot, query, select(snapshot, filters))
    rows, scores = find_candidates(matches, query, allowed, count and offset + count)
    rows, scores = rows[offset:], scores[offset:]
    hits, snipper = hits_at(snapshot, rows, scores), Snipper(query, matches.idf)
    for hit, row in zip(hits, rows.tolist(), strict=True):
        hit.snippet, hit.highlights, line = snipper.snippet(snapshot.content(row))
        hit.line = line if hit.kind in ("code", "doc") else None
        hit.explanation = {"bm25": hit.score} if explain else {}
    corrected = query.text if query.text != text else ""
    page = Page(mark_predicted(snapshot, hits, filters), 0, text, corrected, {}, 0)
    if counted:
        matching = allowed & (matches.holders() > 0)
        page.total, page.facets = int(np.count_nonzero(matching)), facets_of(snapshot, matching)
    page.seconds = round(time.perf_counter() - started, 5)
    return page
