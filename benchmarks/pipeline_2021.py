"""Wikimedia's 2021 pipeline with its published parameters, on gensim and scikit-learn alone.

    python -m benchmarks.pipeline_2021 FOLDER OUT.json

It is the study's baseline, so it takes none of ilk's short cuts: identical texts are all trained
on, and OPTICS compares every pair. Each child folder of FOLDER is an origin.
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path

import numpy as np
from gensim.models import FastText
from sklearn.cluster import OPTICS

# The study's report gives all but the words and the down-sampling, which are in its source.
CHARACTERS = 20_000
WORDS = re.compile(r"\w\w+|[^\w\s]+")
FASTTEXT = {"sg": 1, "vector_size": 32, "window": 5, "min_count": 5, "epochs": 10, "sample": 0.01}


def words_of(path: Path) -> list[str]:
    return [*map(sys.intern, WORDS.findall(path.read_text("utf-8", "replace")[:CHARACTERS]))]


def mean_vector(model: FastText, words: list[str]) -> np.ndarray:
    counts = Counter(words or [""])
    return np.average(model.wv[list(counts)], axis=0, weights=list(counts.values()))


def main(folder: Path, out: Path) -> None:
    paths = sorted(path for path in folder.glob("*/**/*") if path.suffix.lower() in (".py", ".lua"))
    texts = [words_of(path) for path in paths]
    model = FastText(texts, **FASTTEXT, workers=1, seed=0)
    vectors = np.array([mean_vector(model, words) for words in texts])
    with np.errstate(divide="ignore"):
        labels = OPTICS(min_samples=5, xi=0.0005).fit_predict(vectors).tolist()
    ids = (path.relative_to(folder).as_posix().replace("/", ":", 1) for path in paths)
    rows = [{"id": id, "cluster": label} for id, label in zip(ids, labels, strict=True)]
    out.write_text(json.dumps(rows))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
