"""What a transformer reads of an item: a headline, and a longer opening."""

import re

from ilk.items import Content
from ilk.text.html import split_post
from ilk.text.terms import tokens_of

# Most of a question is said by then, and time grows faster than length.
OPENING_TOKENS = 160
HEADLINE_TOKENS = 48
# Code longer than this is outlined, or the model would see only its licence and imports.
_WHOLE_CODE = 1500
_SCANNED = 50_000
_DEFINITION = re.compile(r"\b(?:class|def|fn|fun|func|function|interface|struct) ([\w.:]+)")
_REMARK = re.compile(
    r"""(?:\"\"\"|'''|/\*+|--\[=*\[|^[ \t]*(?:#|//+|--+) )[\s*]*(\w[^\n]*)""", re.M
)
_LEGAL = re.compile(r"copyright|licen[cs]e|warrant|coding[:=]", re.IGNORECASE)


def passages(content: Content) -> tuple[str, str]:
    if content.kind == "code":
        return _of_code(content.title, content.text[:_SCANNED])
    body = split_post(content.posts[0].html)[0] if content.posts else content.text[:_SCANNED]
    headline = content.title or body.strip().partition("\n")[0]
    return headline, f"{content.title}\n{body}".strip()


def _of_code(title: str, text: str) -> tuple[str, str]:
    names = list(dict.fromkeys(map(_in_words, _DEFINITION.findall(text))))
    remarks = [r.rstrip("\"'*/ ") for r in _REMARK.findall(text) if not _LEGAL.search(r)]
    name = _in_words(title) or "".join(names[:1])
    headline = ": ".join(filter(None, (name, *remarks[:1]))) or text
    if len(text) <= _WHOLE_CODE:
        return headline, f"{title}\n{text}".strip()
    return headline, "\n".join((headline, ", ".join(names[:20]), *remarks[1:]))


def _in_words(name: str) -> str:
    return " ".join(word for whole, parts in tokens_of(name) for word in parts or [whole])
