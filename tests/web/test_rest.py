import base64
from concurrent.futures import ThreadPoolExecutor

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from schemathesis.specs.openapi import checks
from servers import serving

from ilk import Index, limits


@pytest.mark.parametrize(
    ("address", "command"),
    [
        ("search?q=deployment&n=2", "search deployment -n 2"),
        ("suggest?q=roll", "suggest roll"),
        ("correct?q=deploymnet", "correct deploymnet"),
        ("similar?id=awiki:Module:Box", "similar awiki:Module:Box"),
        ("families", "families"),
        ("show?id=site:1", "show site:1"),
        ("tag?q=mount", "tag mount"),
        ("api?q=add+a+book", "api add a book"),
        ("repos?topic=django", "repos django"),
        ("status", "status"),
    ],
)
def test_a_route_gives_what_the_command_gives(client, index, ilk, address, command):
    expected = ilk(*command.split(), "--json", "--index", index.path).json
    assert expected
    assert client.get(f"/api/{address}").json() == expected


def test_pages_of_hits_follow_one_another(client):
    def ids(**paging):
        return [hit["id"] for hit in client.get("/api/search", params=paging).json()]

    assert ids(q="volume", n=10) + ids(q="volume", n=20, offset=10) == ids(q="volume", n=0)
    assert len(ids(q="volume", n=0)) == 25


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        ("search", 400, "q is missing"),
        ("search?q=a&orign=site", 400, "no argument 'orign'"),
        (f"search?q=a&n={limits.ROWS + 1}", 400, "n is wrong"),
        ("search?q=" + "a" * (limits.QUERY_CHARACTERS + 1), 400, "q is wrong"),
        ("search?q=" + "a" * limits.ADDRESS_BYTES, 414, "address is over"),
        ("search?q=a&origin=absent", 404, "no origin 'absent'"),
        ("show?id=site:99", 404, "no item"),
        ("index", 404, "nothing at"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_error_is_json_with_its_status(client, address, status, cause):
    response = client.get(f"/api/{address}")
    assert response.status_code == status
    assert cause in response.json()["error"]


def test_a_large_body_is_refused(client):
    assert client.post("/api/similar", json={"text": "x" * limits.BODY_BYTES}).status_code == 413


def test_no_argument_is_taken_for_a_path(client, index):
    file, folder = index.path.parent / "shop/cart.py", index.path.parent / "shop"
    for address in (f"similar?id={file}", f"compare?a={file}&b={file}", f"topics?id={folder}"):
        assert client.get(f"/api/{address}").status_code == 404
    assert client.get("/api/topics?id=shop").json()[0]["topics"][0]["topic"] == "django"


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "rebound.example"},
        {"x-forwarded-for": "192.0.2.1"},
        {"sec-fetch-site": "cross-site"},
    ],
)
def test_without_a_token_only_this_machine_is_served(client, headers):
    assert client.get("/api/status", headers=headers).status_code == 403


def test_another_address_needs_a_token(ilk):
    refused = ilk("serve", "--host", "0.0.0.0", status=2, env={"ILK_TOKEN": ""})
    assert "ILK_TOKEN" in refused.stderr


def test_with_a_token_every_request_must_carry_it(index):
    basic = "Basic " + base64.b64encode(b"anyone:sesame").decode()
    with serving(index.path, "--token", "sesame") as client:
        for given_as, status in (
            ("", 401),
            ("Bearer no", 401),
            ("Bearer sesame", 200),
            (basic, 200),
        ):
            headers = {"authorization": given_as, "host": "ilk.example"}
            assert client.get("/", headers=headers).status_code == status


def test_commits_are_seen_and_answered_throughout_and_nothing_is_written(tmp_path, write_files):
    index = Index(tmp_path / "index")
    with serving(index.path) as client, ThreadPoolExecutor() as pool:
        assert "ilk index" in client.get("/").text
        assert client.get("/api/search?q=walrus").status_code == 404
        index.index(write_files("first", {"a.py": "walrus = 1"}))
        writer = pool.submit(index.index, write_files("second", {"b.py": "walrus = 2"}))
        while not writer.done():
            assert len(client.get("/api/search?q=walrus").json()) in (1, 2)
        before = sorted(index.path.rglob("*"))
        assert len(client.get("/api/search?q=walrus").json()) == 2
        assert {client.get(f"/api/{verb}").status_code for verb in ("families", "repos")} == {200}
        assert sorted(index.path.rglob("*")) == before


def test_every_route_keeps_to_its_description(client):
    schema = schemathesis.openapi.from_dict(client.get("/openapi.json").json())
    conformance = [
        schemathesis.checks.not_a_server_error,
        checks.status_code_conformance,
        checks.content_type_conformance,
        checks.response_schema_conformance,
    ]
    operations = [found.ok() for found in schema.get_all_operations()]
    assert len(operations) >= 20
    for operation in operations:

        @settings(max_examples=15, suppress_health_check=list(HealthCheck))
        @given(operation.as_strategy())
        def check(case):
            case.call_and_validate(str(client.base_url), checks=conformance, timeout=120)

        check()
