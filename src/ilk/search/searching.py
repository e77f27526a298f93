"""The whole path of a query."""

from ilk.items import Hit
from ilk.search.bm25 import Matches
from ilk.search.candidates import allowed_by, find_candidates
from ilk.search.query import parse_query
from ilk.search.snippets import Snipper
from ilk.store.filters import Filters, select
from ilk.store.lookup import hits_at
from ilk.store.snapshot import Snapshot


def search(snapshot: Snapshot, text: str, filters: Filters, count: int) -> list[Hit]:
    query = parse_query(text)
    matches = Matches(snapshot, query.hashes)
    allowed = allowed_by(snapshot, query, select(snapshot, filters))
    rows, scores = find_candidates(matches, query, allowed, count)
    hits, snipper = hits_at(snapshot, rows, scores), Snipper(query, matches.idf)
    for hit, row in zip(hits, rows.tolist(), strict=True):
        hit.snippet, hit.highlights, line = snipper.snippet(snapshot.content(row))
        hit.line = line if hit.kind in ("code", "doc") else None
    return hits
