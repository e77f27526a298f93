"""The map as one HTML file that needs no server and no network."""

import re
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

import msgspec

from ilk.clusters.results import Map
from ilk.escaping import web_address

_MODULES = ("elements", "items", "painting", "plane", "gestures", "sidebar", "map")
_IMPORT = re.compile(r"^import .*\n", re.MULTILINE)
_START = """
const data = JSON.parse(document.getElementById("data").textContent);
const onOpen = ({url}) => url && window.open(url, "_blank", "noopener");
mount(document.body, data, {onOpen, noise: document.body.dataset.noise === "True"});
"""
_FILL_THE_WINDOW = ":root { color-scheme: light dark } body { margin: 0; height: 100dvh }"
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; script-src {script_hash}; style-src {style_hash}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>ilk map</title>
<style>{style}</style>
<script type="application/json" id="data">{data}</script>
<script type="module">{script}</script>
<body data-noise="{noise}"><noscript>The map needs JavaScript.</noscript></body>
</html>
"""


def map_page(points: Map, noise: bool) -> bytes:
    # Joined into one, the modules need no imports.
    script = _IMPORT.sub("", "".join(_static(f"{name}.js") for name in _MODULES)) + _START
    style = _static("map.css") + _FILL_THE_WINDOW
    linked = msgspec.structs.replace(points, urls=[*map(_link, points.urls)])
    # Without a "<", no title can end the element that holds the data.
    data = msgspec.json.encode(linked).decode().replace("<", "\\u003c")
    hashes = {"script_hash": _hash(script), "style_hash": _hash(style)}
    return _PAGE.format(script=script, style=style, data=data, noise=noise, **hashes).encode()


def _link(url: str) -> str:
    """A web address or a local file. Nothing else may be opened."""
    is_local = Path(url).is_absolute() and not url.startswith(("//", "\\\\"))
    return Path(url).as_uri() if is_local else web_address(url)


def _static(name: str) -> str:
    return (files("ilk.clusters") / "static" / name).read_text("utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
