import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.feature_extraction.text import TfidfVectorizer

from ilk.clusters.choices import Method
from ilk.clusters.corpus import Corpus
from ilk.clusters.features import space_of
from ilk.clusters.graph import neighbour_graph
from ilk.clusters.tree_paths import contexts
from ilk.clusters.words import words_of
from ilk.store.filters import Filters


def corpus_and_space(index, features):
    corpus = Corpus(index.snapshot(), Filters(), "include")
    return corpus, space_of(corpus, Method(features, "optics"))


def test_edit_distance_is_divided_by_both_lengths(index_of):
    texts = ("kitten", "sitting")
    index = index_of([{"text": text, "language": "lua"} for text in texts])
    _, space = corpus_and_space(index, "levenshtein")
    assert space.matrix() == pytest.approx(np.array([[0, 3 / 13], [3 / 13, 0]]))


def test_tfidf_is_scikit_learns(subjects):
    corpus, space = corpus_and_space(subjects, "tfidf")
    options = {"token_pattern": None, "lowercase": False, "sublinear_tf": True}
    vectorizer = TfidfVectorizer(tokenizer=words_of, ngram_range=(1, 3), **options)
    exact = vectorizer.fit_transform(corpus.texts()).toarray()
    # Hashing lets a few n-grams share a column.
    assert space.matrix() == pytest.approx(cdist(exact, exact), abs=0.01)
    left, right = np.triu_indices(space.size, 1)
    assert space.between(left, right) == pytest.approx(space.matrix()[left, right], abs=1e-4)


@pytest.mark.parametrize("features", ["levenshtein", "tfidf", "sketch"])
def test_proposed_pairs_join_each_text_to_one_of_its_nearest(subjects, features):
    _, space = corpus_and_space(subjects, features)
    space.complete_size = 0
    nearest = neighbour_graph(space, 8).nearest(1)[1][:, 0]
    third_nearest = np.sort(space.matrix(), axis=1)[:, 3]
    assert (nearest <= third_nearest + 1e-4).mean() >= 0.9


def test_identical_code_is_one_text_but_records_that_differ_in_title_are_not(index_of):
    code = [{"id": name, "title": name, "text": "x = 1", "language": "lua"} for name in "ab"]
    titles = [{"id": name, "title": f"Title {name}"} for name in "cd"]
    corpus = Corpus(index_of(code + titles).snapshot(), Filters(), "include")
    assert corpus.copies[corpus.nodes].tolist() == [2, 2, 1, 1]


def test_a_context_is_two_leaves_and_the_path_between_them():
    found = list(contexts("return width + 2 -- pixels", "lua"))
    assert found == [("width", "identifier^binary_expression/number", "2")]


@pytest.mark.parametrize(
    ("language", "text"),
    [("lua", "local function {0}({1}) return {1} * 2 end"), ("python", "def {0}({1}): yield {1}")],
)
def test_renaming_leaves_the_paths_as_they_are(language, text):
    first, second = (list(contexts(text.format(*names), language)) for names in ("ab", "cd"))
    assert first != second
    assert [path for _, path, _ in first] == [path for _, path, _ in second]


def test_deep_nesting_and_text_without_a_grammar_have_contexts():
    assert list(contexts("x = " + "(" * 5000 + "a + b" + ")" * 5000, "lua"))[-1][::2] == ("a", "b")
    assert list(contexts("plain words", "")) == [("plain", "word^text/word", "words")]
