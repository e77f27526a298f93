import shutil
import stat

import pytest
from filelock import FileLock
from projects import bytes_on_disk, program, texts_in

from ilk import IlkError, Index, NotFoundError, UsageError
from ilk.errors import IncompleteError


def counts(summary):
    return summary.added, summary.updated, summary.removed


def segment_files(index):
    return {path.name for path in (index.path / "segments").iterdir()}


def test_a_refresh_notices_new_changed_and_deleted_files(write_files):
    folder = write_files("app", {"same.py": "a = 1", "changed.py": "b = 1", "gone.py": "c = 1"})
    index = Index()
    assert counts(index.index(folder)) == (3, 0, 0)
    write_files("app", {"changed.py": "b = 22", "new.py": "d = 1"})
    (folder / "gone.py").unlink()
    assert counts(index.index()) == (1, 1, 1)
    expected = {"app:same.py": "a = 1", "app:changed.py": "b = 22", "app:new.py": "d = 1"}
    assert texts_in(index) == expected


def test_a_refresh_with_nothing_changed_writes_no_segment(index_of_folders):
    index = index_of_folders({"app": {"a.py": "a = 1"}})
    before = segment_files(index)
    assert counts(index.index()) == (0, 0, 0)
    assert segment_files(index) == before


def test_an_exclusion_is_remembered_until_it_is_cleared(write_files):
    folder, index = write_files("app", {"a.py": "a = 1", "build/b.py": "b = 1"}), Index()
    index.index(folder, exclude="build/")
    index.index(folder)
    assert set(texts_in(index)) == {"app:a.py"}
    index.index(folder, exclude="")
    assert set(texts_in(index)) == {"app:a.py", "app:build/b.py"}


def test_a_missing_source_is_an_error_and_never_a_deletion(index_of_folders, write_files, tmp_path):
    index = index_of_folders({"lost": {"a.py": "a = 1"}, "kept": {"b.py": "b = 1"}})
    shutil.rmtree(tmp_path / "lost")
    write_files("kept", {"c.py": "c = 1"})
    with pytest.raises(IncompleteError, match="lost"):
        index.index()
    assert set(texts_in(index)) == {"lost:a.py", "kept:b.py", "kept:c.py"}


def test_a_source_that_breaks_half_way_leaves_its_origin_as_it_was(write_files):
    table = write_files("data", {"notes.jsonl": '{"id": "1", "text": "old"}\n'}) / "notes.jsonl"
    index = Index()
    index.index(table)
    table.write_text('{"id": "1", "text": "new"}\n{"id": "2", "text": "cut sh')
    with pytest.raises(IncompleteError, match=r"notes\.jsonl"):
        index.index()
    assert texts_in(index) == {"notes:1": "old"}


def test_a_name_in_use_gets_its_parent_folders_in_front(write_files):
    index = Index()
    index.index(write_files("one/app", {"a.py": "a"}), write_files("two/app", {"a.py": "b"}))
    assert texts_in(index) == {"app:a.py": "a", "two-app:a.py": "b"}


def test_each_makes_every_child_folder_an_origin(write_files):
    index = Index()
    index.index(each=write_files("all", {"x/a.py": "a", "y/a.py": "b", ".cache/a.py": "c"}))
    assert [origin.name for origin in index.status().origins] == ["x", "y"]


def test_a_new_name_counts_as_new_items(write_files):
    index, folder = Index(), write_files("app", {"a.py": "a", "b.py": "b"})
    index.index(folder, name="old")
    summary = index.index(folder, name="new")
    assert (summary.added, summary.updated, summary.removed) == (2, 0, 2)
    assert texts_in(index) == {"new:a.py": "a", "new:b.py": "b"}


def test_a_name_holds_no_colon(write_files):
    with pytest.raises(UsageError, match="no colon"):
        Index().index(write_files("app", {"a.py": "a"}), name="a:b")


def test_the_index_is_private_ignored_by_git_and_never_indexed(write_files):
    folder = write_files("app", {"a.py": "a = 1"})
    index = Index(folder / "inside")
    index.index(folder)
    index.index(folder)
    assert set(texts_in(index)) == {"app:a.py"}
    assert (index.path / ".gitignore").read_text() == "*\n"
    for path in [index.path, *index.path.rglob("*")]:
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path


def test_a_folder_of_other_files_is_not_taken_over(write_files):
    folder = write_files("mine", {"work/notes.txt": "precious"})
    with pytest.raises(IlkError, match="holds other files"):
        Index(folder).index(write_files("app", {"a.py": "a"}))
    assert (folder / "work/notes.txt").read_text() == "precious"


def test_a_moved_index_answers_without_its_sources(index_of_folders, tmp_path):
    index = index_of_folders({"app": {"a.py": "def frobnicate(): pass"}})
    shutil.rmtree(tmp_path / "app")
    moved = Index(index.path.rename(tmp_path / "moved"), read_only=True)
    assert [hit.id for hit in moved.search("frobnicate")] == ["app:a.py"]
    assert moved.show("app:a.py").text == "def frobnicate(): pass"


def test_a_second_writer_is_told_and_readers_do_not_wait(index_of_folders):
    index = index_of_folders({"app": {"a.py": "frobnicate()"}})
    with FileLock(index.path / "lock"):
        with pytest.raises(IlkError, match="another ilk is writing"):
            index.index()
        assert [hit.id for hit in index.search("frobnicate")] == ["app:a.py"]


def test_segments_merge_as_they_pile_up(write_files):
    index = Index()
    for number in range(14):
        index.index(write_files(f"app{number}", {"a.py": program(number)}))
    assert len(segment_files(index)) == index.status().segments < 6
    assert texts_in(index) == {f"app{number}:a.py": program(number) for number in range(14)}


def test_remove_erases_an_origins_text_from_the_disk(index_of_folders):
    secret = {f"{n}.py": f"# zanzibarian plans\n{program(1, n)}" for n in range(4)}
    index = index_of_folders({"secret": secret, "open": {"a.py": program(1)}})
    assert "zanzibarian" in index.suggest("zanzi")
    assert index.correct("zanzibarain")[0] == "zanzibarian"
    assert index.families(unit="function")
    assert b"zanzibarian" in bytes_on_disk(index.path)
    assert counts(index.remove("secret")) == (0, 0, 4)
    assert b"zanzibar" not in bytes_on_disk(index.path)
    assert index.suggest("zanzi") == []
    assert texts_in(index) == {"open:a.py": program(1)}
    with pytest.raises(NotFoundError, match="no origin 'secret'"):
        index.remove("secret")
