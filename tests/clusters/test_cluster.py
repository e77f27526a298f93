import csv
import re
import sys
from collections import defaultdict
from importlib.util import find_spec

import pytest

from ilk import IlkError, Index, UsageError
from ilk.clusters.choices import ALGORITHMS, TRAINED

HAS_GENSIM = bool(find_spec("gensim"))
needs_gensim = pytest.mark.skipif(not HAS_GENSIM, reason="needs gensim")
UNTRAINED = "levenshtein levenshtein-mds tfidf sketch concepts".split()
WITHOUT_A_MODEL = [*UNTRAINED, *(pytest.param(name, marks=needs_gensim) for name in TRAINED)]
SUBJECTS_APART = [["banking"], ["chess"], ["weather"]]


def subjects_in(hits):
    """The subjects of each cluster's members."""
    found = defaultdict(set)
    for hit in hits:
        if isinstance(hit.cluster, int) and hit.cluster >= 0:
            found[hit.cluster].add(hit.key.partition("/")[0])
    return sorted(map(sorted, found.values()))


def never(*arguments):
    raise AssertionError("kept work was done again")


@pytest.mark.parametrize("features", WITHOUT_A_MODEL)
def test_each_kind_of_features_tells_the_subjects_apart(subjects, features):
    assert subjects_in(subjects.cluster(features, "hierarchical", count=3)) == SUBJECTS_APART


@pytest.mark.parametrize("features", ["tfidf", "sketch", "levenshtein"])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_each_algorithm_finds_every_subject_and_mixes_none(subjects, features, algorithm):
    hits = subjects.cluster(features, algorithm)
    assert len(hits) == 36
    assert sorted(map(list, {*map(tuple, subjects_in(hits))})) == SUBJECTS_APART
    copies = {hit.cluster for hit in hits if hit.key in ("chess/0", "chess/10", "chess/11")}
    assert len(copies) == 1


def test_the_default_finds_the_subjects_and_names_them(subjects, modules):
    hits = subjects.cluster()
    assert subjects_in(hits) == SUBJECTS_APART
    texts = {record["id"]: re.findall(r"\w+", record["text"]) for record in modules}
    for hit in hits:
        terms = hit.cluster_name.split(", ")
        holders = {key.partition("/")[0] for key in texts if any(t in texts[key] for t in terms)}
        assert (len(terms), holders, hit.score) == (3, {hit.key.partition("/")[0]}, 1)
    assert subjects.cluster(n=5) == hits[:5]


@needs_gensim
def test_another_xi_reuses_the_vectors_and_the_ordering(subjects, monkeypatch):
    fine = subjects.cluster("doc2vec", "optics")
    for costly in ("words.doc2vec", "clustering.neighbour_graph", "optics.ordering"):
        monkeypatch.setattr(f"ilk.clusters.{costly}", never)
    assert Index(subjects.path).cluster("doc2vec", xi=0.999) != fine


@needs_gensim
def test_trained_vectors_last_until_their_texts_change(index_of, modules, tmp_path, monkeypatch):
    index = index_of(modules)
    before = index.cluster("doc2vec", epochs=1, origin="records")
    (tmp_path / "more.jsonl").write_text('{"text": "something else"}')
    index.index(tmp_path / "more.jsonl")
    monkeypatch.setattr("ilk.clusters.words.doc2vec", never)
    after = index.cluster("doc2vec", epochs=1, origin="records")
    assert [(hit.id, hit.cluster) for hit in after] == [(hit.id, hit.cluster) for hit in before]
    with pytest.raises(AssertionError, match="again"):
        index.cluster("doc2vec", epochs=1)


@needs_gensim
@pytest.mark.parametrize("features", ["fasttext", "syntax"])
def test_another_process_and_order_of_input_give_the_same(
    subjects, modules, index_of, ilk, features
):
    method = "--features", features, "--algorithm", "optics", "--json"
    done = ilk("cluster", *method, "--index", index_of(modules[::-1]).path)
    ours = [[hit.key, hit.cluster, hit.score] for hit in subjects.cluster(features, "optics")]
    assert [[hit["key"], hit["cluster"], hit["score"]] for hit in done.json] == ours


def test_what_would_not_fit_is_refused_before_training(index_of, monkeypatch):
    index = index_of({str(n): f"text number {n}" for n in range(3000)})
    monkeypatch.setattr("ilk.clusters.words.fasttext", never)
    refusal = r"about 4\d\d\.\d MB for 3,000 .* room for 100\.0 MB\. Try --features fasttext --alg"
    with pytest.raises(IlkError, match=refusal):
        index.cluster("fasttext", "affinity", memory=0.1)
    with pytest.raises(IlkError, match="Try --features concepts"):
        index.cluster("fasttext-concat", "optics", memory=0.1)
    with pytest.raises(IlkError, match="Choose fewer items"):
        index.cluster(memory=0.001)


