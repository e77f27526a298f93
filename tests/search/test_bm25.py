import math
import random

import bm25s
import numpy as np
import pytest

from ilk import Index
from ilk.bm25 import matches as bm25
from ilk.bm25.matches import Matches, Weighting
from ilk.compiled import Runner
from ilk.search.query import parse_query
from ilk.store.lookup import ids_of
from ilk.text.terms import term_hashes

BODY_ALONE = Weighting(counts=(0, 0, 1, 0, 0), bonuses=(0,) * 5)


def scores_of(index, text, weighting, count=0):
    snapshot, query = index.snapshot(), parse_query(text)
    matches = Matches(snapshot, query.hashes)
    rows, scores = matches.best(np.array(query.weights), snapshot.live, count, weighting)
    return dict(zip(ids_of(snapshot, rows), scores.tolist(), strict=True))


def test_a_hand_worked_example_with_two_fields(index_of):
    index = index_of(
        [
            {"id": "a", "title": "red", "text": "red red blue"},
            {"id": "b", "title": "green", "text": "red"},
            {"id": "c", "title": "blue", "text": "green green"},
        ]
    )
    weighting = Weighting(k1=1.2, b=0.75, counts=(2, 0, 1, 0, 0), bonuses=(0.5, 0, 0, 0, 0))
    # Weighted lengths are 5, 3 and 4, so the average is 4. Two items of three hold "red".
    idf = math.log(1 + 1.5 / 2.5)
    expected = {
        "records:a": idf * (0.5 + 4 / (4 + 1.2 * (0.25 + 0.75 * 5 / 4))),
        "records:b": idf * (1 / (1 + 1.2 * (0.25 + 0.75 * 3 / 4))),
    }
    assert scores_of(index, "red", weighting) == pytest.approx(expected, rel=1e-5)


def random_texts(seed, count):
    rng = random.Random(seed)
    words, weights = [str(100 + n) for n in range(200)], [1 / (n + 5) for n in range(200)]
    return [" ".join(rng.choices(words, weights, k=rng.randint(3, 60))) for _ in range(count)]


def test_one_field_scores_as_bm25s_does(index_of):
    texts = random_texts(1, 300)
    index = index_of([{"id": str(n), "title": "t", "text": text} for n, text in enumerate(texts)])
    peer = bm25s.BM25(k1=1.2, b=0.75, method="lucene")
    peer.index([text.split() for text in texts], show_progress=False)
    for query in random_texts(2, 20):
        words = sorted(set(query.split()[:4]))
        theirs = {f"records:{n}": s for n, s in enumerate(peer.get_scores(words).tolist()) if s}
        assert scores_of(index, " ".join(words), BODY_ALONE) == pytest.approx(theirs, rel=1e-4)


@pytest.mark.parametrize("plain_calls", [0, math.inf], ids=["compiled", "plain"])
def test_pruning_loses_none_of_the_best(write_files, one_segment_each, monkeypatch, plain_calls):
    monkeypatch.setattr(bm25, "_runner", Runner(plain_calls))
    monkeypatch.setattr(bm25, "_MANY_POSTINGS", 0)
    tables = {f"{n}.csv": "text\n" + "\n".join(random_texts(n, 400)) for n in range(5)}
    index = Index()
    index.index(write_files("tables", tables).glob("*.csv"), workers=1)
    assert index.status().segments == 5
    for query in random_texts(9, 30):
        every = scores_of(index, query, Weighting())
        least = sorted(every.values())[-10]
        best = {id: score for id, score in every.items() if score >= least}
        assert scores_of(index, query, Weighting(), 10) == best


@pytest.mark.parametrize("plain_calls", [0, math.inf], ids=["compiled", "plain"])
def test_codes_tell_which_items_hold_a_term(
    write_files, one_segment_each, monkeypatch, plain_calls
):
    monkeypatch.setattr(bm25, "_runner", Runner(plain_calls))
    tables = {f"{n}.csv": "text\n" + "\n".join(random_texts(n, 20)) for n in range(5)}
    index = Index()
    index.index(write_files("tables", tables).glob("*.csv"), workers=1)
    snapshot, words = index.snapshot(), [*random_texts(3, 1)[0].split(), "absent"]
    rows = np.random.default_rng(0).permutation(snapshot.size)
    held = [[word in snapshot.text(row).split() for word in words] for row in rows]
    assert (Matches(snapshot, term_hashes(words)).codes(rows) > 0).tolist() == held
