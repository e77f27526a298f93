import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ilk import Index
from ilk.apis.results import by_api


def apis(hits):
    return [answer.api for answer in by_api(hits)]


def test_an_answer_has_a_signature_a_passage_and_an_example(library):
    best = by_api(library.api("how do I copy a directory"))[0]
    assert (best.api, best.signature) == ("disk.clone", "disk.clone(source, target)")
    assert best.summary == "Copy a folder."
    assert best.example == "place = 'usb'\ndisk.clone('work', place)"
    entry, guide = best.docs
    assert best.url == entry.url
    assert entry.url.endswith("disk.html#disk.clone")
    assert guide.url.endswith("guide.html#backups")
    assert guide.section == "Making backups"
    assert guide.snippet.startswith("clone() copies a folder")


def test_an_example_is_found_through_a_variable(library):
    assert library.api("Archive.unpack")[0].example.endswith("bundle.unpack('here')")


def test_a_deprecated_api_comes_after_its_successor(library):
    assert apis(library.api("delete a file"))[:2] == ["disk.erase", "disk.wipe"]


def test_of_overloads_the_one_that_was_asked_for_is_shown(library):
    def signature(question):
        return next(h for h in library.api(question) if h.api == "java.util.List.add").signature

    assert signature("insert an element at a position") == "void add(int index, E e)"
    assert signature("append to the end") == "boolean add(E e)"


def test_a_name_lists_what_explains_that_api(library):
    [answer] = by_api(library.api("java.util.List"))
    assert (answer.signature, answer.summary) == ("public class List", "An ordered collection.")
    assert [hit.key for hit in answer.threads] == ["1"]
    assert answer.example.startswith("List<String> names")


def test_namesakes_keep_their_own_threads_and_the_better_known_comes_first(library):
    threads = [(a.api, [hit.key for hit in a.threads]) for a in by_api(library.api("date"))]
    assert threads == [("java.util.Date", ["5"]), ("java.sql.Date", ["4"])]


def test_navigation_and_unknown_words_find_nothing(library):
    assert library.api("carousels") == library.api("qzxv wvvk") == library.api("") == []


def test_filters_choose_items_and_languages(library):
    assert {hit.origin for hit in library.api("ordered list", kind="question")} == {"threads"}
    assert {hit.origin for hit in library.api("remove a file", language="python")} == {"sphinx"}
    assert apis(library.api("remove a file"))[0].startswith("disk.")
    assert apis(library.api("remove a file in Java"))[0].startswith("java.")


@settings(max_examples=60)
@given(st.lists(st.text(max_size=5) | st.sampled_from(["file", "List", "add", "how", "("])))
def test_any_question_gives_distinct_pairs_best_first(library, words):
    hits = library.api(" ".join(words), 0)
    scores = [hit.score for hit in hits]
    assert scores == sorted(scores, reverse=True)
    assert all(0 <= score <= 1 for score in scores)
    assert len({(hit.api, hit.id) for hit in hits}) == len(hits)
    assert library.api(" ".join(words), 2) == hits[:2]


TITLES = {
    "Convert a string to an int": "Integer.parseInt",
    "How to turn a string to an int quickly": "Integer.parseInt",
    "Convert an int to a string": "String.valueOf",
    "How to turn an int to a string quickly": "String.valueOf",
    "Pause a program for a second": "Thread.sleep",
}
RECORDS = [
    {"id": str(number), "kind": "question", "title": title, "apis": [api]}
    for number, (title, api) in enumerate(TITLES.items())
]


def test_similar_questions_lead_to_their_apis_and_word_order_counts(index_of):
    index = index_of(RECORDS)
    assert apis(index.api("change a string to an int"))[0] == "Integer.parseInt"
    assert apis(index.api("change an int to a string"))[0] == "String.valueOf"
    assert apis(index.api("wait a few seconds"))[0] == "Thread.sleep"


def test_of_equal_threads_the_better_voted_comes_first(index_of):
    same = {"kind": "question", "title": "Waiting", "apis": ["Thread.sleep"]}
    index = index_of([{"id": id, "score": n, **same} for id, n in (("a", 0), ("b", 40), ("c", 3))])
    assert [hit.key for hit in index.api("Thread.sleep")] == ["b", "c", "a"]


def test_answers_follow_a_refresh_and_do_not_depend_on_history(index_of, tmp_path):
    index = index_of([*RECORDS[::-2], {"id": "x", "title": "Convert money", "apis": ["Bank.swap"]}])
    assert "Bank.swap" in apis(index.api("convert"))
    path = tmp_path / "indexed-0" / "records.jsonl"
    path.write_text("".join(f"{json.dumps(record)}\n" for record in RECORDS))
    index.index(path)
    refreshed, fresh = (
        [(hit.api, hit.key, hit.score) for hit in one.api("convert a string", 0)]
        for one in (index, index_of(RECORDS))
    )
    assert refreshed == fresh


@pytest.mark.parametrize("kind", ["question", "doc", "code"])
def test_one_record_is_enough(index_of, kind):
    index = index_of([{"kind": kind, "text": "pause", "apis": ["sleep", "", "()", "休む"]}])
    assert "sleep" in apis(index.api("pause"))


def test_a_read_only_index_answers_and_gains_no_file(library, tmp_path):
    copy = shutil.copytree(library.path, tmp_path / "copy", ignore=shutil.ignore_patterns("api-*"))
    files = set(copy.rglob("*"))
    assert Index(copy, read_only=True).api("delete a file") == library.api("delete a file")
    assert set(copy.rglob("*")) == files


def test_the_command_answers_each_line_without_heavy_imports(library, ilk):
    expected = [apis(library.api(question)) for question in ("delete a file", "List")]
    arguments = "api", "-", "--json", "--index", library.path
    done = ilk(*arguments, stdin="delete a file\nList\n", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert [[*dict.fromkeys(hit["api"] for hit in hits)] for hits in done.json] == expected
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert imported & {"numpy", "scipy", "numba"} == {"numpy"}


def test_the_command_prints_answers_for_people_and_no_escape_codes(index_of, ilk):
    text = 'def erase(path):\n    """Delete a \x1b[31mfile."""\n'
    thread = {"id": "7", "kind": "question", "title": "Delete \x1b[2Jit", "apis": ["erase"]}
    code = {"id": "disk.py", "language": "python", "text": text, "url": "/code/disk.py"}
    printed = ilk("api", "delete", "it", "--index", index_of([code, thread]).path).stdout
    assert printed.startswith(" 1. disk.erase\n    def erase(path)")
    assert "/code/disk.py:1\n" in printed
    assert "Thread: Delete" in printed
    assert "\x1b" not in printed
