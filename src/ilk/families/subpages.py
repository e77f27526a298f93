"""Sandbox subpages: the one thing about a name that grouping looks at."""

import re

# What the larger wikis call a sandbox, without spaces or hyphens.
_SANDBOX_WORDS = (
    "sandbox|sandboxes|draft|bacàsable|brouillon|spielwiese|zonadepruebas|pruebas|proves|testes"
    "|prova|zandbak|kladblok|brudnopis|pískoviště|pieskovisko|homokozó|próbalap|hiekkalaatikko"
    "|sandlåda|sandkasse|sandkassi|liivakast|smilšukaste|smėliodėžė|peskovnik|cutiadenisip"
    "|denemetahtası|deneme|qaralama|provejo|bakpasir|kotakpasir|chỗthử|nháp|песочница|пісочниця"
    "|пясочніца|пясъчник|песак|песок|πρόχειρο|αμμοδοχείο|სავარჯიშო|ավազարկղ|ארגזחול|ملعب|تمرین"
    "|صفحهٔتمرین|प्रयोगस्थल|খেলাঘর|ทดลองเขียน|กระบะทราย|沙盒|沙箱|サンドボックス|연습장"
)
_SANDBOX = re.compile(rf"(?:{_SANDBOX_WORDS})(?![^\W\d])")
_SPACING = re.compile(r"[\s\u200c]+")


def sandbox_parent(key: str) -> str | None:
    """The page or file that `key` is a sandbox of, or None if it is no sandbox.

    `Module:Infobox/sandbox2` gives `Module:Infobox`, and `Module:Convert/sandbox/data` gives
    `Module:Convert/data`. A personal `Module:Sandbox/Ann` is a sandbox of nothing: "".
    """
    parts = key.split("/")
    if ":" in parts[0] and len(parts) > 1 and _names_sandbox(parts[0].partition(":")[2]):
        return ""
    for place, part in enumerate(parts[1:], 1):
        # In a repository, a folder or file called `sandbox_policy` or `draft` is ordinary code.
        is_page = ":" in parts[0]
        stem, dot, suffix = part.partition(".")
        if _names_sandbox(stem) if is_page else stem.lower() == "sandbox" and suffix == "lua":
            return "/".join(parts[:place] + parts[place + 1 :]) + dot + suffix
    return None


def _names_sandbox(part: str) -> bool:
    return bool(_SANDBOX.match(_SPACING.sub("", part).lower()) or _SANDBOX.match(part.lower()))
