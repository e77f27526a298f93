import pytest
from dumps import answer, posts_xml, question

THREADS = posts_xml(
    question(1, "Restart a pod", "<p>It hangs.</p>", Score=0, ViewCount=5),
    question(2, "Restart a pod", "<p>It hangs.</p>", Score=90, ViewCount=9000, AcceptedAnswerId=3),
    answer(3, 2, "<p>Delete it.</p>", Score=120),
    question(4, 'Why is "pod -x" slow?', "<p>Timing.</p>", Score=-3),
    question(5, "Pod x is slow, so slow", "<p>Why is pod x slow?</p>", Score=900, ViewCount=90000),
)


def keys(hits):
    return [hit.key for hit in hits]


@pytest.fixture
def site(index_of_folders):
    return index_of_folders({"site": {"Posts.xml": THREADS}})


def test_of_two_equal_matches_the_answered_and_voted_one_leads(site):
    assert keys(site.search("pod hangs restart"))[:2] == ["2", "1"]


def test_an_exact_title_beats_fame_and_its_marks_are_no_operators(site):
    assert keys(site.search('why is "pod -x" slow'))[0] == "4"


def test_the_shares_of_an_explanation_add_up_to_the_score(site):
    for hit in site.search("restart pod", explain=True):
        assert sum(hit.explanation.values()) == pytest.approx(hit.score, abs=0.01)
    assert site.search("pod hangs", explain=True)[0].explanation["score"] > 0


def test_a_definition_comes_before_its_uses_and_its_tests(index_of_folders):
    files = {
        "tests/test_dates.py": "def test_parse_date():\n    assert parse_date(parse_date(1))",
        "app.py": "import dates\nstart = dates.parse_date(text)\n",
        "dates.py": "import re\n\n\ndef parse_date(text):\n    return re.split('-', text)\n",
    }
    hits = index_of_folders({"repo": files}).search("parse_date")
    assert (hits[0].key, hits[0].line) == ("dates.py", 4)


def test_many_famous_threads_do_not_drown_a_doc(index_of_folders):
    rows = (question(n, f"Rotate image {n}", Score=999, ViewCount=10**6) for n in range(1, 300))
    index = index_of_folders(
        {
            "site": {"Posts.xml": posts_xml(*rows)},
            "docs": {"logs.md": "# Logs\nHow to rotate the logs.", "other.md": "# Mail\nSend it."},
        }
    )
    assert index.search("rotate logs")[0].id == "docs:logs.md"
    assert index.search_page("rotate", 5, offset=200).hits == index.search("rotate", 0)[200:205]
    assert index.search_page("rotate").total == 300


def test_the_cited_title_of_another_thread_is_not_this_threads_text(index_of_folders):
    cited = '<p>Unlike <a href="https://site.example/questions/9/x">Taming wild zebras</a>.</p>'
    index = index_of_folders({"site": {"Posts.xml": posts_xml(question(1, "Horses", cited))}})
    assert (keys(index.search("unlike")), index.search("zebras", correct=False)) == (["1"], [])
