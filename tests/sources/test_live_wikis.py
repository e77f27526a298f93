"""What a real wiki cannot be made to do on demand: fail, redirect, or be used by millions."""

import json
import random
import threading
import time
from email.utils import formatdate
from functools import cache
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import groupby
from operator import itemgetter
from urllib.parse import parse_qsl, urlsplit

import pytest

from ilk import Index
from ilk.errors import IncompleteError
from ilk.sources.livewiki import api, mirror

TOKEN = "s3cret.t0ken"


class MockWiki(HTTPServer):
    """Module n has `edits[n]` revisions and `uses[n]` users. `trouble` may answer in its place."""

    def __init__(self, name, modules):
        super().__init__(("127.0.0.1", 0), Handler)
        self.name, self.ids, self.edits, self.uses = name, range(1, modules + 1), {}, {}
        self.requests, self.headers, self.matrix = [], [], []
        self.trouble, self.history = lambda asked: None, cache(self._history)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.address = f"{self.url}/w/api.php"

    def answer(self, asked):
        if asked["action"] == "sitematrix":
            return self.matrix[int(asked.get("smcontinue", 0))]
        if "meta" in asked:
            general = {"wikiid": self.name, "server": self.url[5:], "articlepath": "/wiki/$1"}
            return {"query": {"general": general, "namespaces": {"828": {}} if self.ids else {}}}
        if "generator" in asked:
            info = {"contentmodel": "Scribunto"}
            rows = [
                info | {"pageid": n, "title": f"Module:M{n}", "lastrevid": self.edits.get(n, 1)}
                for n in self.ids
            ]
            return self.continued(asked, rows, 40, lambda some: some)
        return self.properties(asked, [int(n) for n in asked["pageids"].split("|")])

    def properties(self, asked, ids):
        prop = asked["prop"]
        if "content" in asked.get("rvprop", ""):
            rows = [(n, self.revision(n, self.edits.get(n, 1))) for n in ids]
        elif prop == "revisions":
            rows = self.history(*ids)
        else:
            by_title = sorted(ids, key=str) if prop == "transcludedin" else []
            rows = [(n, {}) for n in by_title for _ in range(self.uses.get(n, 0))]

        def pages(some):
            lists = {n: [row for _, row in own] for n, own in groupby(some, itemgetter(0))}
            return [{"pageid": n, prop: lists.get(n, [])} for n in ids]

        return self.continued(asked, rows, 500, pages)

    def _history(self, id):
        return [(id, self.revision(id, number)) for number in range(self.edits[id], 0, -1)]

    def revision(self, id, number):
        stamp = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(1e9 + number))
        facts = {"revid": number, "parentid": number - 1, "user": f"U{number % 7}"}
        return facts | {"timestamp": stamp, "slots": {"main": {"content": f"return {id}"}}}

    def continued(self, asked, rows, limit, pages):
        start = int(asked.get("from", 0))
        more = {"continue": {"from": str(start + limit)}} if start + limit < len(rows) else {}
        return {"query": {"pages": pages(rows[start : start + limit])}} | more

    def fetched(self):
        asked = (a["pageids"] for a in self.requests if "content" in a.get("rvprop", ""))
        return [int(n) for ids in asked for n in ids.split("|")]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        asked = dict(parse_qsl(urlsplit(self.path).query))
        self.server.headers.append(self.headers)
        if not (reply := self.server.trouble(asked)):
            self.server.requests.append(asked)
            reply = 200, {}, self.server.answer(asked)
        status, headers, body = reply
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def serve(monkeypatch):
    monkeypatch.delenv("ILK_WIKI_TOKEN", raising=False)
    started = []

    def start(name="xxwiki", modules=3):
        started.append(MockWiki(name, modules))
        threading.Thread(target=started[-1].serve_forever, args=[0.01], daemon=True).start()
        return started[-1]

    yield start
    for wiki in started:
        wiki.shutdown()
        wiki.server_close()


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr(api, "sleep", waited.append)
    return waited


@pytest.fixture
def index(tmp_path):
    return Index(tmp_path / "index")


