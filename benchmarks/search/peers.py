"""The peers: bm25s, and LanceDB's hybrid of full text and MiniLM."""

from collections.abc import Callable, Sequence
from pathlib import Path

import bm25s
import lancedb
import numpy as np
import Stemmer
from lancedb.rerankers import RRFReranker

from benchmarks.encoding import encoded
from ilk.evaluation.evaluating import Search
from ilk.store.lookup import full_item
from ilk.store.snapshot import Snapshot
from ilk.text.encoder import DEFAULT_TOKENS

Encode = Callable[[Sequence[str]], np.ndarray]


def texts_of(snapshot: Snapshot) -> list[str]:
    """One for each row. A peer gets the text that ilk has cleaned."""
    items = (full_item(snapshot, row) for row in range(snapshot.size))
    return [
        f"{item.title}\n{item.text}" if item.kind == "question" else item.text for item in items
    ]


def cached(folder: Path) -> Encode:
    return lambda texts: encoded(texts, DEFAULT_TOKENS, folder)


def by_bm25s(texts: list[str]) -> Search:
    options = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    model = bm25s.BM25()
    model.index(bm25s.tokenize(texts, **options), show_progress=False)

    def search(query: str, count: int) -> np.ndarray:
        return model.retrieve(bm25s.tokenize(query, **options), k=count, show_progress=False)[0][0]

    return search


def by_lancedb(texts: list[str], encode: Encode, folder: Path) -> Search:
    vectors = encode(texts)
    rows = [{"row": n, "text": text, "vector": vectors[n]} for n, text in enumerate(texts)]
    table = lancedb.connect(folder).create_table("items", rows, mode="overwrite")
    table.create_fts_index("text")

    def search(query: str, count: int) -> np.ndarray:
        both = table.search(query_type="hybrid").vector(encode([query])[0])
        found = both.text(query.replace('"', " ")).rerank(RRFReranker()).limit(count)
        return found.to_arrow()["row"].to_numpy()

    return search
