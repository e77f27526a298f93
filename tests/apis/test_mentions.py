import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ilk.apis.catalogue import Catalogue
from ilk.apis.entries import Sort
from ilk.apis.features import FEATURES, Describer
from ilk.apis.mentions import Context, Linker
from ilk.apis.passages import passages_of
from ilk.items import Content

# Each API's sort, and the pages that link to it.
KNOWN = {
    "java.awt.List": (Sort.TYPE, 2),
    "java.sql.Date": (Sort.TYPE, 3),
    "java.util.ArrayList": (Sort.TYPE, 20),
    "java.util.Date": (Sort.TYPE, 30),
    "java.util.List": (Sort.TYPE, 90),
    "java.util.List.add": (Sort.CALLABLE, 5),
}
SORTS, LINKS = map(list, zip(*KNOWN.values(), strict=True))
JAVA = Linker(Catalogue([*KNOWN], SORTS, ["java"] * len(KNOWN), LINKS))


def read(linker, text, **more):
    content = Content(key="1", kind="question", title="Help", text=text, **more)
    [passage] = passages_of(content, [])
    return content, passage, Context(linker, content, [passage]).mentions(passage)


def mentioned(text, tags=("java",)):
    return {JAVA.paths[api] for api in read(JAVA, text, tags=tags)[2]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Put them in a List first.", {"java.util.List"}),
        ("List the things. My list is long.", set()),
        ("Is a `Date` mutable?", {"java.util.Date"}),
        ("```\nimport java.sql.Date;\n```\nIs a `Date` mutable?", {"java.sql.Date"}),
        ("Take java.awt.List, since a List scrolls.", {"java.awt.List"}),
        ("```\nList<E> all = f();\nall.add(x);\n```", {"java.util.List", "java.util.List.add"}),
        ('```\nprint("ArrayList"); // or a Date\n```', set()),
        ("See https://example.org/api/java/sql/Date.html for it.", {"java.sql.Date"}),
    ],
)
def test_names_are_resolved_from_context(text, expected):
    assert mentioned(text) == expected


def test_under_another_language_only_a_coined_name_is_an_api():
    assert mentioned("Is a List like an ArrayList?", ("cooking",)) == {"java.util.ArrayList"}


BARE = ["Canvas", "URL", "View", "layout", "setPaint"]
RECORDS = Linker(Catalogue(BARE, [Sort.UNKNOWN] * 5, [""] * 5, [0] * 5))
PIECES = [*BARE, "`", "\n```\n", "\n\n", "\n    ", ". ", " ", "(", ".", "new ", " is ", "?", "é"]


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=40), st.permutations(BARE))
def test_what_else_a_record_lists_never_changes_a_pairs_features(pieces, listed):
    def features(apis):
        described = read(RECORDS, "".join(pieces), apis=tuple(apis))
        return Describer(*described).describe(BARE.index("View"), "View", [])

    assert features(listed) == features(["View"])
    assert np.isfinite(features(listed)).all()


def test_features_tell_the_subject_from_a_mere_example():
    text = "A `View` is a box. It draws on things such as a Canvas.\n\n```\nv = new View();\n```"
    describer = Describer(*read(RECORDS, text))
    view, canvas = (
        dict(zip(FEATURES, describer.describe(BARE.index(name), name, []), strict=True))
        for name in ("View", "Canvas")
    )
    assert view["subject"] == view["instantiations"] == pytest.approx(np.log(2))
    assert (view["as_example"], canvas["as_example"], canvas["subject"]) == (0, 1, 0)
    assert (view["share_of_mentions"], canvas["share_of_mentions"]) == (2 / 3, 1 / 3)