def test_modules_come_in_batches_from_a_client_that_names_itself(serve, index):
    wiki = serve(modules=120)
    assert index.index(wiki.address, contact="Zoë <z@example.org>").items == 120
    assert index.show("xxwiki:Module:M7").url == f"{wiki.url}/wiki/Module:M7"
    assert len(wiki.requests) == 1 + 3 + 3 * 4
    assert {asked["maxlag"] for asked in wiki.requests} == {"5"}
    wiki.headers.clear()
    index.index()
    assert len(wiki.headers) == 1 + 3
    assert all("z@example.org" in headers["User-Agent"] for headers in wiki.headers)


def test_huge_counts_are_lower_bounds_and_spoil_no_other_count(serve, index):
    wiki, chance = serve(modules=12), random.Random(3)
    wiki.uses = {n: chance.choice([0, 3, 499, 500, 1234]) for n in wiki.ids}
    wiki.uses |= {2: 20_000, 3: 5000, 11: 5001}
    wiki.edits = {1: 9000, 2: 600}
    index.index(wiki.address)
    figures = {n: index.show(f"xxwiki:Module:M{n}").figures for n in wiki.ids}
    for n, uses in wiki.uses.items():
        found = figures[n].get("transclusions"), figures[n].get("transclusions_at_least")
        assert found == ((uses, None) if uses <= 5000 else (None, 5000))
    assert (figures[1]["edits_at_least"], figures[1].get("first_edit")) == (5000, None)
    assert (figures[2]["edits"], figures[2]["editors"]) == (600, 7)
    assert sum(asked.get("prop") == "transcludedin" for asked in wiki.requests) < 55


def test_an_interrupted_run_resumes(serve, index, waits):
    wiki = serve(modules=120)
    wiki.trouble = lambda asked: asked.get("pageids", "").startswith("101") and (502, {}, b"")
    with pytest.raises(IncompleteError, match=r"HTTP 502.*resumes"):
        index.index(wiki.address)
    assert (waits, index.status().items) == ([1, 2, 4, 8], 0)
    wiki.trouble, wiki.requests = lambda asked: None, []
    assert index.index(wiki.address).items == 120
    assert wiki.fetched() == list(range(101, 121))


def test_old_counts_are_renewed_without_fetching_the_text(serve, index, monkeypatch):
    wiki = serve()
    index.index(wiki.address)
    wiki.uses, wiki.requests, later = {1: 4}, [], time.time() + mirror.RECOUNT_SECONDS + 9
    monkeypatch.setattr(time, "time", lambda: later)
    index.index()
    assert (index.show("xxwiki:Module:M1").figures["transclusions"], wiki.fetched()) == (4, [])


