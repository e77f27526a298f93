"""Tags, spelling and suggestions, beside their peers: python -m benchmarks.words DATA"""

import json
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC
from symspellpy import SymSpell, Verbosity

from benchmarks.measure import (
    at_least,
    at_most,
    milliseconds,
    percentile,
    print_figures,
    print_table,
)
from ilk import Index

EAGLE_EYE_TAGS = "android ios java jquery javascript html c# php python c++ c".split()
TOKEN = r"[\w#+]+"
LEAST_USES = 3


def tags(folder: Path, scratch: Path) -> None:
    train, test = (_with_a_tag(folder / f"{part}.jsonl") for part in ("train", "test"))
    index = Index(scratch / "tags")
    index.index(folder / "train.jsonl")
    examples = [(row["title"], tag) for row in train for tag in row["tags"]]
    words = TfidfVectorizer(token_pattern=TOKEN, ngram_range=(1, 2), sublinear_tf=True)
    letters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
    bayes = make_pipeline(CountVectorizer(token_pattern=TOKEN), MultinomialNB(alpha=0.3))
    svm = make_pipeline(make_union(words, letters), LinearSVC(C=0.3))
    for peer in (bayes, svm):
        peer.fit(*zip(*examples, strict=True))
    taggers = {
        "ilk": lambda title: index.tag(title, 1, EAGLE_EYE_TAGS)[0].tag,
        "ilk --method bayes": lambda t: index.tag(t, 1, EAGLE_EYE_TAGS, method="bayes")[0].tag,
        "scikit-learn Naive Bayes": lambda title: bayes.predict([title])[0],
        "scikit-learn SVM": lambda title: svm.predict([title])[0],
    }
    accuracy = _race("Tagger", taggers, [(row["title"], row["tags"]) for row in test])
    print_figures(at_least("tags, accuracy", accuracy, 0.85))


def spelling(index: Index, pairs: list[list[str]], uses: Counter[str]) -> float:
    peer = SymSpell()
    for word, count in uses.items():
        peer.create_dictionary_entry(word, count)
    spellers = {
        "ilk": lambda word: index.correct(word, 1)[0].lower(),
        "symspellpy": lambda word: peer.lookup(word, Verbosity.TOP, include_unknown=True)[0].term,
    }
    cases = [(wrong, [right]) for wrong, right in pairs if uses[right] >= LEAST_USES]
    return _race("Speller", spellers, cases)


def suggestions(index: Index) -> None:
    snapshot, chance = index.snapshot(), random.Random(0)
    titles = chance.sample(snapshot.strings("title", np.flatnonzero(snapshot.live)), 100)
    index.suggest("a")
    keystrokes = [title[:end] for title in titles for end in range(1, min(len(title), 40))]
    taken = milliseconds(index.suggest, keystrokes)
    print_figures(at_most("suggest, ms at p95", percentile(taken, 95), 3))


def word_uses(index: Index) -> Counter[str]:
    snapshot = index.snapshot()
    items = (index.show(hit) for hit in _ids(snapshot))
    return Counter(w for i in items for w in re.findall("[a-z]+", f"{i.title} {i.text}".lower()))


def _ids(snapshot) -> list[str]:
    rows, (numbers, origins) = np.flatnonzero(snapshot.live), snapshot.labels("origin")
    keys = snapshot.strings("key", rows)
    return [f"{origins[numbers[row]]}:{key}" for row, key in zip(rows, keys, strict=True)]


def _with_a_tag(path: Path) -> list[dict]:
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    rows = [row | {"tags": sorted(set(row["tags"]) & set(EAGLE_EYE_TAGS))} for row in rows]
    return [row for row in rows if row["tags"]]


def _race(heading: str, rivals: dict, cases: list[tuple[str, list[str]]]) -> float:
    """Print each rival's accuracy and speed, and give the first one's accuracy."""
    rows = []
    for name, answer in rivals.items():
        answer(cases[0][0])
        right = []
        taken = milliseconds(lambda c, a=answer, r=right: r.append(a(c[0]) in c[1]), cases)
        rows.append((name, float(np.mean(right)), percentile(taken, 50)))
    print_table([heading, f"Accuracy on {len(cases):,}", "Median ms"], rows)
    return rows[0][1]


def main(data: Path) -> None:
    lines = (data / "spelling/misspellings.tsv").read_text(encoding="utf-8").lower().splitlines()
    pairs = [line.split("\t") for line in lines]
    with tempfile.TemporaryDirectory() as scratch:
        devops, others = Index(Path(scratch, "devops")), Index(Path(scratch, "others"))
        devops.index(data / "qa/devops.stackexchange.com")
        others.index(site for site in (data / "qa").iterdir() if "devops" not in site.name)
        uses = word_uses(devops)
        print_figures(at_least("spelling, accuracy", spelling(devops, pairs, uses), 0.9))
        print("The other sites, on the pairs that devops does not score:\n")
        spelling(others, [pair for pair in pairs if uses[pair[1]] < LEAST_USES], word_uses(others))
        suggestions(devops)
        tags(data / "tags", Path(scratch))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
