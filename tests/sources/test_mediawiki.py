import bz2
import gzip
import random
import re

import pytest
from dumps import archive, page, revision, wiki_xml
from sources_read import read, source_at, write

from ilk import Index
from ilk.errors import SourceError
from ilk.sources.mediawiki import splitting
from ilk.sources.mediawiki.site import NO_TEXT
from ilk.sources.mediawiki.usage import count_uses

DAY = 86_400
NEW_YEAR = 1_577_836_800
LUA = "if a < b and c then\n\treturn 'é&amp;'\nend"
EDITS = [revision("v1"), revision(LUA, 9, "Bo"), revision("v2", 5, "Bo", minor=True)]
WIKI = wiki_xml(page("Main", "Hi"), page("Module:A & b", *EDITS), page("Module:C", "return 1"))
WHOLE = "xxwiki-pages-articles.xml"


def saved(tmp_path, data, name="dump.xml"):
    return write(tmp_path, {name: data}) / name


@pytest.fixture(params=["one part", "many parts"])
def both_ways(request, monkeypatch):
    if request.param == "many parts":
        for name in ("PART_BYTES", "SHARE_BYTES", "CHUNK_BYTES"):
            monkeypatch.setattr(splitting, name, 50)


def test_the_newest_revision_counts_and_the_history_gives_figures(tmp_path, both_ways):
    module = read(saved(tmp_path, WIKI)).items["Module:A & b"]
    assert (module.text, module.language) == (LUA, "lua")
    assert module.url == "https://xxwiki.example.org/wiki/Module:A_%26_b"
    dates = {"first_edit": NEW_YEAR, "modified": NEW_YEAR + 8 * DAY}
    assert module.figures == dates | {"edits": 3, "major_edits": 2, "editors": 2}


def test_a_dump_without_history_says_nothing_of_edits(tmp_path):
    [module] = read(saved(tmp_path, wiki_xml(page("Module:A", "return 1")))).contents
    assert module.figures == {"modified": NEW_YEAR}


def prefixed(xml):
    return re.sub(r"<(/?)(?=[a-z])", r"<\1ns0:", xml).replace("xmlns=", "xmlns:ns0=")


