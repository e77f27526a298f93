import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ilk import NotFoundError, UsageError

TEXTS = {
    "undo": "How to roll back a deployment",
    "bread": "Back to the bread roll",
    "helm": "Helm can roll back a release",
    "flag": "Pass --force or -f to overwrite",
}


def keys(hits):
    return {hit.key for hit in hits}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("roll back", {"undo", "bread", "helm"}),
        ('"roll back"', {"undo", "helm"}),
        ("“rolling back”", {"undo", "helm"}),
        ('"back roll"', set()),
        ('"roll back" -helm', {"undo"}),
        ('roll -"roll back"', {"bread"}),
        ('bread "helm"', {"helm"}),
        ("--force", {"flag"}),
        ('"roll back', {"undo", "bread", "helm"}),
        ("-helm", set()),
        ("", set()),
    ],
)
def test_phrases_and_exclusions(index_of, query, expected):
    assert keys(index_of(TEXTS).search(query)) == expected


def test_a_phrase_is_found_across_a_line_break(index_of):
    index = index_of({"a": "we then roll\n        back the change", "b": "roll it back"})
    assert keys(index.search('"roll back"')) == {"a"}


def test_filters_narrow_by_origin_kind_language_and_tag(index_of):
    index = index_of(
        [
            {"id": "py", "text": "sort items", "language": "python", "tags": ["order"]},
            {"id": "lua", "text": "sort items", "language": "lua", "tags": ["other"]},
            {"id": "doc", "text": "sort items", "tags": ["Order", "guide"]},
        ]
    )
    assert keys(index.search("sort", kind="code")) == {"py", "lua"}
    assert keys(index.search("sort", language=["Python", "go"])) == {"py"}
    assert keys(index.search("sort", tag="order")) == {"py", "doc"}
    assert keys(index.search("sort", tag=["order", "guide"], origin="records")) == {"doc"}
    with pytest.raises(NotFoundError, match="no origin 'elsewhere'"):
        index.search("sort", origin="elsewhere")
    with pytest.raises(UsageError, match="no kind 'thread'"):
        index.search("sort", kind="thread")


def test_no_query_causes_an_error(index_of):
    index = index_of(TEXTS)
    pieces = st.sampled_from([*'"“”- \\*(:\0\ud800é漢', "roll", "back", "c++", "-helm", ".net"])

    @settings(suppress_health_check=[HealthCheck.too_slow])
    @given(st.one_of(st.text(), st.lists(pieces).map("".join)))
    def check(query):
        for hit in index.search(query):
            assert all(0 <= start < stop <= len(hit.snippet) for start, stop in hit.highlights)

    check()
    assert keys(index.search("helm " * 100_000)) == {"helm"}
