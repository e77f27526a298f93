"""The templates and modules that a page names. Wikitext is read as it lies in the XML, escaped.

Names are compared in one form, `T:Infobox person` or `M:Arguments`, whatever the wiki calls its
namespaces. Conditions are not evaluated, and a name that is put together at run time is not seen.
"""

import re
from functools import lru_cache

from ilk.sources.mediawiki.pages import plain
from ilk.sources.mediawiki.site import MODULES, TEMPLATES, Site

TEMPLATE, MODULE = "T:", "M:"
NAMES_REMEMBERED = 100_000

# Every language's word for #invoke, as Scribunto defines them.
_INVOKE = frozenset(
    """invoke aanroepen aufrufen chamar galv gọi invocar invoque kjør køyr nunas pinta
    veynden викликати вызвать повикај استدعا استدعاء درخواست
    बुलाएँ बुलायें ഉണർത്തുക စၞောန်ထ္ၜး ဖော်ပြ 調動 调用 호출""".split()
)
_NOT_WIKITEXT = rb"nowiki|pre|syntaxhighlight|source|math|templatedata"


def _hidden(skipped: bytes) -> re.Pattern[bytes]:
    """Comments, verbatim text, the tag that is skipped, and the tags that only mark stretches."""
    return re.compile(
        rb"&lt;(?:!--.*?(?:--(?:&gt;|>)|\Z)"
        rb"|(%b|%b)\b(?:[^&>]|&quot;){0,200}+(?<!/)(?:&gt;|>).*?(?:&lt;/\1\s*(?:&gt;|>)|\Z)"
        rb"|/?(?:noinclude|includeonly|onlyinclude)\s*/?(?:&gt;|>))" % (_NOT_WIKITEXT, skipped),
        re.DOTALL,
    )


_HIDDEN_ON_PAGE, _HIDDEN_WHEN_USED = _hidden(b"includeonly"), _hidden(b"noinclude")
_ONLY_INCLUDED = re.compile(rb"&lt;onlyinclude(?:&gt;|>)(.*?)(?:&lt;/onlyinclude|\Z)", re.DOTALL)
_SUBST_PARAMETER = re.compile(rb"\{\{\{(?:[^{}|]*+\|(?:safe)?subst:|subst\|)\}\}\}")
_CALL = re.compile(rb"\{\{(?<!\{\{\{)\s*+([^{}|\[\]\n]{1,255}+)\s*+(?:\||\}\})")
_REDIRECT = re.compile(rb'<redirect title="([^"]*)"')
_LANGUAGE_LINK = re.compile(
    rb"\[\[(?!mw:|voy:|wmf:|doi:)([a-z]{2,3}(?:-[a-z]+)*|simple):[^\[\]:|]+:"
)
_ARGUMENT = r"""[\s(,]{0,20}+(?:["']|\[=*\[)[^"':\]\n]{1,40}+:([^"'\]\n]{1,255}+)"""
# Each starts with a fixed word, which `re` finds far faster than one of several.
_LOADS = (re.compile(f"require{_ARGUMENT}"), re.compile(rf"mw\.load(?:Json)?Data{_ARGUMENT}"))


class Mentions:
    def __init__(self, site: Site) -> None:
        self.is_case_sensitive = site.is_case_sensitive
        self.kinds = {
            name.casefold(): kind
            for namespace, kind in ((TEMPLATES, TEMPLATE), (MODULES, MODULE))
            for name in site.names_of(namespace)
        }
        names = b"|".join(
            re.escape(spelling.encode())
            for name in site.names_of(MODULES)
            for spelling in (name, name.lower())
        )
        self.link = re.compile(rb"\[\[[ :]*+(?:%b) *:([^\[\]|#\n]{1,255}+)" % names)
        self.callee = lru_cache(NAMES_REMEMBERED)(self._callee)

    def name(self, kind: str, title: str) -> str:
        """The name of a page whose title is given without its namespace."""
        words = " ".join(title.replace("_", " ").split())
        return kind + (words if self.is_case_sensitive else words[:1].upper() + words[1:])

    def on_page(self, text: bytes) -> tuple[frozenset[str], set[str]]:
        """What a page transcludes when it is itself shown, and the modules that it links to."""
        shown = _HIDDEN_ON_PAGE.sub(b"", text)
        return self._calls(shown), {self.name(MODULE, plain(n)) for n in self.link.findall(shown)}

    def when_used(self, header: bytes, text: bytes, own_name: str) -> list[str]:
        """What a template brings to the pages that transclude it."""
        if redirect := _REDIRECT.search(header):
            return [target] if (target := self.callee(redirect[1])) else []
        included = b"".join(_ONLY_INCLUDED.findall(text)) or text
        calls = self._calls(_HIDDEN_WHEN_USED.sub(b"", included))
        return sorted(own_name + call[2:] if call.startswith("T:/") else call for call in calls)

    def loaded_by(self, lua: str) -> list[str]:
        titles = {
            found[1]
            for pattern in _LOADS
            for found in pattern.finditer(lua)
            if "--" not in lua[max(found.start() - 200, 0) : found.start()].rpartition("\n")[2]
        }
        return sorted({self.name(MODULE, title) for title in titles})

    def _calls(self, text: bytes) -> frozenset[str]:
        if b"{{{{{" in text:
            text = _SUBST_PARAMETER.sub(b"", text)
        return frozenset(filter(None, map(self.callee, _CALL.findall(text))))

    def _callee(self, written: bytes) -> str:
        """Nothing for a parser function, a variable, or a page that is no template."""
        title = plain(written)
        prefix, colon, rest = title.partition(":")
        word = prefix.strip().casefold()
        if not colon:
            return self.name(TEMPLATE, title)
        if word in ("safesubst", "msg", "raw") and ":" not in rest.partition("#")[0]:
            return self._callee(rest.encode())
        if word.startswith("#"):
            return self.name(MODULE, rest) if word[1:] in _INVOKE else ""
        if self.kinds.get(word) == TEMPLATE:
            return self.name(TEMPLATE, rest)
        return self.name(TEMPLATE, title) if word and not prefix.isupper() else ""


def languages_linked(text: bytes) -> int:
    """A module's language links are written on its documentation page, or else in Wikidata."""
    return len(set(_LANGUAGE_LINK.findall(text)))
