import csv
import gzip
import io
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ilk.errors import SourceError
from ilk.sources.rows import Row
from ilk.sources.tables import read_table

CLEAN = 'page,uses\n"Café, au\nlait",12\nTea,3\n'
SAVED = {
    "clean": CLEAN.encode(),
    "mark and CRLF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old Mac": CLEAN.replace("\n", "\r").encode(),
    "Western": CLEAN.encode("cp1252"),
    "Unicode text": 'page\tuses\n"Café, au\nlait"\t12\nTea\t3'.encode("utf-16"),
    "packed": gzip.compress(CLEAN.encode()),
    "titled": 'sep=;\nPage;\n;\n Uses ;PAGE;\n12;"Café, au\nlait";\n;;\n\n3,0;Tea;\n'.encode(),
    "spaced": 'Page Title, uses\n"Café, au\nlait", 12\nTea, "3"\n'.encode(),
    "joined": 'page,uses\n"Café, au\nlait",12\npage,uses\nTea,3\n'.encode(),
    "lines": b'{"Page": "Caf\\u00e9, au\\nlait", "uses": 12}\n\n{"uses": "3", "page": "Tea"}',
    "array": '[\n{"page": "Café, au\\nlait", "uses": 12},\n{"page": "Tea", "uses": 3.0}]'.encode(),
}


def rows_of(tmp_path, data):
    (tmp_path / "table").write_bytes(data)
    columns = {"page": ["page title"], "uses": []}
    return list(read_table(tmp_path / "table", columns, required=["page", "uses"]))


def parquet(**columns):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file)
    return file.getvalue()


PARQUET = parquet(PAGE=["Café, au\nlait", "Tea"], other=[1, 2], uses=[12, 3])


@pytest.mark.parametrize("form", [*SAVED, "Parquet"])
def test_every_saved_form_gives_the_same_rows(tmp_path, form):
    rows = rows_of(tmp_path, SAVED.get(form, PARQUET))
    assert [(row.text("page"), row.number("uses")) for row in rows] == [
        ("Café, au\nlait", 12),
        ("Tea", 3),
    ]


def test_rows_know_the_line_that_they_start_on(tmp_path):
    assert [row.line for row in rows_of(tmp_path, SAVED["titled"])] == [5, 9]


def test_random_cells_survive_across_chunks(tmp_path):
    chance = random.Random(2)
    cells = [["".join(chance.choices('aé語,;"\n \t', k=40)) * 20, str(n)] for n in range(2500)]
    file = io.StringIO()
    csv.writer(file).writerows([["page", "uses"], *cells])
    rows = rows_of(tmp_path, file.getvalue().encode())
    assert [[row.verbatim("page"), row.text("uses")] for row in rows] == cells


def test_a_single_column_may_hold_commas(tmp_path):
    (tmp_path / "t").write_text("query\nsort, then join\n")
    assert [row.text("query") for row in read_table(tmp_path / "t", ["query"])] == [
        "sort, then join"
    ]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"page,hits\na,1\n", r"no column 'uses' \(it has: page, hits\)"),
        (b'{"page": "a"}', "no column 'uses'"),
        (b'page,uses\na,1\n"b,2\nc,3\n', "line 3: a quoted cell is not closed"),
        (b"page,uses\na,b,1\n", "line 2: more cells than the header"),
        (b'{"page": "a", "uses": 1}\n{"page": "b', "line 2 is not JSON"),
        (b'{"page": "a", "uses": 1}\n[1]', "line 2: this is no JSON object"),
        (b'{"page":' + b"[" * 100_000, "nested too deeply"),
        (PARQUET[:-30], "cut short or corrupt"),
        (random.Random(1).randbytes(999), "is not text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_table_names_its_place_and_cause(tmp_path, data, message):
    with pytest.raises(SourceError, match=f"table.*{message}"):
        rows_of(tmp_path, data)


def test_an_endless_line_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("ilk.sources.tables.MAX_UNBROKEN_BYTES", 1 << 20)
    with pytest.raises(SourceError, match="over 1 MB in one line"):
        rows_of(tmp_path, b"x" * (4 << 20))


def cell(value, delimiter=","):
    return Row("t, line", 2, {"x": value}, delimiter)


@pytest.mark.parametrize(
    "value",
    ["c++, c#", "c++;c#;c++", "|c++|c#|", "<c++><c#>", "['c++' 'c#']", '["c++", "c\\u0023"]'],
)
def test_list_cells(value):
    assert cell(value).items("x") == cell(["c++", None, " c#"]).items("x") == ("c++", "c#")


@pytest.mark.parametrize(
    "text", ["1234.5", "1,234.5", "1.234,5", "1\xa0234,5", "1.2345E3", "1234,5"]
)
def test_numbers_in_any_spelling(text):
    assert cell(text).number("x") == 1234.5


def test_an_ambiguous_number_is_refused_unless_it_counts_something():
    assert cell("1,234").number("x", count=True) == cell("1.234").number("x", count=True) == 1234
    assert cell("1.234").number("x") == 1.234
    assert [cell(blank).number("x") for blank in ("", "N/A", None, float("nan"))] == [None] * 4
    for row in (cell("1,234"), cell("1.234", ";"), cell("inf"), cell("about 3")):
        with pytest.raises(SourceError, match="t, line 2: x is"):
            row.number("x")


def test_truths():
    truths = [cell(value).truth("x") for value in ("TRUE", "no", 1.0, False, "")]
    assert truths == [True, False, True, False, None]
    with pytest.raises(SourceError, match="true or false"):
        cell("maybe").truth("x")