def test_the_wiki_says_how_long_to_wait(serve, index, waits):
    wiki = serve()
    troubles = [
        (200, {"Retry-After": "7"}, {"error": {"code": "maxlag"}}),
        (429, {"Retry-After": "11"}, b""),
        (503, {"Retry-After": formatdate(time.time() + 60, usegmt=True)}, b""),
        (200, {"Content-Length": "99"}, b"{"),
    ]
    wiki.trouble = lambda asked: troubles and troubles.pop(0)
    assert index.index(wiki.address).items == 3
    assert waits == [7, 11, pytest.approx(60, abs=10), 1]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((200, {}, b"<html>Log in</html>"), "does not answer as MediaWiki"),
        ((200, {}, {"query": {"general": 3}}), "does not answer as MediaWiki"),
        ((200, {}, {"error": {"code": "readapidenied"}}), "readapidenied.*ILK_WIKI_TOKEN"),
        ((404, {}, b""), "HTTP 404"),
        ((429, {"Retry-After": "86400"}, b""), "HTTP 429.*again later"),
        ((200, {}, b" " * 3000), "sent over"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failing_wiki_keeps_its_modules(serve, index, monkeypatch, reply, cause):
    wiki = serve()
    index.index(wiki.address)
    wiki.trouble = lambda asked: reply
    monkeypatch.setattr(api, "MAX_RESPONSE_BYTES", 2000)
    with pytest.raises(IncompleteError, match=f"api.php .*{cause}"):
        index.index()
    assert index.status().items == 3


def test_an_endless_continuation_is_given_up(serve, index):
    wiki = serve()
    wiki.trouble = lambda asked: "generator" in asked and (200, {}, {"continue": {"from": "1"}})
    with pytest.raises(IncompleteError, match="repeats its continuation"):
        index.index(wiki.address)


def test_a_farm_is_its_public_wikis(serve, index):
    hub, first, bare, hidden = serve("hub"), serve("first"), serve("bare", 0), serve("hidden")
    hub.matrix = [
        {
            "sitematrix": {"count": 4, "0": {"site": [{"url": first.url}, {"url": bare.url}]}},
            "query-continue": {"sitematrix": {"smcontinue": "1"}},
        },
        {"sitematrix": {"specials": [{"url": hub.url}, {"url": hidden.url, "private": True}]}},
    ]
    summary = index.index(hub.address, farm=True)
    assert {o.name: o.items for o in summary.origins} == {"bare": 0, "first": 3, "hub": 3}
    assert summary.left_out["wiki without Scribunto"].examples == [bare.address]
    assert not hidden.requests


def test_each_wiki_of_a_list_fails_alone(serve, index, tmp_path):
    one, broken, two = serve("one"), serve("broken"), serve("two")
    broken.trouble = lambda asked: (403, {}, b"")
    lines = ["# ours", one.address, "", broken.address, f" {two.address}?action=help  # new"]
    (tmp_path / "wikis.txt").write_text("\r\n".join(lines), encoding="utf-16")
    with pytest.raises(IncompleteError, match="HTTP 403"):
        index.index(tmp_path / "wikis.txt")
    assert [origin.name for origin in index.status().origins] == ["one", "two"]
    (tmp_path / "wikis.txt").write_text(f"{one.address}\n{two.url}/wiki/Main")
    with pytest.raises(IncompleteError, match="line 2 is not the address of an api"):
        index.index(tmp_path / "wikis.txt")


def test_the_token_goes_to_its_hosts_alone_and_is_never_kept(serve, index, monkeypatch, caplog):
    own, other = serve("own"), serve("other")
    elsewhere = other.address.replace("127.0.0.1", "localhost")
    monkeypatch.setenv("ILK_WIKI_TOKEN", TOKEN)
    with pytest.raises(IncompleteError, match=r"set ILK_WIKI_TOKEN_HOSTS=127\.0\.0\.1"):
        index.index(own.address)
    monkeypatch.setenv("ILK_WIKI_TOKEN_HOSTS", "example.org, 127.0.0.1")
    caplog.set_level("DEBUG")
    index.index(own.address.replace("//", f"//ann:{TOKEN}@") + f"?token={TOKEN}", elsewhere)
    assert {headers["Authorization"] for headers in own.headers} == {f"Bearer {TOKEN}"}

    asked = "?action=query&meta=siteinfo"
    for reply in (
        (302, {"Location": elsewhere + asked}, b""),
        (302, {"Location": other.address + asked}, b""),
        (200, {}, {"error": {"code": "bad", "info": f"{TOKEN} has expired"}}),
    ):
        own.trouble = lambda asked, reply=reply: reply if "meta" in asked else (403, {}, b"")
        with pytest.raises(IncompleteError) as failure:
            index.index(own.address)
        assert TOKEN not in str(failure.value)
    assert {headers["Authorization"] for headers in other.headers} == {None}
    assert TOKEN not in caplog.text
    assert TOKEN not in repr(index.snapshot().manifest)
    assert not any(TOKEN.encode() in p.read_bytes() for p in index.path.rglob("*") if p.is_file())


def test_a_token_is_not_for_lookalike_hosts_or_plain_http(monkeypatch):
    monkeypatch.setenv("ILK_WIKI_TOKEN", TOKEN)
    monkeypatch.setenv("ILK_WIKI_TOKEN_HOSTS", "wiki.example")
    hosts = ("wiki.example", "de.wiki.example", "notwiki.example", "wiki.example.test")
    assert [api.token_for(f"https://{host}/api.php") for host in hosts] == [TOKEN, TOKEN, "", ""]
    with pytest.raises(api.SourceError, match="unencrypted"):
        api.token_for("http://wiki.example/api.php")


def test_removing_a_wiki_erases_what_was_fetched(serve, index):
    index.index(serve().address)
    assert any((index.path / "state").rglob("1"))
    index.remove("xxwiki")
    assert not any((index.path / "state").iterdir())
