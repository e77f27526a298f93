"""Indexed HTML, made safe to show. The sanitiser always has the last word."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from html import escape
from urllib.parse import urljoin

import nh3
from markupsafe import Markup
from selectolax.lexbor import LexborHTMLParser, LexborNode

from ilk.escaping import web_address
from ilk.index import Index
from ilk.items import Item
from ilk.sources.pages import is_too_deep
from ilk.text.html import post_text
from ilk.text.languages import LANGUAGE_NUMBERS, canonical_language
from ilk.web.highlighting import CLASSES, coloured
from ilk.web.rendering import item_address

# Following a link to an answer can take tens of milliseconds. Further links are left as they are.
_LINKS_FOLLOWED = 200
_STATED_LANGUAGE = re.compile(r"\blang(?:uage)?-([\w+#-]+)")
_TAGS = """a b blockquote br code dd del div dl dt em h1 h2 h3 h4 h5 h6 hr i kbd li ol p pre s span
    strike strong sub sup table tbody td tfoot th thead tr ul""".split()
_cleaner = nh3.Cleaner(
    tags=set(_TAGS),
    attributes={"a": {"href", "title"}, "ol": {"start"}, "td": {"colspan"}, "th": {"colspan"}},
    allowed_classes={"span": set(CLASSES.values()), "a": {"outside", "image"}},
    url_schemes={"http", "https"},
    url_relative=lambda link: link if link.startswith("/item?") else None,
    link_rel="noopener noreferrer nofollow",
)


@dataclass(frozen=True)
class Setting:
    """What a piece of HTML takes from its item: where its links lead, and its code's language."""

    target: Callable[[str], str]
    language: str

    @classmethod
    def of(cls, index: Index, item: Item) -> Setting:
        @cache
        def target(link: str) -> str:
            if target.cache_info().currsize < _LINKS_FOLLOWED and (
                place := index.follow(link, item.id)
            ):
                return item_address(place.id, anchor=place.anchor)
            with suppress(ValueError):
                return web_address(urljoin(web_address(item.url), link))
            return ""

        return cls(target, item.language or language_among(item.tags))


def language_among(tags: Iterable[str]) -> str:
    return next((name for name in map(canonical_language, tags) if name in LANGUAGE_NUMBERS), "")


def safe_html(html: str, setting: Setting) -> Markup:
    """With code coloured, links to indexed items kept local, and a link in place of each image."""
    if is_too_deep(html):
        return Markup("<pre>{}</pre>").format(post_text(html))
    tree = LexborHTMLParser(f"<body>{html}")
    # Inner nodes first, while they are still in the tree.
    for node in reversed(tree.css("img")):
        _replace_image(node)
    for node in tree.css("a"):
        target = setting.target(link) if (link := (node.attrs.get("href") or "").strip()) else ""
        if not target:
            node.unwrap()
            continue
        node.attrs["href"] = target
        if node.attrs.get("class") != "image":
            node.attrs["class"] = "" if target.startswith("/") else "outside"
    for node in reversed(tree.css("pre:not(pre pre)")):
        code = coloured(node.text(), _stated_language(node) or setting.language)
        node.inner_html = f"<code>{code}</code>"
    return Markup(_cleaner.clean(tree.body.inner_html or "" if tree.body else ""))


def _replace_image(image: LexborNode) -> None:
    alt = (image.attrs.get("alt") or "").removeprefix("enter image description here")
    label = f"Image: {alt}" if alt else "Image"
    if image.parent and image.parent.tag == "a":
        image.parent.attrs["class"] = "image"
        image.replace_with(label)
    else:
        link = f'<a class="image" href="{escape(image.attrs.get("src") or "")}">{escape(label)}</a>'
        image.replace_with(LexborHTMLParser(link).css("a")[0])


def _stated_language(block: LexborNode) -> str:
    classes = (node.attrs.get("class") or "" for node in (block, *block.css("code")))
    stated = _STATED_LANGUAGE.search(" ".join(classes))
    return stated[1] if stated else ""
