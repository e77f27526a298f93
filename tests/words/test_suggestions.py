import pytest

TITLES = [
    "Convert java to scala",
    "Java to scala migration",
    "Java and scala in one project",
    "Mixing java and scala sources",
    "Jar files",
    "Scheduling a script",
    "Scheduling a backup",
    "Scheduling a restart",
]


@pytest.fixture
def index(index_of):
    return index_of([{"id": n, "title": title} for n, title in enumerate(TITLES)])


def test_the_last_word_is_a_prefix_and_the_commonest_comes_first(index):
    found = index.suggest("ja")
    assert found[0] == "java"
    assert {"jar", "java to scala", "Java to scala migration"} <= set(found)
    assert index.suggest("ja", 2) == found[:2]


def test_earlier_words_are_corrected_and_guide_the_last(index):
    assert index.suggest("sc")[0] == "scala"
    assert index.suggest("jaav to")[0] == "java to"
    assert index.suggest("java and sc")[0] == "java and scala"
    assert index.suggest("java to ")[0] == "java to scala"


def test_identifiers_are_offered_as_code_spells_them(index_of):
    padding = "x = 1\n" * 400_000
    code = {"id": "a", "text": f"{padding}def get_event_loop(): pass", "language": "python"}
    assert index_of([code]).suggest("get_ev") == ["get_event_loop"]


def test_a_changed_or_removed_text_is_no_longer_offered(index_of_folders):
    index = index_of_folders({"a": {"x.txt": "zeppelin"}, "b": {"y.txt": "zebra"}})
    assert sorted(index.suggest("ze")) == ["zebra", "zeppelin"]
    index_of_folders({"a": {"x.txt": "airship"}})
    assert index.suggest("ze") == ["zebra"]
    index.remove("b")
    assert (index.suggest("ze"), index.correct("zebar")) == ([], ["zebar"])


def test_the_commands_answer_each_line(index_of_folders, ilk):
    index_of_folders({"a": {"x.txt": "zeppelin hangar"}})
    assert ilk("suggest", "-", "--json", stdin="zep\nqq\n").json == [["zeppelin"], []]
    assert ilk("correct", "zepelin", "hangr", "-n", 1).stdout == "zeppelin hangar\n"
