import bz2
import gzip
import lzma
import random
import re
import subprocess
import sys

import py7zr
import pytest
from dumps import answer, archive, posts_xml, question, row, table_xml
from lxml import etree
from sources_read import read, source_at, write

from ilk import Index
from ilk.errors import IncompleteError, SourceError
from ilk.items import Comment, Post
from ilk.sources import bzip, streams, xmlfile
from ilk.sources.stackexchange import dump, post_links, spilling, threads

POSTS = posts_xml(
    answer(3, 1, "<p>Früher 😀</p>", Score=-1, OwnerDisplayName="Gone"),
    question(1, "C# & <b>?", "<p>a\nb</p>", Tags="<c#><.net>", AcceptedAnswerId=4, Score=7,
             ViewCount=90, OwnerUserId=8, CreationDate="1970-01-02T00:00:00.250"),
    question(2, Tags="|c++|node.js|"),
    answer(4, 1, Score=5, ContentLicense="CC BY-SA 4.0"),
)  # fmt: skip
COMMENTS = table_xml("comments", row(Id=1, PostId=4, Text="Thanks", UserId=8, Score=2))
USERS = table_xml("users", row(Id=8, DisplayName="Ann", Location="Oslo", AboutMe="Private"))
TABLES = {"Posts": POSTS, "Comments": COMMENTS, "Users": USERS}
SITE = "site.stackexchange.com"


def folder_of(tmp_path, save=str.encode, suffix="", **tables):
    files = {f"{name}.xml{suffix}": save(text) for name, text in (tables or TABLES).items()}
    return write(tmp_path / SITE, files)


@pytest.fixture(params=["in memory", "spilled"])
def both_ways(request, monkeypatch):
    if request.param == "spilled":
        monkeypatch.setattr(dump, "SPILL_FROM_BYTES", 0)
        monkeypatch.setattr(spilling, "BLOCK_BYTES", 100)
        monkeypatch.setattr(spilling, "SHARE_BYTES", 1)
        monkeypatch.setattr(spilling, "RANGE_IDS", 1)


def test_a_thread_has_its_answers_comments_and_authors(tmp_path, both_ways):
    items = read(folder_of(tmp_path)).items
    thread = items["1"]
    assert (thread.title, thread.url) == ("C# & <b>?", f"https://{SITE}/questions/1")
    assert (thread.tags, items["2"].tags) == (("c#", ".net"), ("c++", "node.js"))
    assert thread.posts == (
        Post("1", "<p>a\nb</p>", 7, author="Ann", author_id="8", created="1970-01-02T00:00:00.250"),
        Post("3", "<p>Früher 😀</p>", -1, author="Gone"),
        Post("4", "<p>Thus.</p>", 5, True, licence="CC BY-SA 4.0",
             comments=(Comment("Thanks", "Ann", 2),)),
    )  # fmt: skip
    known = {"score": 7, "views": 90, "answers": 2, "best_answer_score": 5, "created": 86400}
    assert thread.figures == known | {"accepted": 1, "closed": 0}
    assert "views" not in items["2"].figures


