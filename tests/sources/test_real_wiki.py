import httpx
import pytest
from dumps import page, revision, wiki_xml
from real_wiki import real_wiki

from ilk import Index
from ilk.errors import IncompleteError
from ilk.sources.livewiki import api, queries
from ilk.sources.mediawiki.usage import count_uses

BASE = "return {name = function() return 'Größe' end}"
BOX = "local base = require('Module:Basis')\nreturn {show = function() return base.name() end}"
PAGES = [
    page(
        "Modul:Basis", "return {}", revision("return {1}", 2, "Bo", minor=True), revision(BASE, 3)
    ),
    page("Modul:Kasten", BOX),
    *(page(f"Modul:Daten/{n}", f"return {{'{'x' * 15_000}', {n}}}") for n in range(4)),
    page("Modul:Kasten/Doku", "Zeigt einen Kasten."),
    page("Vorlage:Kasten", "<includeonly>{{#invoke:Kasten|show}}</includeonly>"),
    page("Berlin", "{{Kasten}} {{kasten}} [[Modul:Kasten]]"),
    page("Bonn", "{{Vorlage:Kasten}}"),
    page("Ulm", "{{#aufrufen:Basis|name}} <!-- {{Kasten}} --> <nowiki>{{Kasten}}</nowiki>"),
]


@pytest.fixture(scope="module")
def wiki(tmp_path_factory):
    with real_wiki(tmp_path_factory.mktemp("wiki")) as wiki:
        wiki.script("importDump", stdin=wiki_xml(*PAGES, template="Vorlage", module="Modul"))
        wiki.script("runJobs")
        yield wiki


def edit(wiki, title, text):
    form = {"action": "edit", "format": "json", "title": title, "text": text, "token": "+\\"}
    assert httpx.post(wiki.address, data=form).json()["edit"]["result"] == "Success"


def figures(index, title, *names):
    return [index.show(f"dewiki:Modul:{title}").figures.get(name) for name in names]


def test_a_real_wiki_and_its_dump_agree_and_later_runs_fetch_only_changes(
    wiki, tmp_path, monkeypatch
):
    live, dumped, fetched = Index(tmp_path / "live"), Index(tmp_path / "dumped"), []
    summary = live.index(wiki.address, contact="ann@example.org")
    assert (summary.items, [o.name for o in summary.origins]) == (6, ["dewiki"])
    assert [left.examples for left in summary.left_out.values()] == [["Modul:Kasten/Doku"]]
    assert live.show("dewiki:Modul:Basis").text == BASE
    assert httpx.get(live.show("dewiki:Modul:Daten/3").url + "?action=raw").text.endswith("3}")
    assert figures(live, "Basis", "edits", "major_edits", "editors") == [3, 2, 2]
    assert figures(live, "Basis", "transclusions", "links", "language_links") == [3, 0, 0]
    assert figures(live, "Kasten", "transclusions", "links", "edits") == [2, 1, 1]

    dump = tmp_path / "dewiki-pages-meta-history.xml"
    dump.write_text(wiki.script("dumpBackup", "--full", "--quiet"), encoding="utf-8")
    assert dumped.index(dump).items == 6
    for key, uses in count_uses(dumped.snapshot().notes("dewiki")).items():
        offline, online = dumped.show(f"dewiki:{key}"), live.show(f"dewiki:{key}")
        assert offline.text == online.text
        assert offline.figures | uses | {"language_links": 0} == online.figures

    ask = queries.newest_revisions
    monkeypatch.setattr(queries, "newest_revisions", lambda *a: fetched.extend(a[1]) or ask(*a))
    assert (live.index().updated, fetched) == (0, [])
    edit(wiki, "Modul:Basis", f"{BASE} -- eins")
    edit(wiki, "Modul:Basis", f"{BASE} -- zwei")
    edit(wiki, "Jena", "{{Kasten}}")
    wiki.script("deleteBatch", stdin="Modul:Daten/0\n")
    summary = live.index()
    assert (summary.updated, summary.removed, len(fetched)) == (2, 1, 1)
    assert live.show("dewiki:Modul:Basis").text.endswith("zwei")
    assert figures(live, "Basis", "edits", "editors", "transclusions") == [5, 3, 4]


def test_the_wikis_own_lag_error_is_waited_out(wiki, tmp_path, monkeypatch):
    waits = []

    def recover(seconds):
        waits.append(seconds)
        monkeypatch.setattr(api, "MAX_WAIT_SECONDS", 0)

    monkeypatch.setattr(api, "MAX_LAG", -2)  # below any real lag
    monkeypatch.setattr(api, "sleep", recover)
    with pytest.raises(IncompleteError, match=r"is busy \(maxlag\)\. Run the command again"):
        Index(tmp_path / "live").index(wiki.address)
    assert waits == [5]


def test_a_wiki_without_a_site_matrix_is_no_farm(wiki, tmp_path):
    with pytest.raises(IncompleteError, match=r"sitematrix\. Leave out --farm"):
        Index(tmp_path / "live").index(wiki.address, farm=True)
