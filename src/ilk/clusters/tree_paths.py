"""An embedding trained on paths through syntax trees, in the manner of code2vec.

A context is two leaves and the kinds of node on the way from one to the other. Each text's vector
is trained to predict its contexts, and their bare paths, which a renaming leaves as they are.
"""

from collections import deque
from collections.abc import Iterator

import numpy as np
from xxhash import xxh32_intdigest

from ilk.arrays import Array
from ilk.clusters.corpus import Corpus
from ilk.clusters.words import document_vectors, tracked, words_of
from ilk.store.arrayfile import ArrayFile
from ilk.store.lookup import labels_at
from ilk.text.syntax import Syntax, parse

# code2vec's limits on the length of a path, and on the contexts sampled from one text.
LONGEST_PATH, SAMPLED = 8, 200
# A leaf is paired with this many before it.
WIDTH = 2
# Bounds the vocabulary, and so the memory of training.
_BUCKETS = 1 << 21

# A leaf's text, and the number and kind of each node from the root down to it.
Leaf = tuple[str, list[tuple[int, str]]]
Context = tuple[str, str, str]


def syntax_vectors(corpus: Corpus, epochs: int) -> ArrayFile:
    languages = labels_at(corpus.snapshot, "language", corpus.firsts)
    texts = tracked(corpus.texts(), corpus.size, "Parsing")
    samples = [*map(_sample, texts, languages, strict=True)]

    def documents() -> Iterator[list[str]]:
        return ([*map(str, sample.tolist())] for sample in samples)

    return document_vectors(documents, corpus.size, epochs)


def contexts(text: str, language: str) -> Iterator[Context]:
    """Text that has no grammar is a flat tree of words."""
    syntax = parse(text, language)
    words = ((word, [(0, "text"), (n, "word")]) for n, word in enumerate(words_of(text), 1))
    earlier: deque[Leaf] = deque(maxlen=WIDTH)
    for name, down in _leaves(syntax) if syntax else words:
        for other, up in earlier:
            if path := _path(up, down):
                yield other, path, name
        earlier.append((name, down))


def _sample(text: str, language: str) -> Array:
    """The contexts and paths with the least hashes: texts that share many sample the same."""
    found = set(contexts(text, language))
    whole, bare = map(" ".join, found), {path for _, path, _ in found}
    least = [sorted(xxh32_intdigest(one.encode()) for one in some) for some in (whole, bare)]
    return (np.array(least[0][:SAMPLED] + least[1][:SAMPLED], np.uint32)) % _BUCKETS


def _leaves(syntax: Syntax) -> Iterator[Leaf]:
    """Names and literals, in order. Comments are left out."""
    waiting = [(0, syntax.root)]
    above: list[tuple[int, str]] = []
    number = 0
    while waiting:
        depth, node = waiting.pop()
        if node.is_extra and not node.is_error:
            continue
        number += 1
        above[depth:] = [(number, node.type)]
        if children := node.named_children:
            waiting += [(depth + 1, child) for child in reversed(children)]
        else:
            name = syntax.source[node.start_byte : node.end_byte].decode(errors="ignore")
            yield name, above[-LONGEST_PATH:]


def _path(up: list[tuple[int, str]], down: list[tuple[int, str]]) -> str:
    """The kinds from one leaf up to the lowest node above both and down again; "" if too far."""
    for rise, node in enumerate(reversed(up)):
        if node in down:
            fall = down[down.index(node) :]
            if rise + len(fall) - 1 > LONGEST_PATH:
                break
            rising = "".join([f"{kind}^" for _, kind in up[: -rise - 1 : -1]])
            return rising + "/".join([kind for _, kind in fall])
    return ""
