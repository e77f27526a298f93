"""What a wiki says of itself, in a dump's `<siteinfo>` or through its API."""

import re
from dataclasses import dataclass, field
from urllib.parse import quote, urlsplit

from ilk.items import Content
from ilk.sources.addresses import without_credentials

ARTICLES, TEMPLATES, MODULES = 0, 10, 828
SCRIBUNTO = "Scribunto"
NO_TEXT = "module whose text is deleted or not given"

_CANONICAL_NAMES = {TEMPLATES: "Template", MODULES: "Module"}
_SISTER_PROJECT = re.compile(r"wik(?:tionary|i(?:books|news|quote|source|versity|voyage))$")
_WIKIPEDIA = re.compile(r"[a-z]{2,3}(?:_[a-z]+)*wiki")
_BEFORE_TITLE = re.compile(r".*?(?:[?&]title=|\.php/|[^/]/wiki/)|.*//.*/")
_OTHER_MODELS = {
    "wikitext": "documentation or other wikitext",
    "css": "CSS",
    "sanitized-css": "CSS",
    "json": "JSON",
    "javascript": "JavaScript",
}


@dataclass(frozen=True)
class Site:
    """`pages` is the address of any page, with `$1` for its title; empty if it is unknown."""

    dbname: str = ""
    language: str = ""
    pages: str = ""
    namespaces: dict[int, str] = field(default_factory=dict)
    is_case_sensitive: bool = False

    @property
    def about(self) -> dict[str, str]:
        url = self.pages.partition("$1")[0]
        facts = {"url": url, "language": self.language, "project": self._project()}
        return {name: value for name, value in facts.items() if value}

    def names_of(self, namespace: int) -> set[str]:
        """The English name of a namespace works on every wiki, beside the local one."""
        canonical = _CANONICAL_NAMES[namespace]
        return {canonical, self.namespaces.get(namespace) or canonical}

    def module(self, title: str, text: str, figures: dict[str, float], path: str = "") -> Content:
        address = self.pages.replace("$1", quote(title.replace(" ", "_"), safe=":/(),"))
        return Content(
            key=title,
            kind="code",
            title=title,
            text=text,
            url=address or path,
            language="lua",
            figures=figures,
        )

    def _project(self) -> str:
        if sister := _SISTER_PROJECT.search(self.dbname):
            return sister[0]
        labels = _host(self.pages).split(".")
        if len(labels) < 2 or labels[-1].isdigit():
            return "wikipedia" if _WIKIPEDIA.fullmatch(self.dbname) else ""
        # Wikia is Fandom's old name, and wikimedia.org houses unrelated projects.
        return {"wikia": "fandom", "wikimedia": labels[0]}.get(labels[-2], labels[-2])


def page_addresses(main_page: str, base_url: str) -> str:
    """The pattern of a wiki's addresses, from the user's option or else from its main page's."""
    if base_url := without_credentials(base_url):
        if "$1" in base_url:
            return base_url
        return base_url + ("$1" if base_url.endswith(("/", "=")) else "/$1")
    start = _BEFORE_TITLE.match(without_credentials(main_page))
    return start[0] + "$1" if start else ""


def not_a_module(model: str) -> str:
    """Why a page of the module namespace with that content model is left out."""
    return f"{_OTHER_MODELS.get(model, 'other content')} in the module namespace"


def _host(address: str) -> str:
    try:
        return urlsplit(address).hostname or ""
    except ValueError:
        return ""
