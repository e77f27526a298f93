import pytest
from hypothesis import given
from hypothesis import strategies as st

from ilk.text.counting import count_batch
from ilk.text.counting_kernels import PROSE
from ilk.text.fields import FIELDS, field_counts
from ilk.text.languages import LANGUAGE_NUMBERS
from ilk.text.terms import term_hashes, terms_of

TEXTS = {
    "c": "Macros in C",
    "c++": "Templates in C++.",
    "c#": "Generics in C#, briefly",
    ".net": "Hosting .NET apps",
    "net": "Casting a net",
    "gc": "Tuning the GC",
    "node.js": "Streams in Node.js",
    "camel": "call parseHTTPResponse(data)",
    "snake": "call parse_http_response(data)",
    "stem": "The deployments were failing",
    "accent": "Un Café à Zürich",
    "greek": "Πρότυπο συντεταγμένων",
    "cyrillic": "Модуль координат",
    "chinese": "如何解析日期字符串",
    "japanese": "データベースに接続する",
}


@pytest.mark.parametrize(
    ("query", "keys"),
    [
        ("c", {"c"}),
        ("C++", {"c++"}),
        ("c#", {"c#"}),
        (".NET", {".net"}),
        ("gc", {"gc"}),
        ("node.js", {"node.js"}),
        ("nodejs", {"node.js"}),
        ("parseHTTPResponse", {"camel", "snake"}),
        ("parse_http_response", {"camel", "snake"}),
        ("http", {"camel", "snake"}),
        ("deployment fails", {"stem"}),
        ("CAFE zurich", {"accent"}),
        ("ΠΡΟΤΥΠΟ", {"greek"}),
        ("модуль", {"cyrillic"}),
        ("日期", {"chinese"}),
        ("接続", {"japanese"}),
    ],
)
def test_words_of_programmers_are_found(index_of, query, keys):
    assert {hit.key for hit in index_of(TEXTS).search(query)} == keys


def test_an_identifier_whole_ranks_above_its_scattered_parts(index_of):
    index = index_of({"parts": "response parse http", "whole": "parseHTTPResponse of a server"})
    assert [hit.key for hit in index.search("parse_http_response")] == ["whole", "parts"]


PIECES = st.sampled_from([*"aBzZ09_.+# \n-'é́ßİΣяЖ漢あ한😀\0", "C++", ".net", ".js", "HTTP"])
PROSE_TEXTS = st.one_of(st.text(), st.lists(PIECES).map("".join))


@given(PROSE_TEXTS)
def test_the_compiled_pass_gives_the_terms_that_a_query_gives(text):
    counted = count_batch([[b"", b"", text.encode(), b"", b""]], [PROSE])
    indexed = counted.hashes[counted.terms.row(0)]
    assert set(indexed.tolist()) == set(term_hashes(terms_of(text)).tolist())


@given(st.lists(st.text(st.characters(categories=["L", "Nd"]), min_size=1), min_size=1))
def test_words_in_code_find_themselves(words):
    text = " ".join(words)
    counted = count_batch([[b"", b"", b"", text.encode(), b""]], [LANGUAGE_NUMBERS["python"]])
    indexed = set(counted.hashes[counted.terms.row(0)].tolist())
    assert set(term_hashes(terms_of(text)).tolist()) == indexed


def test_code_is_counted_as_definitions_comments_and_the_rest():
    source = b"def parse():  # parse it, parse\n    return parse"
    counted = count_batch([[b"", b"", b"", source, b""]], [LANGUAGE_NUMBERS["python"]])
    is_parse = counted.hashes[counted.terms.values] == term_hashes(terms_of("parse"))[0]
    counts = dict(zip(FIELDS, field_counts(counted.codes[is_parse])[0].tolist(), strict=True))
    assert counts == {"title": 0, "labels": 1, "body": 2, "code": 2, "answers": 0}


def test_a_text_of_nothing_but_new_words_outgrows_the_word_table():
    text = " ".join(map(str, range(20_000)))
    counted = count_batch([[b"", b"", text.encode(), b"", b""]], [PROSE])
    assert len(counted.terms.row(0)) == 20_000
