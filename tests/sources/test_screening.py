import json
import random

import pytest
from sources_read import read, write

from ilk.sources import screening
from ilk.sources.addresses import without_credentials

HEADER = "-----BEGIN RSA PRIVATE" + " KEY-----"
KEY = f"{HEADER}\n{'Ab1/' * 16}\n{'Cd2+' * 16}\n"
ENCRYPTED = KEY.replace("\n", "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0F\n\n", 1)
NOISE = random.Random(1).randbytes(3000)

LEFT_OUT = {
    ".env": ("A=1", screening.SECRET),
    ".env.production": ("A=1", screening.SECRET),
    "prod.env": ("A=1", screening.SECRET),
    "id_ed25519": ("", screening.SECRET),
    "credentials.json": ("{}", screening.SECRET),
    ".aws/config": ("", screening.SECRET),
    "server.pem": (KEY, screening.SECRET),
    "old.pem": (ENCRYPTED, screening.SECRET),
    "wide.txt": (KEY.encode("utf-16"), screening.SECRET),
    "account.json": (json.dumps({"private_key": KEY}), screening.SECRET),
    "Key.java": ('s = "' + KEY.replace("\n", '\\n" +\n    "'), screening.SECRET),
    "hosts.yml": (f"oauth_token: gho_{'a1' * 18}", screening.SECRET),
    "logo.png": ("", screening.BINARY),
    "blob": (NOISE, screening.BINARY),
    "video.ts": (NOISE, screening.BINARY),
    "unmarked.py": ("x = 1\n".encode("utf-16-le"), screening.UNMARKED_UTF16),
    "app.min.js": ("x", screening.MINIFIED),
    "bundle.js": ("/* MIT\n */\n" + "function a(b,c){return b+c};" * 200, screening.MINIFIED),
    "export.xml": ('<mediawiki xml:lang="en">', screening.DUMP),
    "site/Posts.xml": ('<?xml version="1.0"?>\n<posts>\n  <row Id="1"/>', screening.DUMP),
    "rows.csv": ("id,title", screening.TABLE),
}
KEPT = {
    "pem.py": f'HEADER = "{HEADER}"\nFOOTER = "{HEADER.replace("BEGIN", "END")}"\n',
    "secrets.py": "import random",
    "id_rsa.pub": "ssh-rsa AAAA",
    "id_rsa_parser.c": "int x;",
    "environment.yml": "name: x",
    "line.py": "x = [" + "1," * 500_000 + "]",
    "icon.js": "var a = 1;\nvar icon = '" + "QUJD" * 5000 + "';\n",
    "nul.js": "var separator = '\0';\n" + "var other = 1;\n" * 5,
    "resources/Posts.xml": "<mapper/>",
}


@pytest.mark.parametrize("name", LEFT_OUT)
def test_left_out_with_its_reason(tmp_path, name):
    data, reason = LEFT_OUT[name]
    reading = read(write(tmp_path, {name: data, "main.py": ""}))
    assert set(reading.items) == {"main.py"}
    assert list(reading.report.left_out) == [reason]


@pytest.mark.parametrize("name", KEPT)
def test_look_alikes_are_kept(tmp_path, name):
    assert read(write(tmp_path, {name: KEPT[name], "main.py": ""})).items[name].text == KEPT[name]


@pytest.mark.parametrize(
    ("address", "stored"),
    [
        ("https://ann:p@ss@example.org/a@b", "https://example.org/a@b"),
        ("https://example.org/?q=1&access_token=x&n=2", "https://example.org/?q=1&n=2"),
        ("https://example.org/a?sig=x&X-Amz-Signature=y", "https://example.org/a"),
        ("https://example.org/a?token=x#part", "https://example.org/a#part"),
        ("https://example.org/?author=ann&key=k#a", "https://example.org/?author=ann&key=k#a"),
        ("git@example.org:a/b.git", "git@example.org:a/b.git"),
    ],
)
def test_addresses_lose_credentials_and_nothing_else(address, stored):
    assert without_credentials(address) == stored
