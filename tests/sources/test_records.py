import json

import pytest
from sources_read import read, write

from ilk.errors import SourceError
from ilk.items import Content
from ilk.sources import batching, records


def read_records(tmp_path, *rows, **options):
    write(tmp_path, {"r.jsonl": "\n".join(map(json.dumps, rows))})
    return read(tmp_path / "r.jsonl", **options)


def test_every_field_of_a_record(tmp_path):
    row = {"id": 7, "title": " T ", "text": "  x\n", "kind": "Question", "language": "C++"}
    row |= {"tags": ["a", "b"], "apis": "p.q", "url": "https://ann:pw@example.org/7"}
    assert read_records(tmp_path, row | {"score": -2, "views": "1,200"}).contents == [
        Content(
            key="7",
            kind="question",
            title="T",
            text="  x\n",
            url="https://example.org/7",
            language="cpp",
            tags=("a", "b"),
            apis=("p.q",),
            figures={"score": -2, "views": 1200},
        )
    ]


def test_defaults(tmp_path):
    rows = [{"title": "a"}, {"text": "b", "language": "py"}]
    assert [(c.key, c.kind, c.url) for c in read_records(tmp_path, *rows).contents] == [
        ("1", "doc", str(tmp_path / "r.jsonl")),
        ("2", "code", str(tmp_path / "r.jsonl")),
    ]
    based = read_records(tmp_path, *rows, base_url="https://example.org/q/")
    assert based.items["2"].url == "https://example.org/q/2"


def test_no_row_is_dropped_in_silence_even_across_parts(tmp_path, monkeypatch):
    monkeypatch.setattr(batching, "BATCH_BYTES", 1)
    rows = [{"id": "a", "text": "first"}, {"id": "b", "text": "x", "answers": ["yes"]}]
    reading = read_records(tmp_path, *rows, {"id": "a", "text": "second"}, {"id": "c"})
    assert [content.text for content in reading.contents] == ["first", "x"]
    assert reading.parts == 2
    assert reading.left_out == {
        "a": records.REPEATED,
        "row 4": records.EMPTY,
        "answers of b": records.NOT_A_NUMBER,
    }


def test_what_python_writes_but_json_forbids(tmp_path):
    nan = float("nan")
    [content] = read_records(tmp_path, {"text": "a\ud83d", "title": nan, "score": nan}).contents
    assert (content.text, content.title, content.figures) == ("a?", "", {})


def test_an_unknown_kind_names_its_line(tmp_path):
    with pytest.raises(SourceError, match=r"r\.jsonl, line 2: kind is 'video'"):
        read_records(tmp_path, {"text": "a"}, {"text": "b", "kind": "video"})