SAVED_AS = {
    "mark": WIKI.encode("utf-8-sig"),
    "utf-16": WIKI.encode("utf-16"),
    "latin-1": f'<?xml version="1.0" encoding="ISO-8859-1"?>{WIKI}'.encode("latin-1"),
    "crlf": WIKI.replace("\n", "\r\n"),
    "gz": gzip.compress(WIKI.encode()),
    "bz2 streams": bz2.compress(WIKI[:300].encode()) + bz2.compress(WIKI[300:].encode()),
    "schema 0.9": WIKI.replace("0.11", "0.9"),
    "unknown elements": WIKI.replace("</revision>", "<x a='1'><y/></x></revision><upload/>"),
    "forbidden": WIKI.replace("then", "th&#x0E;e\x0cn"),
    "no namespace numbers": re.sub(r"<ns>\d+</ns>", "", WIKI),
    "prefixed": prefixed(WIKI),
    "a page for each revision": wiki_xml(
        *(page("Module:A & b", edit) for edit in EDITS), page("Module:C", "return 1")
    ),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_any_way_of_saving_gives_the_same_modules(tmp_path, form, both_ways):
    found, expected = (read(saved(tmp_path, data)).items for data in (SAVED_AS[form], WIKI))
    assert found["Module:A & b"] == expected["Module:A & b"]
    assert found["Module:C"].text == "return 1"


def test_an_archive_and_a_file_without_siteinfo(tmp_path):
    assert len(read(archive(tmp_path / "a.7z", history=WIKI)).items) == 2
    bare = saved(tmp_path, re.sub("<siteinfo>.*</siteinfo>", "", WIKI), "my:wiki.xml")
    assert (source_at(bare).name, read(bare).items["Module:C"].url) == ("my-wiki", str(bare))


def test_modules_are_told_by_number_and_model_and_the_rest_is_counted(tmp_path):
    hidden = re.sub("<text.*</text>", '<text deleted="deleted" />', revision("x", 2))
    models = {"Doku": "wikitext", "s.css": "sanitized-css", "d.json": "json", "doc": "Scribunto"}
    xml = wiki_xml(
        *(page(f"Modul:A/{name}", revision("x", model=model)) for name, model in models.items()),
        page("Modul:Gone", hidden),
        page("Modul:Older", "return 1", hidden),
        page("Module:Article", "x").replace("828", "0"),
        page("User:Ann/tool", revision("return 2", model="Scribunto")),
        module="Modul",
    )
    reading = read(saved(tmp_path, xml))
    assert set(reading.items) == {"Modul:A/doc", "Modul:Older", "User:Ann/tool"}
    assert reading.left_out["Modul:Gone"] == NO_TEXT
    others = {"Modul:A/Doku", "Modul:A/s.css", "Modul:A/d.json", "Module:Article"}
    assert set(reading.left_out) == others | {"Modul:Gone", "Modul:Older"}


def test_of_one_page_in_several_files_the_newest_counts(tmp_path):
    files = {f"{day}.xml": wiki_xml(page("Module:A", revision(f"v{day}", day))) for day in (2, 9)}
    index = Index(tmp_path / "index")
    for name in sorted(files, reverse=True):
        index.index(saved(tmp_path, files[name], name))
    assert (index.status().items, index.show("xxwiki:Module:A").text) == (1, "v9")


def test_a_dump_cut_anywhere_is_refused(tmp_path, both_ways):
    for length in range(12, len(WIKI) - 2, 13):
        with pytest.raises(SourceError, match=r"dump\.xml ends .*download is incomplete"):
            read(saved(tmp_path, WIKI[:length]))


def test_damage_never_crashes_the_reader(tmp_path):
    chance, outcomes = random.Random(4), set()
    for _ in range(300):
        data = bytearray(WIKI.encode())
        data[chance.randrange(len(data))] = chance.choice(b'<>"&#\0\xff /9')
        try:
            outcomes.add(len(read(saved(tmp_path, bytes(data))).items))
        except SourceError:
            outcomes.add("refused")
    assert {2, "refused"} <= outcomes


def test_entities_are_never_expanded(tmp_path):
    secret = saved(tmp_path, "hidden", "secret")
    declaration = f'<!DOCTYPE mediawiki [<!ENTITY a SYSTEM "{secret.as_uri()}">]>'
    for start, cause in ((declaration, "declares XML entities"), ("", "corrupt in page")):
        with pytest.raises(SourceError, match=cause):
            read(saved(tmp_path, start + WIKI.replace("return 1", "&a;")))


DEFINITIONS = [
    page("Module:Base", "return {} -- require('Module:Unused')"),
    page("Module:Box", "local b = require [[Module:Base]]\nmw.loadData('Module:Box/data')"),
    page("Module:Box/data", "require('Module:Box')"),
    page("Module:Unused", "return {}"),
    page("Template:Box", "<includeonly>{{#invoke: box |show}}</includeonly>"),
    page("Template:Big box", "<includeonly>{{Box}}</includeonly><noinclude>{{Help}}</noinclude>"),
    page("Template:Help", "<includeonly>{{#invoke:Unused|f}}</includeonly>"),
    page("Template:B", "#REDIRECT [[Template:Big box]]", redirect="Template:Big box"),
]
ARTICLES = [
    page("One", "{{big_box|a={{Box}}}} [[Module:Base|see]]", id=1),
    page("Two", "{{B}}", id=2),
    page("Three", "{{#invoke:Base|f}} <!-- {{Box}} --> <nowiki>{{Box}}</nowiki> {{{Box}}}", id=3),
    page("Four", "{{Box}}", revision("No longer", 2), id=4),
]


def uses(tmp_path, files):
    index = Index(tmp_path / "index")
    index.index([saved(tmp_path, data, name) for name, data in files.items()])
    counted = count_uses(index.snapshot().notes("xxwiki"))
    return {key[7:]: (found["transclusions"], found["links"]) for key, found in counted.items()}


# Unused is shown by Template:Big box itself, through its <noinclude>.
USES = {"Base": (3, 1), "Box": (2, 0), "Box/data": (2, 0), "Unused": (1, 0)}


def test_uses_are_counted_through_templates_redirects_and_requires(tmp_path):
    assert uses(tmp_path, {WHOLE: wiki_xml(*DEFINITIONS, *ARTICLES)}) == USES


def test_a_wiki_in_pieces_is_counted_once_it_is_whole(tmp_path):
    first = {"xxwiki-pages-articles1.xml-p1p2": wiki_xml(*ARTICLES[:2])}
    second = {"xxwiki-pages-articles2.xml-p3p9": wiki_xml(*ARTICLES[2:], *DEFINITIONS)}
    assert uses(tmp_path, second) == {}
    assert uses(tmp_path, first) == USES


def test_two_dumps_of_one_wiki_do_not_count_a_page_twice(tmp_path):
    xml = wiki_xml(*DEFINITIONS, *ARTICLES)
    assert uses(tmp_path, {WHOLE: xml, f"old-{WHOLE}": xml}) == USES


def test_a_partial_export_says_nothing_of_use(tmp_path):
    assert uses(tmp_path, {"export.xml": wiki_xml(*DEFINITIONS, ARTICLES[0])}) == {}


def multistream(folder, spoil=lambda stream: stream):
    head, _, foot = wiki_xml("\0").partition("\0")
    data, lines = bz2.compress(head.encode()), ""
    for number, xml in enumerate([ARTICLES[0], *DEFINITIONS, ARTICLES[1]]):
        lines += f"{len(data)}:{number}:{re.search('<title>(.*)</title>', xml)[1]}\n"
        data += (spoil if number == 0 else bytes)(bz2.compress(xml.encode()))
    saved(folder, bz2.compress(lines.encode()), "xxwiki-multistream-index.txt.bz2")
    return saved(folder, data + bz2.compress(foot.encode()), "xxwiki-multistream.xml.bz2")


def test_with_its_index_only_the_streams_of_modules_and_templates_are_unpacked(tmp_path):
    dump = multistream(tmp_path, spoil=lambda stream: stream[:20] + bytes(len(stream) - 20))
    reading = read(dump)
    assert set(reading.items) == {f"Module:{name}" for name in USES}
    assert count_uses(reading.report.notes) == {}
    assert read(tmp_path / "xxwiki-multistream-index.txt.bz2").items == reading.items
    (tmp_path / "xxwiki-multistream-index.txt.bz2").unlink()
    with pytest.raises(SourceError, match="Download it again"):
        read(dump)


def test_skipping_streams_does_not_hide_a_short_download(tmp_path):
    whole = multistream(tmp_path).read_bytes()
    for missing in (5, 100, 900):
        with pytest.raises(SourceError, match="download is incomplete"):
            read(saved(tmp_path, whole[:-missing], "xxwiki-multistream.xml.bz2"))
