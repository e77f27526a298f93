import pytest
from projects import program

from ilk import NotFoundError, UsageError
from ilk.errors import SourceError

START = {"a.py": program(1), "b.py": program(1), "c.py": program(2), "d.py": program(2)}
START["lone.py"] = program(3)


@pytest.mark.parametrize(
    ("changes", "new"),
    [
        ({}, []),
        ({"b.py": program(1, 5)}, []),
        ({"b.py": None}, []),
        ({"b.py": None, "moved.py": program(1)}, []),
        ({"tests/e.py": program(1)}, []),
        ({"0.py": program(1)}, ["0.py"]),
        ({"b.py": None, "e.py": program(1), "f.py": program(1)}, ["f.py"]),
        ({"lone_too.py": program(3)}, ["lone_too.py"]),
        ({"a.py": program(2, 8)}, ["a.py"]),
    ],
)
def test_only_copies_since_the_baseline_are_new(index_of_folders, tmp_path, changes, new):
    index, baseline = index_of_folders({"repo": START}), tmp_path / "baseline.json"
    assert index.write_baseline(baseline) == 2
    for name in (name for name, text in changes.items() if text is None):
        (tmp_path / "repo" / name).unlink()
    index_of_folders({"repo": {name: text for name, text in changes.items() if text}})
    found = index.families(baseline=baseline)
    assert [m.key for family in found for m in family.members if m.new] == new
    assert len(found) == len(new)


def test_functions_stay_accepted_when_their_lines_move(index_of_folders, tmp_path):
    index, baseline = index_of_folders({"repo": START}), tmp_path / "baseline.json"
    index.write_baseline(baseline, unit="function")
    before = baseline.read_bytes()
    index_of_folders({"repo": {"a.py": program(7) + program(1)}})
    assert index.families(baseline=baseline, unit="function") == []
    index.write_baseline(baseline, unit="function")
    assert baseline.read_bytes() == before
    with pytest.raises(UsageError, match="--unit function"):
        index.families(baseline=baseline)


def test_a_missing_or_broken_baseline_says_how_to_write_one(index_of_folders, tmp_path):
    index, baseline = index_of_folders({"repo": START}), tmp_path / "baseline.json"
    with pytest.raises(NotFoundError, match="--write-baseline"):
        index.families(baseline=baseline)
    baseline.write_text('{"copies": 1}')
    with pytest.raises(SourceError, match="--write-baseline"):
        index.families(baseline=baseline)


def test_ci_fails_on_new_copies_only(index_of_folders, tmp_path, ilk):
    index_of_folders({"repo": START})
    failed = ilk("families", "--fail-over", 1, "-n", 1, "--json", status=1)
    assert "new copies: 2" in failed.stderr
    # The whole report serves as a baseline too, also as PowerShell saves it.
    (tmp_path / "known.json").write_text(ilk("families", "--json").stdout, encoding="utf-16")
    index_of_folders({"repo": {"e.py": program(1)}})
    assert "New in 1: repo:e.py" in ilk("families", "--baseline=known.json", "--fail-over=1").stdout
    ilk("families", "--baseline=known.json", "--fail-over=0", "-o", "new.sarif", status=1)
    assert (tmp_path / "new.sarif").read_text().count('"ruleId"') == 1
