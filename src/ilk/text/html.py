"""The HTML of a post as plain text.

A site's renderer wrote this HTML, so `<` only ever opens a tag, and a few regular expressions
read it several times faster than a parser that builds a tree. Each of them takes linear time.
"""

import re
from html import unescape

_ANYTHING_BUT = r"[^<]*+(?:<(?!{})[^<]*+)*+"
_CODE_BLOCK = re.compile(rf"<pre\b[^<>]*+>({_ANYTHING_BUT.format('/pre>')})(?:</pre>)?")
_INLINE_CODE = re.compile(r"</?code\b[^<>]*+>")
_LIST_ITEM = re.compile(r"<li\b[^<>]*+>\s*+(?:<p>)?")
_TAG = re.compile(r"<[/!a-zA-Z][^<>]*+>")
# Nearly every tag is inside a sentence or already beside a line break, and can simply go.
_SILENT_TAG = re.compile(
    r"<(?:(?<![^\n]<)[/a-z][^<>]*+>"
    r"|/?(?:a|code|strong|em|b|i|span|kbd|su[bp]|s|strike|del)\b[^<>]*+>"
    r"|[/a-z][^<>]*+>(?=\n))"
)
_BANNER = re.compile(
    r"<blockquote>\s*+(?:<(?:p|strong|b|h\d)>\s*+)*+"
    r"(?:(?:possible|exact) duplicates?\b|this question already has (?:an answer|answers) here)"
    rf"{_ANYTHING_BUT.format('/blockquote>')}(?:</blockquote>)?",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"(?:https?|ftp)://[^\s<]*")
_LINK_SHOWING_ADDRESS = re.compile(r"<a [^<>]*+>(?:www\.|(?:[\w-]++\.)++[a-z]{2,}+/)[^\s<]*+</a>")
# The site writes another thread's title in place of its bare address. It is not this post's text.
_LINK_SHOWING_TITLE = re.compile(
    r"""<a href="[^"<>]{0,80}?/(?:questions|q|a)/\d[^<>]*+>(?:[^\s<]++ ){2}[^<]*+</a>"""
)
_BLANK_LINES = re.compile(r"\n\s*\n")


def split_post(html: str) -> tuple[str, str]:
    """A post's prose, less addresses, cited titles and duplicate banners, and its code blocks."""
    code = ""
    if "<pre" in html:
        pieces = _CODE_BLOCK.split(html)
        html, code = "\n".join(pieces[::2]), _code("\n".join(pieces[1::2]))
    if "<blockquote>" in html:
        html = _BANNER.sub("", html)
    if "<a " in html:
        html = _LINK_SHOWING_TITLE.sub("", _LINK_SHOWING_ADDRESS.sub("", html))
    prose = _prose(html)
    if "://" in prose:
        prose = _ADDRESS.sub("", prose)
    return prose.strip(), code


def post_text(html: str) -> str:
    """A whole post for reading, with code blocks fenced and inline code in backticks."""
    pieces = _CODE_BLOCK.split(html)
    pieces[::2] = map(_paragraphs, pieces[::2])
    pieces[1::2] = (fenced(_code(block).strip("\n")) for block in pieces[1::2])
    return "\n\n".join(filter(None, pieces))


def _paragraphs(html: str) -> str:
    marked = _LIST_ITEM.sub("\n- ", _INLINE_CODE.sub("`", html).replace("\n<li", "<li"))
    return _BLANK_LINES.sub("\n\n", _prose(marked.replace("</p>", "\n\n"))).strip()


def fenced(code: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("```+", code))])
    return f"{fence}\n{code}\n{fence}"


def _prose(html: str) -> str:
    text = _SILENT_TAG.sub("", html)
    return _unescaped(_TAG.sub("\n", text) if "<" in text else text)


def _code(html: str) -> str:
    return _unescaped(_TAG.sub("", html))


def _unescaped(text: str) -> str:
    if "&" not in text:
        return text
    # `unescape` calls back into Python for each reference, and these three are most of them.
    return unescape(text.replace("&quot;", '"').replace("&lt;", "<").replace("&gt;", ">"))
