import pytest
from checkouts import commit, git

from ilk.errors import SourceError
from ilk.sources.git import Checkout


@pytest.fixture
def repo(tmp_path):
    folder = tmp_path / "repo"
    commit(folder, {"lib/a.py": "1", "b.py": "1"}, author="ann", day=1)
    commit(folder, {"lib/a.py": "2"}, author="bob", day=2)
    commit(folder, {"lib/a.py": "3"}, author="ann", day=11)
    return folder


def test_edits_and_editors_are_counted_for_each_file(repo):
    histories, complete = Checkout(repo).file_histories(100)
    busy = histories["lib/a.py"]
    assert (busy.edits, len(busy.editors), busy.modified - busy.first_edit) == (3, 2, 10 * 86400)
    assert histories["b.py"].edits == 1 and complete


def test_old_files_are_read_relative_to_a_subfolder(repo):
    checkout = Checkout(repo / "lib")
    files = checkout.files_at(checkout.revisions()[1].id)
    assert {path: checkout.read(blob) for path, blob in files.items()} == {"a.py": b"2"}


def test_reading_stops_at_its_budget_and_says_so(repo):
    histories, complete = Checkout(repo).file_histories(1)
    assert histories["lib/a.py"].edits == 1 and not complete


def test_a_shallow_clone_is_known_to_be_incomplete(repo, tmp_path):
    git(tmp_path, "clone", "--depth=2", repo.as_uri(), "shallow")
    histories, complete = Checkout(tmp_path / "shallow").file_histories(100)
    assert histories["lib/a.py"].edits == 2 and not complete


def test_programs_that_the_configuration_names_are_not_run(repo, tmp_path):
    (repo / ".gitattributes").write_text("* diff=x filter=x")
    for key in ("core.fsmonitor", "core.pager", "diff.x.textconv", "filter.x.clean"):
        git(repo, "config", key, f"touch {tmp_path / 'ran'}")
    assert len(Checkout(repo).file_histories(100)[0]) == 2
    assert not (tmp_path / "ran").exists()


def test_a_repository_without_commits_names_the_cause(tmp_path):
    git(tmp_path, "init")
    with pytest.raises(SourceError, match="no git history"):
        Checkout(tmp_path)
