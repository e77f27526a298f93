import errno
import json
import os
import random
import shutil
import subprocess

import msgspec
import pytest
from sources_read import read, source_at, write

from ilk.errors import SourceError
from ilk.sources import batching, listing, screening

posix = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes or odd names")
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def git(folder, *arguments):
    command = ["git", "-c", f"core.excludesFile={os.devnull}", *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def test_files_become_items_with_their_kind_language_and_address(tmp_path):
    files = {"src/a.py": "x = 1\n", "empty.go": "", "run": "#!/usr/bin/env -S python3.12 -u\n"}
    items = read(write(tmp_path, files | {"NOTES.weird": "hello"})).items
    assert {key: (item.kind, item.language, item.title) for key, item in items.items()} == {
        "src/a.py": ("code", "python", "src/a.py"),
        "empty.go": ("code", "go", "empty.go"),
        "run": ("code", "python", "run"),
        "NOTES.weird": ("doc", "", "NOTES.weird"),
    }
    assert items["src/a.py"].url == f"{tmp_path}/src/a.py"


def test_a_base_url_is_stored_without_its_credentials(tmp_path):
    base_url = "https://ann:hunter2@example.org/repo/"
    reading = read(write(tmp_path, {"a b#.py": "x"}), base_url=base_url)
    assert reading.items["a b#.py"].url == "https://example.org/repo/a%20b%23.py"
    assert "hunter2" not in repr([reading, source_at(tmp_path, base_url=base_url).about])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_give_the_same_text(tmp_path, encoding, newline):
    text = "# café für Jürgen\nx = 1\n"
    write(tmp_path, {"a.py": text.replace("\n", newline).encode(encoding)})
    assert read(tmp_path).items["a.py"].text == text


@needs_git
def test_ignore_rules_agree_with_git_on_random_trees(tmp_path):
    chance = random.Random(5)
    globs = ["a", "b", "*", "**", "*.py", "a*", "?.py", "[ab].c", "x.py", "[!a]"]

    def rule():
        body = "/".join(chance.choices(globs, k=chance.choice([1, 1, 1, 2, 2, 3])))
        return chance.choice(["", "", "!", "/", "!/"]) + body + chance.choice(["", "", "/", " "])

    for case in range(150):
        for _ in range(12):
            folder = "/".join([str(case), *chance.choices("abc", k=chance.randrange(4))])
            write(tmp_path, {f"{folder}/{chance.choice(['x.py', 'a.c', 'ab.py'])}": ""})
        for folder in ("", "a/", "b/a/"):
            rules = "\n".join(rule() for _ in range(chance.randrange(5)))
            write(tmp_path, {f"{case}/{folder}.gitignore": rules})
    git(tmp_path, "init")
    expected = git(tmp_path, "ls-files", "--others", "--exclude-standard").split()
    assert 500 < len(expected) < 1700
    assert sorted(read(tmp_path).items) == sorted(expected)


def test_ignore_files_as_windows_saves_them_and_info_exclude(tmp_path):
    files = {".gitignore": "\ufeffa.py\r\n[\r\n\\#b.py\r\n", ".git/info/exclude": "c.py"}
    reading = read(write(tmp_path, files | dict.fromkeys(["a.py", "#b.py", "c.py", "d.py"], "")))
    assert set(reading.items) == {".gitignore", "d.py"}
    assert reading.left_out == dict.fromkeys(["a.py", "#b.py", "c.py"], listing.IGNORED)


def test_a_subfolder_inherits_its_checkouts_rules_unless_it_is_ignored_itself(tmp_path):
    files = dict.fromkeys(["src/a.py", "src/b.py", "src/c.log", "env/lib/c.log", ".git/HEAD"], "")
    write(tmp_path, files | {".gitignore": "*.log\n/src/b.py\nenv/\n"})
    assert set(read(tmp_path / "src").items) == {"a.py"}
    assert set(read(tmp_path / "env/lib").items) == {"c.log"}


def test_exclude_globs_match_at_any_depth_or_from_the_top(tmp_path):
    write(tmp_path, dict.fromkeys(["a.py", "x/a_test.py", "x/gen/b.py", "gen/c.py"], ""))
    reading = read(tmp_path, exclude=("*_test.py", "gen/**"))
    assert set(reading.items) == {"a.py", "x/gen/b.py"}
    assert reading.left_out == dict.fromkeys(["x/a_test.py", "gen/c.py"], listing.EXCLUDED)


@posix
def test_links_pipes_and_indexes_are_left_out(tmp_path):
    write(tmp_path, {"private/a.py": "*", "repo/b.py": "", "repo/idx/ilk-index.json": "{}"})
    repo = tmp_path / "repo"
    (repo / "folder").symlink_to(tmp_path / "private")
    (repo / "file.py").symlink_to(tmp_path / "private/a.py")
    (repo / ".gitignore").symlink_to(tmp_path / "private/a.py")
    os.mkfifo(repo / "pipe.xml")
    reading = read(repo)
    assert set(reading.items) == {"b.py"}
    assert reading.left_out == {
        **dict.fromkeys(["folder", "file.py", ".gitignore"], listing.LINK),
        "pipe.xml": listing.SPECIAL,
        "idx/": listing.INDEX,
    }


@posix
def test_odd_names_give_distinct_one_line_keys_and_a_location_that_opens(tmp_path):
    folder = tmp_path / os.fsdecode(b"caf\xe9:1")
    write(folder, dict.fromkeys([os.fsdecode(b"\xff.py"), "\\xff.py", "a\nb.py", "é ü.py"], "x"))
    source = source_at(folder)
    reading = read(source.location)
    assert set(reading.items) == {r"\xff.py", r"\x5cxff.py", r"a\x0ab.py", "é ü.py"}
    assert source.name == r"caf\xe9-1"
    assert reading.items[r"\xff.py"].url.endswith("/caf%E9%3A1/%FF.py")
    assert msgspec.json.encode([source.location, reading.contents])


def failing(function, ending, code):
    def fail(path, *arguments):
        if str(path).rstrip("/").endswith(ending):
            raise OSError(code, os.strerror(code))
        return function(path, *arguments)

    return fail


def test_what_cannot_be_read_is_reported_and_changes_the_stamp(tmp_path, monkeypatch):
    write(tmp_path, {"locked/a.py": "", "b.py": "x", "c.py": ""})
    stamp = source_at(tmp_path).stamp()
    monkeypatch.setattr(os, "scandir", failing(os.scandir, "locked", errno.EACCES))
    monkeypatch.setattr(os, "open", failing(os.open, "b.py", errno.EACCES))
    assert read(tmp_path).left_out == dict.fromkeys(["locked/", "b.py"], listing.UNREADABLE)
    assert source_at(tmp_path).stamp() != stamp


@pytest.mark.parametrize(("call", "ending"), [("scandir", "sub"), ("open", "a.py")])
def test_a_failing_disk_stops_the_source(tmp_path, monkeypatch, call, ending):
    write(tmp_path, {"sub/a.py": "x"})
    monkeypatch.setattr(os, call, failing(getattr(os, call), ending, errno.EIO))
    with pytest.raises(SourceError, match=f"{ending}/? cannot be read"):
        read(tmp_path)


def test_size_and_depth_have_limits(tmp_path):
    write(tmp_path, {"d/" * 101 + "a.py": "", "d/" * 100 + "b.py": "", "big.py": ""})
    os.truncate(tmp_path / "big.py", screening.MAX_FILE_BYTES + 1)
    reading = read(tmp_path)
    assert set(reading.items) == {"d/" * 100 + "b.py"}
    assert reading.left_out == {"big.py": screening.OVERSIZE, "d/" * 101: listing.DEEP}


def test_a_refresh_reads_only_what_changed(tmp_path):
    write(tmp_path, {"a.py": "one", "b.py": "two", "c.py": "six"})
    stamp, held = source_at(tmp_path).stamp(), [c.stamp for c in read(tmp_path).contents]
    assert source_at(tmp_path).stamp() == stamp
    assert read(tmp_path, keep=held).contents == []
    assert len(read(tmp_path, keep=held, base_url="https://example.org").contents) == 4
    write(tmp_path, {"b.py": "three"})
    assert [content.key for content in read(tmp_path, keep=held).contents] == ["b.py", "."]
    changed = source_at(tmp_path).stamp()
    (tmp_path / "c.py").unlink()
    assert len({stamp, changed, source_at(tmp_path).stamp()}) == 3


def test_a_large_folder_is_split_into_parts(tmp_path, monkeypatch):
    monkeypatch.setattr(batching, "BATCH_BYTES", 2000)
    reading = read(write(tmp_path, {f"{n}.txt": "x" * 1000 for n in range(9)}))
    assert (reading.parts, len(reading.contents)) == (5, 9)


def test_a_folder_of_code_is_also_a_repo_item(tmp_path):
    write(tmp_path / "lexer", {"README.md": "# Lexer\nSplits text.", "src/scan.rs": ""})
    [repo] = [content for content in read(tmp_path / "lexer").contents if content.kind == "repo"]
    assert (repo.key, repo.title, repo.url) == (".", "lexer", str(tmp_path / "lexer"))
    assert repo.text == "# Lexer\nSplits text.\n\nREADME.md src scan.rs"
    write(tmp_path / "docs", {"a.md": "", "mkdocs.yml": ""})
    assert "repo" not in {content.kind for content in read(tmp_path / "docs").contents}


@needs_git
def test_a_checkout_gives_its_remote_and_runs_nothing_that_it_names(tmp_path):
    write(tmp_path, {"a.py": "open('ran', 'w')", ".gitattributes": "* filter=x"})
    git(tmp_path, "init")
    git(tmp_path, "remote", "add", "fork", "https://example.org/fork.git")
    git(tmp_path, "remote", "add", "origin", "https://ann:p@ss@example.org/a.git")
    for setting in ("core.fsmonitor", "filter.x.clean", "filter.x.smudge", "core.pager"):
        git(tmp_path, "config", setting, f"touch {tmp_path}/ran")
    assert source_at(tmp_path).about == {"git": "yes", "remote": "https://example.org/a.git"}
    assert set(read(tmp_path).items) == {"a.py", ".gitattributes"}
    assert not (tmp_path / "ran").exists()


def test_a_notebook_is_its_cells_without_their_outputs(tmp_path):
    cells = [
        {"cell_type": "markdown", "source": ["Load\n", "the data"]},
        {"cell_type": "code", "source": "read(1)", "outputs": [{"text": "noise"}]},
    ]
    notebook = {"cells": cells, "metadata": {"kernelspec": {"language": "C++"}}}
    old = {"worksheets": [{"cells": [{"cell_type": "code", "input": ["x = 1"]}]}]}
    files = {"a.ipynb": json.dumps(notebook), "old.ipynb": json.dumps(old), "cut.ipynb": '{"ce'}
    reading = read(write(tmp_path, files))
    assert {key: (item.language, item.text) for key, item in reading.items.items()} == {
        "a.ipynb": ("cpp", "// Load\n// the data\n\nread(1)\n"),
        "old.ipynb": ("python", "x = 1\n"),
    }
    assert reading.left_out == {"cut.ipynb": "a corrupt notebook"}
