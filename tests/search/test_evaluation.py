import math
from pathlib import Path

import pytest
from dumps import posts_xml, question, row, table_xml

from ilk import IlkError
from ilk.evaluation import metrics

FRUITS = "apple pear plum cherry peach mango lemon grape melon olive quince guava".split()


def test_the_measures_match_a_worked_example():
    ranking, relevant = ["x", "a", "y", "b"], {"a", "b", "c"}
    ideal = 1 + 1 / math.log2(3) + 1 / 2
    assert metrics.ndcg(ranking, relevant) == pytest.approx(
        (1 / math.log2(3) + 1 / math.log2(5)) / ideal
    )
    assert metrics.reciprocal_rank(ranking, relevant) == 1 / 2
    assert metrics.precision(ranking, relevant, 5) == 2 / 5
    assert metrics.recall(ranking, relevant, 2) == 1 / 3
    assert metrics.cliffs_delta([2, 3], [1, 3]) == (2 - 1) / 4
    # Of the 32 ways to sign five differences, two are as one-sided.
    assert metrics.wilcoxon([1, 2, 3, 4, 5], [0] * 5) == 2 / 32


@pytest.fixture
def orchard(index_of_folders):
    """Each fruit has a famous thread, and an obscure one that says its name more often."""
    rows, links = [], []
    for n, fruit in enumerate(FRUITS):
        rows.append(
            question(100 + n, f"Growing {fruit}", "<p>Soil.</p>", Score=500, ViewCount=9000)
        )
        rows.append(question(200 + n, f"Storing {fruit}", f"<p>{fruit} {fruit}</p>", Score=0))
        links.append(row(Id=n + 1, PostId=200 + n, RelatedPostId=100 + n, LinkTypeId=1))
    files = {"Posts.xml": posts_xml(*rows), "PostLinks.xml": table_xml("postlinks", *links)}
    return index_of_folders({"site": files})


def judgements(path, first):
    path.write_text(
        "Query;Relevant\n" + "".join(f"{f};{first + n}\n" for n, f in enumerate(FRUITS))
    )
    return path


@pytest.mark.parametrize("method", ["pairwise", "ols"])
def test_training_is_kept_only_where_it_gains(orchard, tmp_path, method):
    leading = int(orchard.search("apple")[0].key)
    agreeing = tmp_path / "agreeing.csv"
    agreeing.write_text("query,id\n" + "".join(f"{f},{orchard.search(f)[0].id}\n" for f in FRUITS))
    assert not orchard.train_ranker(agreeing, method=method).replaced
    contrary = judgements(tmp_path / "contrary.csv", 300 - leading)
    trained = orchard.train_ranker(contrary, method=method)
    assert trained.replaced
    assert int(orchard.search("apple")[0].key) == 300 - leading
    compared = orchard.eval(contrary, against="shipped").comparison
    assert (compared.wins > 9, compared.losses, compared.p_value < 0.01) == (True, 0, True)
    Path(trained.path).unlink()
    assert int(orchard.search("apple")[0].key) == leading


def test_a_dumps_links_serve_as_judgements(orchard, ilk):
    found = ilk("eval", "--json").json
    assert (found["queries"], found["rankers"][0]["recall"]) == (len(FRUITS), 1)


def test_judgements_of_nothing_indexed_are_refused(orchard, tmp_path):
    with pytest.raises(IlkError, match="calls no item of the index relevant"):
        orchard.eval(judgements(tmp_path / "other.csv", 900))