def test_data_modules_and_filters_choose_the_items(index_of, modules):
    table = {"id": "table", "text": "return { a = 1, b = 2, c = 3 }", "language": "lua"}
    index = index_of([*modules, table, {"id": "note", "text": "A note.", "tags": ["memo"]}])
    assert [hit.key for hit in index.cluster(data="only")] == ["table"]
    assert len(index.cluster(data="exclude", kind="code")) == len(modules)
    assert [hit.key for hit in index.cluster(tag="memo")] == ["note"]
    assert index.cluster(language="go") == []
    assert index.map(language="go").ids == []


def test_repositories_are_grouped_and_mapped(index_of_folders):
    sources = {
        "web": "import flask\nfrom flask import request, jsonify\n# Serve HTTP routes: a REST API",
        "net": "import torch\nfrom torch import nn, optim\n# Train a deep neural network model",
    }
    index = index_of_folders(
        {
            f"{name}{n}": {"main.py": f"{sources[name]}\nx = {n}"}
            for name in sources
            for n in range(3)
        }
    )
    hits = index.cluster(kind="repo")
    assert (
        len({hit.cluster for hit in hits})
        == len({(hit.origin[:3], hit.cluster) for hit in hits})
        == 2
    )
    points = index.map(kind="repo")
    assert (points.features, len(points.ids)) == ("repository", 6)


@pytest.mark.parametrize("texts", [[""], ["x"] * 7, ["", "a = 1"], ["a", "b ", "b", "cc dd", ""]])
def test_any_method_takes_a_handful_of_odd_texts(index_of, texts):
    index = index_of([{"title": "t", "text": text, "language": "lua"} for text in texts])
    for features in UNTRAINED + list(TRAINED) * HAS_GENSIM:
        if features == "sketch" and not any(texts):
            continue
        for algorithm in ALGORITHMS:
            hits = index.cluster(features, algorithm)
            assert len(hits) == len(texts)
            assert all(0 <= hit.score <= 1 for hit in hits)
        points = index.map(features)
        assert all(0 <= place <= 1 for place in points.x + points.y)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"features": "bert"}, "Choose from levenshtein"),
        ({"algorithm": "kmeans", "xi": 0.1}, "--xi means nothing to kmeans"),
        ({"xi": 1}, "between 0 and 1"),
        ({"eps": float("nan")}, "above 0"),
        ({"min_samples": 1}, "--min-samples is 1"),
        ({"epochs": 2}, "--epochs means nothing to concepts"),
        ({"algorithm": "hierarchical", "count": 2, "eps": 1}, "Give one of them"),
        ({"features": "repository"}, "Add --kind repo"),
        ({"data": "some"}, "include, exclude, only"),
    ],
)
def test_a_wrong_option_is_named(subjects, options, message):
    with pytest.raises(UsageError, match=message):
        subjects.cluster(**options)


def test_what_is_missing_is_named(subjects, monkeypatch):
    with pytest.raises(IlkError, match="ilk embed"):
        subjects.cluster("encoder")
    monkeypatch.setitem(sys.modules, "gensim.models", None)
    with pytest.raises(IlkError, match="install_gensim"):
        subjects.cluster("fasttext", epochs=2)


def test_a_read_only_index_is_left_as_it_is(index_of, modules):
    path = index_of(modules).path
    before = sorted(path.rglob("*"))
    assert subjects_in(Index(path, read_only=True).cluster()) == SUBJECTS_APART
    assert sorted(path.rglob("*")) == before


def test_the_command_prints_a_table_or_writes_a_file(index_of, modules, ilk, tmp_path):
    index = index_of([record | {"title": "=1+1"} for record in modules])
    lines = ilk("cluster", "-n", 2, "--index", index.path).stdout.splitlines()
    assert len(lines) == 4
    assert lines[-1].startswith("3 clusters of 36 items, by concepts and hdbscan; 0 items")
    ilk("cluster", "-o", "all.csv", "--index", index.path)
    rows = list(csv.DictReader((tmp_path / "all.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["id"], row["title"]) for row in rows] == [(h.id, "'=1+1") for h in index.cluster()]
    assert ".html" in ilk("cluster", "--plot", "map.gif", status=2).stderr
