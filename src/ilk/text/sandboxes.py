"""What wikis call the subpage where a module's next version is tried out."""

import re

_NAMES = "|".join(
    [
        "sandbox|sandkasten|spielwiese|bac.à.sable|brouillon|zona.de.pruebas|pruebas|testes|proves",
        "zandbak|kladblok|brudnopis|pískoviště|pieskovisko|peskovnik|homokozó|próbalap|sandlåda",
        "sandkasse|sandkassi|hiekkalaatikko|liivakast|smilšu.?kaste|smėlio.?dėžė|cutia.de.nisip",
        "deneme.tahtası|qaralama|provejo|bak.pasir|kotak.pasir|chỗ.thử|песочница|пісочниця",
        "пясочніца|пясъчник|песак|песок|πρόχειρο|αμμοδοχείο|სავარჯიშო|ավազարկղ|ארגז.חול|ملعب",
        "تمرین|صفحه..?تمرین|प्रयोगस्थल|খেলাঘর|ทดลองเขียน|กระบะทราย|沙盒|沙箱|サンドボックス|연습장",
    ]
)
# For a path or title in lower case: `Module:X/sandbox2`, `x/sandbox.lua`, `Module:Sandbox/Ann`.
SANDBOX_RULES = (rf"/(?:{_NAMES})[ _-]?\d*(?:/|(?:\.\w+)?$)", rf":(?:{_NAMES})/")
_SANDBOX = re.compile("|".join(SANDBOX_RULES))


def is_sandbox(key: str) -> bool:
    return "/" in key and _SANDBOX.search(key.lower()) is not None
