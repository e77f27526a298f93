import pytest
from hypothesis import given
from hypothesis import strategies as st

from ilk.words.slips import slip_cost

TEXTS = [
    *["Deploy the kubernetes cluster from a jenkins pipeline"] * 6,
    *["Brew a stout beer with roasted barley"] * 4,
    *["A brown bear hunts salmon in the forest"] * 4,
    *["Συντεταγμένες του χάρτη"] * 2,
    *["We receive the request"] * 40,
    "We recieve the reply",
]


@pytest.fixture
def index(index_of):
    code = {"id": "code", "text": "def jenkinz(): return get_event_loop()", "language": "python"}
    return index_of([code, *({"id": n, "title": text} for n, text in enumerate(TEXTS))])


def test_slips_are_corrected_and_all_else_is_kept(index):
    expected = {
        "kuberntes clustr": "kubernetes cluster",
        "Jenkisn PIPELNE, v2!": "Jenkins PIPELINE, v2!",
        "roastedbarley": "roasted barley",
        "συντεταγμνες": "συντεταγμενεσ",
        "deploy the cluster": "deploy the cluster",
        "qqqqxxxx": "qqqqxxxx",
        "deploy -clustr https://clustr.example": "deploy -clustr https://clustr.example",
    }
    assert {typed: index.correct(typed)[0] for typed in expected} == expected


def test_context_chooses_between_two_near_words(index):
    assert index.correct("stout bezr")[0] == "stout beer"
    assert index.correct("brown bezr")[0] == "brown bear"


def test_a_rare_identifier_stays_but_a_writers_slip_does_not(index):
    assert index.correct("jenkinz")[0] == "jenkinz"
    assert index.correct("recieve")[0] == "receive"


def test_search_corrects_only_a_word_that_matches_nothing(index):
    assert index.search_page("roasted barlye").corrected == "roasted barley"
    assert index.search_page("recieve").corrected == ""


def test_common_slips_cost_less_than_rare_ones():
    assert slip_cost("ocurred", "occurred") < slip_cost("occured", "obscured")
    assert slip_cost("tedt", "test") < slip_cost("tept", "test")


def test_no_text_causes_an_error(index):
    @given(st.text(max_size=40) | st.text("jenkis -_.'\"#+", max_size=20))
    def check(text):
        assert bool(index.correct(text)) == bool(text.strip())
        suggested = index.suggest(text, 5)
        assert len(set(suggested)) == len(suggested) <= 5

    check()
