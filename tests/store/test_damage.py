import json

import pytest
from projects import program, texts_in

from ilk import IlkError, Index


def alter(path):
    data = bytearray(path.read_bytes())
    data[-100] ^= 1
    path.write_bytes(data)


DAMAGE = {
    "has been cut short or added to": lambda path: path.write_bytes(path.read_bytes()[:-50]),
    "has been altered": alter,
    "has an unreadable header": lambda path: path.write_bytes(b""),
    "is missing": lambda path: path.unlink(),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_check_names_the_origin_and_its_cure_works(write_files, cause):
    index = Index()
    index.index(write_files("hurt", {"a.py": program(1)}))
    (segment,) = (index.path / "segments").iterdir()
    index.index(write_files("whole", {"a.py": program(2)}))
    assert index.check().ok
    DAMAGE[cause](segment)
    (problem,) = Index().check().problems
    assert (problem.file, problem.cause, problem.origins) == (str(segment), cause, ["hurt"])
    assert "`ilk index`" in problem.cure
    Index().index()
    assert Index().check().ok
    assert texts_in(Index()) == {"hurt:a.py": program(1), "whole:a.py": program(2)}


def test_a_reader_of_a_truncated_segment_is_sent_to_check(index_of_folders):
    index = index_of_folders({"app": {"a.py": "a = 1"}})
    DAMAGE["has been cut short or added to"](*(index.path / "segments").iterdir())
    with pytest.raises(IlkError, match=r"cut short.*ilk check"):
        Index().search("a")


def test_a_newer_format_is_refused_and_left_alone(index_of_folders):
    manifest = index_of_folders({"app": {"a.py": "a = 1"}}).path / "ilk-index.json"
    newer = json.dumps({"format": 99, "segments": "of another shape"})
    manifest.write_text(newer)
    for verb in (Index().status, Index().index, Index().check):
        with pytest.raises(IlkError, match=r"format 99.*Upgrade ilk"):
            verb()
    assert manifest.read_text() == newer
