"""From the name of some features to the space in which they place the texts."""

from functools import partial

from ilk.arrays import Array
from ilk.clusters import words
from ilk.clusters.choices import EPOCHS, Method
from ilk.clusters.corpus import Corpus
from ilk.clusters.spaces import Space, SparseVectors, Vectors, unit_rows
from ilk.clusters.texts_apart import EditDistances, Sketches
from ilk.store.arrayfile import ArrayFile


def space_of(corpus: Corpus, method: Method) -> Space:
    """What takes long to compute is kept in the index, for as long as the texts stay the same."""
    epochs = method.epochs or EPOCHS
    match method.features:
        case "levenshtein":
            return EditDistances(corpus)
        case "levenshtein-mds":
            return Vectors(EditDistances(corpus).vectors())
        case "sketch":
            return Sketches(corpus)
        case "tfidf":
            kept = corpus.kept("tfidf", "", partial(words.tfidf, corpus))
            return SparseVectors(words.tfidf_rows(kept), corpus.key)
        case "fasttext-concat":
            return Vectors(words.concatenated(_trained(corpus, "fasttext", epochs)))
        case "fasttext" | "doc2vec" | "syntax":
            return Vectors(_trained(corpus, method.features, epochs)["vectors"])
    return Vectors(unit_rows(_from_the_index(corpus, method.features)))


def _trained(corpus: Corpus, name: str, epochs: int) -> ArrayFile:
    from ilk.clusters.tree_paths import syntax_vectors

    train = {"fasttext": words.fasttext, "doc2vec": words.doc2vec, "syntax": syntax_vectors}[name]
    return corpus.kept(name, epochs, partial(train, corpus, epochs))


def _from_the_index(corpus: Corpus, name: str) -> Array:
    if name == "repository":
        from ilk.topics.indexed import repository_vectors

        return repository_vectors(corpus.snapshot, corpus.firsts)
    from ilk.meaning.closeness import concept_vectors, encoder_vectors

    vectors = concept_vectors if name == "concepts" else encoder_vectors
    return vectors(corpus.snapshot, corpus.firsts)
