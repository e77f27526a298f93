import random
import threading

import pytest
from projects import answers_of, program, texts_in

from ilk import Index


@pytest.mark.parametrize("seed", range(4))
def test_any_history_answers_as_a_fresh_build_does(seed, write_files, tmp_path, monkeypatch):
    # Dead items then stay in their segments, as they do in large ones.
    monkeypatch.setattr("ilk.store.compaction._TINY_BYTES", 100)
    rng, index, folders = random.Random(seed), Index(), {}
    for step in range(25):
        name = f"app{rng.randrange(5)}"
        if name in folders and rng.random() < 0.15:
            index.remove(name)
            del folders[name]
            continue
        files = {f"{rng.randrange(9)}.py": program(rng.randrange(6), step * 99) for _ in "abc"}
        folders[name] = write_files(name, files)
        if rng.random() < 0.4:
            rng.choice(sorted(folders[name].iterdir())).unlink()
        index.index(folders[name])
        if step % 5 == 0:
            index.families()
    fresh = Index(tmp_path / "fresh")
    fresh.index(sorted(folders.values(), reverse=True))
    expected = answers_of(fresh)
    assert expected["families"]
    assert answers_of(index) == expected


def test_the_number_of_workers_changes_nothing(write_files, one_segment_each, tmp_path):
    folders = [
        write_files(f"app{n}", {f"{seed}.py": program(seed, n) for seed in range(4)})
        for n in range(4)
    ]
    alone, together = Index(tmp_path / "alone"), Index(tmp_path / "together")
    alone.index(folders, workers=1)
    together.index(reversed(folders), workers=2)
    assert answers_of(together) == answers_of(alone)


def test_readers_see_one_whole_state_throughout_commits_and_merges(write_files):
    def write(version):
        for name in ("left", "right"):
            write_files(name, {f"{n}.py": f"version = {'9' * version}" for n in range(3)})
        return write_files(f"more{version}", {"notes.txt": "piles up"})

    def read():
        while not done.is_set():
            try:
                texts = texts_in(Index(read_only=True))
                seen.append([text for id, text in texts.items() if id.endswith(".py")])
            except Exception as error:
                seen.append([error])

    index, seen, done = Index(), [], threading.Event()
    sides = [write_files(name, {}) for name in ("left", "right")]
    index.index(sides, write(1))
    reader = threading.Thread(target=read)
    reader.start()
    try:
        for version in range(2, 14):
            index.index(sides, write(version))
    finally:
        done.set()
        reader.join()
    assert all(texts == texts[:1] * 6 for texts in seen)
    assert len({texts[0] for texts in seen}) > 1


def test_a_held_snapshot_outlives_its_files(index_of_folders):
    index = index_of_folders({"app": {"a.py": "a = 1"}})
    snapshot = index.snapshot()
    index.remove("app")
    assert "a = 1" in [snapshot.text(row) for row in range(snapshot.size)]
    assert index.status().items == 0
