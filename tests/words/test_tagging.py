import random

import pytest

from ilk import NotFoundError, UsageError

WORDS = {
    "docker": "container image volume compose registry",
    "git": "commit branch rebase merge stash",
    "C++": "template pointer vector constructor header",
}


@pytest.fixture
def index(index_of):
    chance = random.Random(0)
    tagged = [
        {"id": f"{tag}{n}", "title": " ".join(chance.sample(words.split(), 3)), "tags": [tag]}
        for tag, words in WORDS.items()
        for n in range(20)
    ]
    untagged = {"notes": "rebase a branch before the merge", "menu": "soup of the day"}
    return index_of([*tagged, *({"id": id, "title": text} for id, text in untagged.items())])


@pytest.mark.parametrize("method", ["linear", "bayes"])
def test_the_tag_of_the_same_words_comes_first(index, method):
    for tag, words in WORDS.items():
        found = index.tag(f"a question about {words[:14]}", method=method)
        assert found[0].tag == tag
        assert sum(one.score for one in found) == pytest.approx(1, abs=1e-3)


def test_naive_bayes_matches_a_hand_worked_example(index_of):
    index = index_of([{"title": "red", "tags": ["a"]}, {"title": "blue", "tags": ["b"]}])
    # Smoothed with one use of an average word: (1 + 1/2) / 2 against (0 + 1/2) / 2.
    found = index.tag("red", method="bayes")
    assert [(one.tag, round(one.score, 2)) for one in found] == [("a", 0.75), ("b", 0.25)]


def test_among_narrows_the_choice_in_any_letter_case(index):
    assert [one.tag for one in index.tag("rebase a vector", among="c++, DOCKER")] == [
        "C++",
        "docker",
    ]
    with pytest.raises(NotFoundError, match="no examples were learnt of cobol"):
        index.tag("anything", among="cobol")
    with pytest.raises(UsageError, match="no method"):
        index.tag("anything", method="magic")


def test_untagged_items_are_found_by_predicted_tags_that_say_so(index):
    (hit,) = index.search("before soup", tag="git")
    assert (hit.key, hit.tags, hit.predicted_tags) == ("notes", (), ("git",))
    assert index.show("records:menu").predicted_tags == ()
    assert index.show("records:git0").predicted_tags == ()


def test_a_lone_tag_is_predicted_for_nothing(index_of):
    index = index_of([{"title": "a memo", "tags": ["memo"]}, {"id": "b", "title": "a soup"}])
    assert index.show("records:b").predicted_tags == ()


def test_an_index_without_tags_says_what_to_add(index_of_folders, ilk):
    index_of_folders({"a": {"x.txt": "text"}})
    assert "no tagged items" in ilk("tag", "text", status=1).stderr
