import itertools
import multiprocessing
import os
import random
import shutil
import signal
import subprocess
import sys
from types import SimpleNamespace

import pytest
from projects import program, texts_in

from ilk import IlkError, Index

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="forks, kills and mounts")

FILE_EVENTS = ("open", "os.rename", "os.remove", "os.mkdir", "os.rmdir", "mmap.__new__")


@pytest.fixture
def change(write_files, one_segment_each, tmp_path):
    """An index, and sources that have changed enough for a refresh to add, replace and merge."""
    folders = [write_files(f"app{n}", {"a.py": program(n), "b.py": "b = 1"}) for n in range(4)]
    old, new = Index(tmp_path / "old"), Index(tmp_path / "new")
    old.index(folders, workers=1)
    write_files("app0", {"a.py": program(0, 12345)})
    (folders[1] / "b.py").unlink()
    folders += [write_files(f"app{n}", {"a.py": program(n)}) for n in range(4, 8)]
    new.index(folders, workers=1)
    return SimpleNamespace(folders=folders, path=old.path, old=texts_in(old), new=texts_in(new))


def refresh_in_child(index, folders, on_file_event):
    def run():
        def hook(event, arguments):
            if event in FILE_EVENTS:
                on_file_event(event, arguments)

        sys.addaudithook(hook)
        index.index(folders, workers=1)

    # A forked child has the kernels loaded, so fifty of them take seconds.
    child = multiprocessing.get_context("fork").Process(target=run)
    child.start()
    child.join()
    return child.exitcode


def kill_at(moment):
    events = itertools.count()
    return lambda *_: next(events) == moment and os.kill(os.getpid(), signal.SIGKILL)


def assert_next_run_cleans_up(index, change):
    index.index(change.folders, workers=1)
    assert texts_in(index) == change.new
    assert index.check().ok
    assert len(list((index.path / "segments").iterdir())) == index.status().segments
    assert not [*index.path.rglob("unfinished-*"), *index.path.glob("work")]


def test_a_writer_killed_at_fifty_moments_leaves_the_old_state_or_the_new(change, tmp_path):
    events = multiprocessing.Value("i", 0, lock=False)

    def count(*_):
        events.value += 1

    whole = Index(shutil.copytree(change.path, tmp_path / "whole"))
    assert refresh_in_child(whole, change.folders, count) == 0
    # The commit is among the last few events, which chance alone might miss.
    last = range(events.value - 10, events.value)
    outcomes = set()
    for moment in [*random.Random(0).sample(range(last.start), 40), *last]:
        index = Index(shutil.copytree(change.path, tmp_path / f"killed-{moment}"))
        assert refresh_in_child(index, change.folders, kill_at(moment)) == -signal.SIGKILL
        outcomes.add([change.old, change.new].index(texts_in(index)))
        assert index.check().ok
        assert_next_run_cleans_up(index, change)
    assert outcomes == {0, 1}


def test_an_interrupted_run_resumes_from_its_finished_segments(change, tmp_path):
    def kill_at_app6(event, arguments):
        if event == "open" and str(arguments[0]).endswith("app6/a.py"):
            os.kill(os.getpid(), signal.SIGKILL)

    def note_reading(event, arguments):
        if event == "open" and str(arguments[0]).endswith("/a.py"):
            os.write(log, f"{str(arguments[0]).split('/')[-2]} ".encode())

    index, log = Index(change.path), os.open(tmp_path / "read", os.O_WRONLY | os.O_CREAT)
    assert refresh_in_child(index, change.folders, kill_at_app6) == -signal.SIGKILL
    assert refresh_in_child(index, change.folders, note_reading) == 0
    os.close(log)
    assert set((tmp_path / "read").read_text().split()) == {"app6", "app7"}
    assert texts_in(index) == change.new


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", disk]).returncode:
        pytest.skip("mounting a small disk takes root's rights")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_leaves_the_old_state_or_the_new(change, small_disk):
    failures = 0
    for room in range(0, 160_000, 16_384):
        index = Index(shutil.copytree(change.path, small_disk / "index"))
        ballast = small_disk / "ballast"
        ballast.write_bytes(bytes(shutil.disk_usage(small_disk).free - room))
        try:
            index.index(change.folders, workers=1)
            assert texts_in(index) == change.new
        except IlkError as error:
            failures += 1
            assert "The index is unchanged. Free some space" in str(error)
            assert texts_in(index) == change.old
        ballast.unlink()
        assert_next_run_cleans_up(index, change)
        shutil.rmtree(index.path)
    assert failures > 1