SAVED_AS = {
    "mark": (lambda text: text.encode("utf-8-sig"), ""),
    "utf-16": (lambda text: text.replace("utf-8", "utf-16").encode("utf-16"), ""),
    "utf-16, declared as 8": (lambda text: text.encode("utf-16-be"), ""),
    "crlf": (lambda text: text.replace("\n", "\r\n").replace("&#10;", "&#xD;&#xA;").encode(), ""),
    "one line": (lambda text: text.replace("\n", "").encode(), ""),
    "forbidden": (lambda text: text.replace("Thus", "Th&#x0E;u&#0;\x0cs&#xFFFF;").encode(), ""),
    "surrogates": (lambda text: text.replace("😀", "&#xD83D;&#xDE00;").encode(), ""),
    "long rows": (lambda text: text.replace(" />", "></row>").encode(), ""),
    "comment": (lambda text: re.sub(r"(?=<\w+s>)", "<!-- CC BY-SA <a> -->", text).encode(), ""),
    "gz": (lambda text: gzip.compress(text.encode()), ".gz"),
    "bz2": (lambda text: bz2.compress(text.encode("utf-16")), ".bz2"),
    "xz": (lambda text: lzma.compress(text.encode()), ".xz"),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_any_way_of_saving_gives_the_same_threads(tmp_path, form, both_ways):
    saved = read(folder_of(tmp_path / "saved", *SAVED_AS[form]))
    assert saved.items == read(folder_of(tmp_path)).items
    assert not saved.left_out


@pytest.mark.parametrize("method", ["LZMA", "LZMA2", "BZIP2", "COPY"])
def test_archives_are_read_whole_or_one_for_each_table(tmp_path, method):
    filters = [{"id": getattr(py7zr, f"FILTER_{method}")}]
    expected = read(folder_of(tmp_path)).items
    assert read(archive(tmp_path / f"{SITE}.7z", filters, **TABLES)).items == expected
    for name, text in TABLES.items():
        last = archive(tmp_path / f"{SITE}-{name}.7z", filters, **{name: text})
    assert (source_at(last).name, read(last).items) == (SITE, expected)


def test_every_row_is_kept_or_counted(tmp_path, both_ways):
    posts = posts_xml(
        question(1), question(1, "Again"), question(2, DeletionDate="2020-01-01"), answer(3, 2),
        answer(4, 99), row(Id=5, PostTypeId=5, Body="Wiki"), row(Id=6, PostTypeId=42), row(),
        row(Id=7, ParentId=1, Body="No type"), question(8, Score="many"), row(Id=9, PostTypeId=2),
        question(10**30),
    )  # fmt: skip
    comments = table_xml("comments", row(Id=1, PostId=2, Text="?"), row(Id=2, Text="?"))
    reading = read(folder_of(tmp_path, Posts=posts, Comments=comments))
    assert [(c.title, len(c.posts)) for c in reading.contents] == [("Again", 2)]
    counts = {reason: entry.count for reason, entry in reading.report.left_out.items()}
    assert sum(counts.values()) == 12 - 2 + 2
    assert (counts[threads.ORPHAN_ANSWER], counts[threads.ORPHAN_COMMENT]) == (3, 2)


def test_any_text_is_read_as_an_xml_parser_reads_it(tmp_path):
    chance = random.Random(5)
    pieces = [*"a\\\"'<>&;#/= \n\té😀", "&amp;", "&#65;", "<row ", "]]>", "-->", "\\u0041"]
    bodies = ("x" + "".join(chance.choices(pieces, k=12)) for _ in range(500))
    xml = posts_xml(*(question(n, body=body) for n, body in enumerate(bodies, 1)))
    expected = [post.get("Body") for post in etree.fromstring(xml.encode())]
    assert [c.posts[0].html for c in read(folder_of(tmp_path, Posts=xml)).contents] == expected


def test_a_dump_cut_anywhere_is_refused(tmp_path, both_ways):
    whole = POSTS.encode()
    for length in range(0, len(whole), 7):
        with pytest.raises(SourceError, match=r"Posts\.xml .*(incomplete|empty, corrupt)"):
            read(write(tmp_path / SITE, {"Posts.xml": whole[:length]}))


def test_damage_never_crashes_the_reader(tmp_path):
    chance, outcomes = random.Random(2), set()
    for _ in range(300):
        data = bytearray(POSTS.encode())
        for _ in range(3):
            data[chance.randrange(len(data))] = chance.choice(b"<>\"'&#;\\\0\xff =/9")
        try:
            outcomes.add(len(read(write(tmp_path / SITE, {"Posts.xml": bytes(data)})).items))
        except SourceError:
            outcomes.add("refused")
    assert {2, "refused"} <= outcomes


def test_a_broken_dump_leaves_its_origin_and_the_others_are_indexed(tmp_path):
    index, site = Index(tmp_path / "index"), folder_of(tmp_path)
    index.index(site)
    write(tmp_path, {f"{SITE}/Posts.xml": POSTS[:-40], "other/Posts.xml": posts_xml(question(1))})
    with pytest.raises(IncompleteError, match="ends inside row 4, so the download is incomplete"):
        index.index(site, tmp_path / "other")
    assert {o.name: o.items for o in index.status().origins} == {SITE: 2, "other": 1}


def test_a_damaged_archive_is_named(tmp_path):
    whole = archive(tmp_path / "a.7z", [{"id": py7zr.FILTER_COPY}], **TABLES).read_bytes()
    for data, cause in ((whole[:-9], "incomplete"), (whole.replace(b"Thus", b"Thud"), "checksum")):
        with pytest.raises(SourceError, match=f"a.7z .*{cause}"):
            read(write(tmp_path, {"a.7z": data}) / "a.7z")


def test_bzip2_on_several_cores_gives_the_same_and_notices_damage(tmp_path, monkeypatch):
    posts = posts_xml(*(question(n, body=f"{n**9}" * 9) for n in range(1, 1500)))
    packed = bz2.compress(posts.encode(), 1)
    expected = read(folder_of(tmp_path, Posts=posts)).items
    monkeypatch.setattr(bzip, "PARALLEL_FROM_BYTES", 0)
    solid = archive(tmp_path / f"{SITE}.7z", [{"id": py7zr.FILTER_BZIP2}], Tags="x", Posts=posts)
    assert read(solid).items == expected
    assert read(write(tmp_path / "b" / SITE, {"Posts.xml.bz2": packed})).items == expected
    for data, cause in ((packed[:-999], "incomplete"), (packed[:999] + packed[1000:], "corrupt")):
        with pytest.raises(SourceError, match=cause):
            read(write(tmp_path / "c", {"Posts.xml.bz2": data}))


def test_an_abandoned_reader_lets_python_end_quietly(tmp_path):
    (tmp_path / "a").write_bytes(bz2.compress(random.Random(1).randbytes(100_000), 1) * 60)
    script = "from ilk.sources.streams import *; next(left := streams_in(Path('a'))[0].chunks())"
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_an_archive_member_is_never_a_path(tmp_path):
    path = tmp_path / "in" / "a.7z"
    path.parent.mkdir()
    with py7zr.SevenZipFile(path, "w") as file:
        file.writestr(POSTS, "Posts.xml")
        file.header.files_info.files[0]["filename"] = "../Posts.xml"
    assert len(read(path).items) == 2
    assert not list(tmp_path.rglob("Posts.xml"))


def test_entities_are_never_expanded(tmp_path):
    declared = POSTS.replace("<posts>", '<!DOCTYPE posts [<!ENTITY a "b">]><posts>')
    with pytest.raises(SourceError, match="declares XML entities"):
        read(folder_of(tmp_path, Posts=declared))
    undeclared = read(folder_of(tmp_path, Posts=POSTS.replace("Thus", "&a;")))
    assert undeclared.items["1"].posts[2].html == "<p>&a;.</p>"


@pytest.mark.parametrize("suffix", ["", ".gz"])
def test_an_endless_row_is_refused(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(xmlfile, "MAX_RECORD_BYTES", 1 << 20)
    save = SAVED_AS["gz"][0] if suffix else str.encode
    with pytest.raises(SourceError, match="record of over 1 MB"):
        read(folder_of(tmp_path, save, suffix, Posts=posts_xml(question(1, body="x" * 5_000_000))))


def test_a_bomb_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "FREE_EXPANSION_BYTES", 1 << 20)
    bomb = bz2.compress(posts_xml(question(1), " " * 5_000_000).encode())
    with pytest.raises(SourceError, match="expands to over 200 times"):
        read(write(tmp_path / SITE, {"Posts.xml.bz2": bomb}))
    with pytest.raises(SourceError, match="expands to over 2,000 times"):
        source_at(archive(tmp_path / "a.7z", Posts=bz2.decompress(bomb)))


def test_links_between_posts(tmp_path):
    links = table_xml("postlinks", row(Id=1, PostId=1, RelatedPostId=2, LinkTypeId=3))
    assert list(post_links(folder_of(tmp_path, Posts=POSTS, PostLinks=links))) == [(1, 2, 3)]
