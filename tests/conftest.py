import json
import os
import shutil
import subprocess
import sys
from itertools import count

import pytest
from hypothesis import settings

from ilk import IlkError, Index

# The same examples on every run, and no clock: a kernel's first call compiles it.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.register_profile("fuzz", max_examples=20_000, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_index(tmp_path, monkeypatch):
    """No test can reach the index of whoever runs it."""
    monkeypatch.setenv("ILK_INDEX", str(tmp_path / "index"))


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not shutil.which("chromium"):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="session")
def encoder():
    """The folder of the real default model."""
    from ilk.text.encoder import DEFAULT_ENCODER, model_files

    try:
        return model_files(DEFAULT_ENCODER)[0].parent
    except IlkError as error:
        pytest.skip(str(error))


@pytest.fixture
def one_segment_each(monkeypatch):
    """Small sources are spread over segments and workers as large ones would be."""
    monkeypatch.setattr("ilk.store.refreshing.PART_BYTES", 1)


@pytest.fixture
def write_files(tmp_path):
    """Write {relative path: text or bytes} into a folder, and return the folder."""

    def write(name, files):
        folder = tmp_path / name
        folder.mkdir(parents=True, exist_ok=True)
        for path, data in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(data if isinstance(data, bytes) else data.encode())
        return folder

    return write


@pytest.fixture
def index_of(tmp_path):
    """A new index of one origin, `records`, from {id: text} or a list of records."""
    numbers = count()

    def build(records):
        if isinstance(records, dict):
            records = [{"id": id, "text": text} for id, text in records.items()]
        folder = tmp_path / f"indexed-{next(numbers)}"
        folder.mkdir()
        (folder / "records.jsonl").write_text("".join(f"{json.dumps(r)}\n" for r in records))
        index = Index(folder / "index")
        index.index(folder / "records.jsonl")
        return index

    return build


@pytest.fixture
def index_of_folders(tmp_path, write_files):
    """The index at $ILK_INDEX, holding {origin: {relative path: text}}."""

    def build(origins):
        index = Index(tmp_path / "index")
        index.index([write_files(name, files) for name, files in origins.items()])
        return index

    return build


@pytest.fixture
def ilk(tmp_path):
    """Run the real command in tmp_path; `.json` is its parsed output if --json was given."""

    def run(*arguments, stdin=None, status=0, env=None):
        command = [sys.executable, "-m", "ilk", *map(str, arguments)]
        done = subprocess.run(
            command,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env=os.environ | (env or {}),
        )
        assert done.returncode == status, done.stderr
        if "--json" in arguments and done.stdout:
            values = [json.loads(line) for line in done.stdout.split("\n") if line]
            done.json = values if "-" in arguments else values[0]
        return done

    return run
