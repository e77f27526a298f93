import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ilk.text.languages import LANGUAGE_NUMBERS
from ilk.text.regions import COMMENT, STRING, SYNTAX, next_region
from ilk.text.words import next_word


class Bounded:
    """Bytes that refuse any place outside them, negative ones too."""

    def __init__(self, data):
        self.data = np.frombuffer(data, np.uint8)

    def __getitem__(self, at):
        assert 0 <= at < len(self.data)
        return self.data[at]


def regions(data, syntax):
    at, found = 0, []
    while at < len(data):
        first, stop, kind = next_region(Bounded(data), at, 0, len(data), syntax)
        assert at <= first <= stop <= len(data)
        assert stop > at
        found += [(data[first:stop], kind)] * (first < stop)
        at = stop
    return found


@pytest.mark.parametrize(
    ("language", "source", "expected"),
    [
        ("python", "x = '#' # a", [("'#'", STRING), ("# a", COMMENT)]),
        ("python", '"""doc"""\nx = """s"""', [('"""doc"""', COMMENT), ('"""s"""', STRING)]),
        ("lua", "--[==[ a ]] ]==] x = [[b]]", [("--[==[ a ]] ]==]", COMMENT), ("[[b]]", STRING)]),
        ("javascript", "x = /'/; y = a / b // c", [("/'/", STRING), ("// c", COMMENT)]),
        ("c", 'f("a\\"b"); /* c */', [('"a\\"b"', STRING), ("/* c */", COMMENT)]),
        ("rust", "fn f<'a>(c: &'a str) { 'x' }", [("'x'", STRING)]),
        ("java", 'x = "open\ny = 1; // c', [('"open', STRING), ("// c", COMMENT)]),
    ],
)
def test_comments_and_strings_are_told_from_code(language, source, expected):
    found = regions(source.encode(), SYNTAX[LANGUAGE_NUMBERS[language]])
    assert [(text.decode(), kind) for text, kind in found] == expected


PIECES = [*(bytes([b]) for b in b"\"'`\\/*-#[]=\n r$<!>.+c\xff"), b'"""', b"--[[", b".net", b".js"]
SOUP = st.one_of(st.binary(), st.lists(st.sampled_from(PIECES)).map(b"".join))


@given(SOUP, st.sampled_from(range(len(SYNTAX))))
def test_the_lexer_stays_in_bounds_and_moves_on_whatever_it_is_given(data, language):
    assert sum(len(text) for text, _ in regions(data, SYNTAX[language])) <= len(data)
    at = 0
    while at < len(data):
        start, stop = next_word(Bounded(data), at, len(data))
        assert at <= start <= stop <= len(data)
        assert stop > at
        at = stop
