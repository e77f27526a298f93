"""Keep users' text text, wherever it is written. HTML is escaped by the templates' library."""

import re
from urllib.parse import quote

_CONTROLS = [*range(0x20), *range(0x7F, 0xA0)]
# These reorder or break the text around them. Joiners and plain direction marks are spelling.
_REORDERING = [*range(0x2028, 0x202F), *range(0x2066, 0x206A)]
_SURROGATES = range(0xD800, 0xE000)
_VISIBLE = {
    code: chr(code).encode("unicode_escape").decode()
    for code in (*_CONTROLS, *_REORDERING, *_SURROGATES)
    if chr(code) not in "\n\t"
}
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
_MARKDOWN_MARKS = re.compile(r"[\\`*_\[\]<>|&~#!$@]|:(?=//)|(?<=www)\.|^[-+=]|(?<=^\d)[.)]")
# Besides markup: signatures (~~~~), magic words (__TOC__) and bare addresses and ISBNs.
_WIKITEXT_MARKS = re.compile(r"[&<>\[\]{}|!'\"~=*#;:]|_(?=_)|^-|(?<=ISBN) |(?<=RFC) |(?<=PMID) ")


def for_terminal(text: str) -> str:
    """Show escape codes and other controls as `\\x1b`. Newlines and tabs stay."""
    return text if text.isprintable() else text.translate(_VISIBLE)


def one_line(text: str) -> str:
    """Like `for_terminal`, for a cell or a heading: newlines and tabs become spaces."""
    return for_terminal(text).replace("\n", " ").replace("\t", " ")


def for_csv(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would run. The csv module does the quoting."""
    text = one_line(text)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def for_markdown(text: str) -> str:
    """One line that is safe in a paragraph, a link's label or a table's cell."""
    return _MARKDOWN_MARKS.sub(r"\\\g<0>", one_line(text))


def for_wikitext(text: str) -> str:
    """One line that is safe in a paragraph, a link's label or a table's cell."""
    return _WIKITEXT_MARKS.sub(lambda mark: f"&#{ord(mark[0])};", one_line(text))


def web_address(url: str) -> str:
    """An http(s) address with nothing in it that could end a link, or "" for any other."""
    if not url.lower().startswith(("http://", "https://")):
        return ""
    return quote(url, safe="%/:?#&=+,;@$", errors="replace").replace("~~", "%7E%7E")
