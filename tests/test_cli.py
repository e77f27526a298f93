import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from filelock import FileLock, Timeout

COMMAND = [sys.executable, "-m", "ilk"]
FILES = {
    "undo.py": "x = 1\n\n\ndef roll_back():\n    pass\n",
    "notes.md": "# Rolling\n\nJava rolls.",
}


@pytest.fixture
def indexed(index_of_folders):
    return index_of_folders({"app": FILES})


def test_index_status_show_and_remove(ilk, write_files):
    folder = write_files("app", FILES | {".env": "TOKEN=1"})
    assert "Left out 1: " in ilk("index", folder).stdout
    status = ilk("status", "--json").json
    assert (status["items"], status["origins"][0]["name"]) == (2, "app")
    assert ilk("show", "app:undo.py", "--json").json["text"] == FILES["undo.py"]
    assert ilk("remove", "app", "--json").json["items"] == 0


def test_a_hit_has_the_fields_of_the_contract(ilk, indexed, tmp_path):
    (hit,) = ilk("search", "roll back", "-java", "--json").json
    assert hit["score"] > 0
    assert {name: hit[name] for name in ("origin", "key", "id", "kind", "title", "url")} == {
        "origin": "app",
        "key": "undo.py",
        "id": "app:undo.py",
        "kind": "code",
        "title": "undo.py",
        "url": str(tmp_path / "app/undo.py"),
    }
    assert hit["line"] == 4


def test_a_bad_source_gives_one_line_and_the_rest_are_indexed(ilk, write_files):
    done = ilk("index", "nowhere", write_files("app", FILES), "--json", status=1)
    assert done.json["items"] == 2
    (line,) = [line for line in done.stderr.splitlines() if "compiling" not in line]
    assert line.startswith("ilk: ")
    assert "nowhere" in line


def test_exit_status_tells_failure_from_bad_usage(ilk):
    assert "there is no index at" in ilk("search", "x", status=1).stderr
    assert "-n" in ilk("search", "x", "-n", "-1", status=2).stderr
    assert "no colon" in ilk("index", ".", "--name", "a:b", status=2).stderr


def test_standard_input_gives_one_value_a_line_and_errors_in_place(ilk, indexed):
    lines = "\ufeffapp:undo.py\r\napp:missing\r\napp:notes.md"
    first, second, third = ilk("show", "-", "--json", stdin=lines, status=1).json
    assert (first["key"], list(second), third["key"]) == ("undo.py", ["error"], "notes.md")


def test_escape_codes_in_indexed_text_never_reach_the_terminal(ilk, index_of):
    index = index_of([{"id": "a\x1b[2J", "title": "wipe \x1b]0;x\x07", "text": "wipe \x1b[2J\x9b"}])
    for arguments in (("search", "wipe"), ("show", "records:a\x1b[2J"), ("suggest", "wi")):
        printed = ilk(*arguments, "--index", index.path).stdout
        assert "wipe" in printed
        assert not {"\x1b", "\x07", "\x9b"} & set(printed)


@pytest.mark.parametrize(
    ("arguments", "heavy"),
    [(["--help"], {"numpy", "rich"}), (["search", "rol bakc"], {"numba", "scipy"})],
)
def test_quick_commands_load_no_heavy_library(ilk, indexed, arguments, heavy):
    imports = ilk(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr.splitlines()
    loaded = {line.rpartition("|")[2].strip() for line in imports}
    assert "typer" in loaded
    assert not heavy & loaded


def test_a_closed_pipe_ends_quietly(indexed):
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "show", "app:undo.py"], **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_ctrl_c_ends_quietly_and_changes_nothing(indexed, write_files):
    def is_writing():
        try:
            with FileLock(indexed.path / "lock", timeout=0):
                return False
        except Timeout:
            return True

    rows = "".join(json.dumps({"text": f"word{n} " * 200}) + "\n" for n in range(50_000))
    table = write_files("large", {"rows.jsonl": rows}) / "rows.jsonl"
    command = [*COMMAND, "index", table]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as process:
        while not (indexed.path / "work").exists():
            assert process.poll() is None
            time.sleep(0.01)
        time.sleep(0.3)
        os.killpg(process.pid, signal.SIGINT)
        assert process.stderr.read() == b""
    assert process.returncode == 130
    assert not is_writing()
    assert indexed.status().items == 2


def test_the_shell_completes_commands():
    asked = {"_ILK_COMPLETE": "complete_bash", "COMP_WORDS": "ilk sta", "COMP_CWORD": "1"}
    script = Path(sys.executable).with_name("ilk")
    assert subprocess.check_output(script, env=os.environ | asked, text=True) == "status\n"
