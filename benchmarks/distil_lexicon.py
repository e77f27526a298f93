"""Make the word vectors that ilk ships: a sum of them imitates the transformer's vector of a text.

    python -m benchmarks.distil_lexicon SOURCE... [--cache FOLDER]

It learns from the titles and sentences of whatever `ilk index` reads, and from the model's own
word list. It sees no labels. Give it no site and no code that search is scored on.
"""

import argparse
import json
import re
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from benchmarks.encoding import encoded
from ilk import Index
from ilk.text import lexicon
from ilk.text.encoder import DEFAULT_ENCODER, model_files
from ilk.text.fields import field_texts
from ilk.text.terms import stems, term_hashes, terms_of, tokens_of

TERMS = 28_000
TEXTS_PER_ORIGIN = 30_000
HELD_OUT = 2000
STEPS, BATCH, RATE = 300, 8192, 0.02
# How firmly a term is held to the vector that it has alone, in texts.
PRIOR = 0.15
SENTENCE = re.compile(r"\b[A-Z][a-z]+ (?:[^\n.?]|\.\w|\n(?=\w)){20,220}[.?](?=\s|\"|$)")


def short_texts(sources: list[str]) -> list[str]:
    found = defaultdict(set)
    with tempfile.TemporaryDirectory() as folder:
        index = Index(Path(folder, "index"))
        index.index(sources, workers=1)
        snapshot = index.snapshot()
        for row, origin in enumerate(snapshot.labels("origin").numbers.tolist()):
            content = snapshot.content(row)
            sentences = SENTENCE.findall("\n\n".join(field_texts(content)[2:]))
            titles = [content.title] * (content.kind != "code" and " " in content.title)
            found[origin].update(" ".join(text.split()) for text in titles + sentences)
    shuffled = [sorted(texts, key=lambda t: int(term_hashes([t])[0])) for texts in found.values()]
    return [text for texts in shuffled for text in texts[:TEXTS_PER_ORIGIN]]


def vocabulary(texts: list[str]) -> dict[str, tuple[str, float]]:
    """Each term's commonest form, and its share of running text."""
    forms = Counter(f for text in texts for t in tokens_of(text) for f in (t.whole, *t.parts))
    shares = Counter({form: count / forms.total() for form, count in forms.items() if count > 1})
    pieces = json.loads(model_files(DEFAULT_ENCODER)[0].read_text("utf-8"))["model"]["vocab"]
    words = [w for w in sorted(pieces, key=pieces.get) if w.isascii() and w.isalpha() and w[1:]]
    # The model lists its words commonest first, so Zipf's law gives their shares.
    shares.update({word: 0.1 / rank for rank, word in enumerate(words, 2)})
    spelled, totals = {}, Counter()
    for form, share in shares.most_common():
        (term,) = stems([form])
        spelled.setdefault(term, form)
        totals[term] += share / 2
    return {term: (spelled[term], share) for term, share in totals.most_common(TERMS)}


def counts_of(texts: list[str], terms: list[str]) -> csr_array:
    numbers = {term: number for number, term in enumerate(terms)}
    pairs = [
        (r, numbers[t]) for r, text in enumerate(texts) for t in terms_of(text) if t in numbers
    ]
    ones = np.ones(len(pairs), np.float32)
    return csr_array((ones, np.transpose(pairs)), shape=(len(texts), len(terms))).sqrt()


def fitted(counts: csr_array, targets: np.ndarray, start: np.ndarray) -> np.ndarray:
    """Raise the cosine of each text's sum with its target, by Adam."""
    random = np.random.default_rng(0)
    vectors, mean, spread = start.copy(), np.zeros_like(start), np.zeros((len(start), 1), "f4")
    for step in range(1, STEPS + 1):
        rows = random.integers(len(targets), size=BATCH)
        batch, wanted = counts[rows], targets[rows]
        sums = batch @ vectors
        lengths = np.linalg.norm(sums, axis=1, keepdims=True) + 0.1
        sums /= lengths
        slope = batch.T @ ((sums * (sums * wanted).sum(axis=1, keepdims=True) - wanted) / lengths)
        slope += PRIOR * BATCH / len(targets) * (vectors - start)
        mean += 0.1 * (slope - mean)
        spread += 0.02 * ((slope * slope).mean(axis=1, keepdims=True) - spread)
        vectors -= RATE * (1 - step / STEPS) * mean / (np.sqrt(spread / (1 - 0.98**step)) + 1e-3)
    return vectors


def save(path: Path, terms: list[str], vectors: np.ndarray) -> None:
    keys, firsts = np.unique(lexicon.keys_of(term_hashes(terms)), return_index=True)
    entries, lengths = np.zeros(len(keys), lexicon.ENTRY), np.linalg.norm(vectors, axis=1)
    entries["key"], entries["weight"] = keys, lengths[firsts] / np.median(lengths)
    directions = np.rint(lexicon.unit(vectors[firsts]) * lexicon.DIRECTION_LENGTH)
    entries["direction"] = directions.clip(-127, 127)
    np.save(path, entries)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="+")
    parser.add_argument("--cache", type=Path, help="keep the model's vectors here")
    parser.add_argument("--out", type=Path, default=lexicon.LEXICON_FILE)
    arguments = parser.parse_args()
    texts = sorted(set(short_texts(arguments.sources)), key=lambda t: int(term_hashes([t])[0]))
    known = vocabulary(texts)
    terms, (forms, shares) = list(known), zip(*known.values(), strict=True)
    of_texts, of_forms = (encoded(part, 48, arguments.cache) for part in (texts, forms))
    # What all texts share tells none apart. Words and texts have an equal say in the axes.
    of_texts, of_forms = of_texts - of_texts.mean(axis=0), of_forms - of_forms.mean(axis=0)
    spread = of_texts.T @ of_texts / len(texts) + of_forms.T @ of_forms / len(forms)
    axes = np.linalg.eigh(spread)[1][:, ::-1][:, : lexicon.DIMENSIONS]
    targets = lexicon.unit(of_texts @ axes)
    rarity = 1e-3 / (1e-3 + np.array(shares, np.float32))
    start = lexicon.unit(of_forms @ axes) * np.sqrt(rarity)[:, None]
    counts = counts_of(texts, terms)
    vectors = fitted(counts[HELD_OUT:], targets[HELD_OUT:], start)
    for name, table in (("words alone", start), ("fitted", vectors)):
        cosines = (lexicon.unit(counts[:HELD_OUT] @ table) * targets[:HELD_OUT]).sum(axis=1)
        print(f"Cosine with the model on {HELD_OUT} other texts, {name}: {cosines.mean():.3f}")
    print(f"{len(terms):,} terms from {len(texts):,} texts")
    save(arguments.out, terms, vectors)


if __name__ == "__main__":
    main()
