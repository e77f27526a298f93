import gzip
import os
import random

import pytest
from dumps import archive
from sources_read import read, source_at, write

from ilk.errors import SourceError
from ilk.sources import screening
from ilk.sources.base import SourceOptions
from ilk.sources.open import open_sources

POSTS = '<posts>\n<row Id="1" PostTypeId="1" Title="Why?" Body="So." />\n</posts>'
USERS = '<users>\n<row Id="1" DisplayName="Ann" />\n</users>'
WIKI = "<mediawiki><siteinfo><dbname>xxwiki</dbname></siteinfo></mediawiki>"
RECORD = '{"id": "1", "title": "Why?"}\n'


def found(path):
    return [(source.name, source.format) for source in open_sources(str(path), SourceOptions())]


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        ("export.dat", WIKI, ("xxwiki", "wiki")),
        ("site/Posts.xml", POSTS, ("site", "stackexchange")),
        ("faq.v2.jsonl.gz", gzip.compress(RECORD.encode()), ("faq.v2", "records")),
        ("download", RECORD, ("download", "records")),
        ("sheet.txt", "id\ttitle\n1\tWhy?\n", ("sheet", "records")),
        ("notes.txt", "Title\nSome words, and more\n", ("notes", "file")),
        ("schema.json", '{"title": "Settings", "type": "object"}', ("schema", "file")),
        ("a:b.py", "x = 1", ("a-b", "file")),
    ],
    ids=lambda value: "",
)
def test_a_file_is_recognised_by_its_content(tmp_path, name, data, expected):
    assert found(write(tmp_path, {name: data}) / name) == [expected]


def test_a_single_file_is_one_item_also_through_a_link(tmp_path):
    write(tmp_path, {"real": "# Hello"})
    (tmp_path / "guide.md").symlink_to(tmp_path / "real")
    [content] = read(tmp_path / "guide.md").contents
    assert (content.key, content.title) == ("guide.md", "Hello")
    assert content.url == str(tmp_path / "guide.md")


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("blob.dat", random.Random(1).randbytes(999), "of no format that ilk reads"),
        ("notes.gz", gzip.compress(b"hello"), "of no format that ilk reads"),
        ("enwiki.xml", "<html>Not found</html>", "neither a MediaWiki export nor"),
        ("enwiki.xml", "", "is empty"),
        ("labels.csv", "a,b\n1,2\n", "no column 'title' or 'text'"),
        (".env", "A=1", "a secret"),
    ],
    ids=lambda value: "",
)
def test_a_file_that_cannot_be_a_source_is_named_with_the_cause(tmp_path, name, data, cause):
    with pytest.raises(SourceError, match=f"{name} .*{cause}"):
        read(write(tmp_path, {name: data}) / name)


@pytest.mark.skipif(os.name != "posix", reason="needs a pipe")
def test_other_things_that_are_no_source(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    write(tmp_path, {"index/ilk-index.json": "{}"})
    causes = {"gone": "does not exist", "pipe": "is a pipe", "index": "is an ilk index"}
    for name, cause in causes.items():
        with pytest.raises(SourceError, match=f"{name} {cause}"):
            source_at(tmp_path / name)


def test_a_folder_with_posts_is_one_dump(tmp_path):
    write(tmp_path / "site", {"Posts.xml": POSTS, "Users.xml": USERS, "load.py": ""})
    assert found(tmp_path / "site") == [("site", "stackexchange")]


def test_a_folder_of_dumps_gives_one_source_each(tmp_path):
    archive(tmp_path / "a.example.org.7z", Posts=POSTS, Users=USERS)
    archive(tmp_path / "b.example.org-Posts.7z", Posts=POSTS)
    archive(tmp_path / "b.example.org-Users.7z", Users=USERS)
    write(tmp_path, {"c/Posts.xml": POSTS, "Sites.xml": "<sites/>", "license.txt": "", "a.png": ""})
    assert [name for name, _ in found(tmp_path)] == ["a.example.org", "b.example.org", "c"]


def test_a_broken_dump_among_others_fails_alone(tmp_path):
    write(tmp_path, {"a.xml": WIKI, "b.xml.gz": gzip.compress(WIKI.encode())[:20], "md5sums": ""})
    good, broken = open_sources(str(tmp_path), SourceOptions())
    assert good.name == "xxwiki"
    with pytest.raises(SourceError, match=r"b\.xml\.gz"):
        broken.stamp()


def test_a_dump_among_other_files_is_left_out_with_advice(tmp_path):
    reading = read(write(tmp_path, {"export.xml": WIKI, "guide.md": "# Guide"}))
    assert set(reading.items) == {"guide.md"}
    assert reading.left_out == {"export.xml": screening.DUMP}


def test_a_folder_of_other_xml_is_an_ordinary_folder(tmp_path):
    assert set(read(write(tmp_path, {"pom.xml": "<project/>"})).items) == {"pom.xml"}
