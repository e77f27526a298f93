"""Finding the right API with the shipped networks: BIKER's questions, and everyday ones."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import bm25s
import numpy as np
import Stemmer

from benchmarks.apis import data
from benchmarks.apis.data import Question
from benchmarks.measure import at_least, print_figures, print_table
from ilk import Index
from ilk.evaluation.metrics import reciprocal_rank

# Enough rows to hold ten distinct APIs.
_ROWS = 50
_VOTERS = 50


def ranks(index: Index, questions: Sequence[Question], rows: int = _ROWS) -> list[float]:
    """The reciprocal ranks, cut at 10, among the distinct APIs of the first rows."""
    found = (dict.fromkeys(hit.api for hit in index.api(q.text, rows)) for q in questions)
    return [reciprocal_rank([*apis], q.apis, 10) for q, apis in zip(questions, found, strict=True)]


def bm25_ranks(corpus: Path, questions: Sequence[Question]) -> list[float]:
    """The closest titles vote for their APIs, each by the cube of its score."""
    records, peer = data.lines_of(corpus), bm25s.BM25()
    tokenise = partial(bm25s.tokenize, stemmer=Stemmer.Stemmer("english"), show_progress=False)
    peer.index(tokenise([record["title"] for record in records]), show_progress=False)
    asked = tokenise([question.text for question in questions])
    results = []
    for question, voters, scores in zip(
        questions, *peer.retrieve(asked, records, _VOTERS, show_progress=False), strict=True
    ):
        votes: Counter[str] = Counter()
        for record, score in zip(voters, scores, strict=True):
            votes.update(dict.fromkeys(record["apis"], score**3))
        results.append(reciprocal_rank([a for a, _ in votes.most_common(10)], question.apis, 10))
    return results


def main() -> None:
    places = data.places(__doc__)
    corpus, asked = places.biker / "corpus.jsonl", data.questions_in(places.biker / "queries.jsonl")
    titles, held = data.held_out_titles(places)
    held, biker = held[data.TRAINING_TITLES :], places.indexed("biker", corpus)
    python = places.indexed("python", places.python_docs)
    javadoc = places.indexed("javadoc", places.javadoc)
    everyday = data.everyday_questions
    results = {
        "BIKER": ranks(biker, asked),
        "BIKER, from the first 10 rows": ranks(biker, asked, 10),
        "BIKER, bm25s voting": bm25_ranks(corpus, asked),
        "held-out titles": ranks(places.indexed("titles", titles), held),
        "held-out titles, bm25s voting": bm25_ranks(titles, held),
        "Python's docs, test": ranks(python, everyday("python", "test")),
        "Python's docs, development": ranks(python, everyday("python", "develop")),
        "Javadoc, development": ranks(javadoc, everyday("java", "develop")),
    }
    rows = []
    for name, found in results.items():
        within = [np.mean(np.array(found) >= 1 / rank) for rank in (1, 3, 10)]
        rows.append([name, len(found), np.mean(found), *within])
    print_table(["Questions", "Number", "MRR@10", "First", "In 3", "In 10"], rows)
    print_figures(at_least("BIKER, MRR@10", float(np.mean(results["BIKER"])), 0.72))


if __name__ == "__main__":
    main()
