"""Words to terms: the one analysis that both the index and queries use.

A word gives tokens, a token gives forms (itself whole, then its parts, folded), and a form's
stem is a term. `parseHTTPResponse` and `parse_http_response` give the same forms.
"""

import re
import threading
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import Stemmer
from xxhash import xxh3_64_intdigest

from ilk.arrays import Array
from ilk.text.words import word_spans

# Longer runs are encoded data, whose parts would only swell the vocabulary.
LONGEST_WORD = 80

_UPPER = "A-ZА-ЯЄІЈ-ЋЏΑ-Ω"
_LOWER = rf"[^{_UPPER}\d_.+#]"
_PART = re.compile(
    rf"(?:[{_UPPER}]{{2,}}s(?!{_LOWER})|[{_UPPER}]+(?!{_LOWER})|[{_UPPER}]?{_LOWER}+)"
    rf"(?:\d+(?:{_LOWER}(?!{_LOWER}))?)?|\d+"
)
_NUMBER = re.compile(r"\d[\d.]*[0-9A-Za-z]*")
_NUMBERED = re.compile(r"(\D{3,})\d+")
_DOT_IN_NAME = re.compile(r"\.(?!\d)")
# Scripts written without spaces: Thai, Lao, Myanmar, Khmer, kana, Han and Hangul.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
    "\U00020000-\U0003ffff"
)
_UNSPACED_RUN = re.compile(f"([{UNSPACED}]+)")
_LANGUAGE_NAMES = frozenset({"c++", "c#", "f#", ".net"})
_NET_FAMILY = frozenset({"asp.net", "ado.net", "vb.net"})
_stemmers = threading.local()


class _Plain(dict[int, str]):
    """A table for `str.translate`: accents vanish, and symbols beyond ASCII become spaces."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if 0x300 <= code < 0x370 or (category == "Cf" and code != 0x200B):
            character = ""
        elif code >= 0x80 and category[0] not in "LMN":
            character = " "
        self[code] = character
        return character


# These letters carry a stroke or a ligature that Unicode does not decompose.
_PLAIN = _Plain(str.maketrans("øØłŁđĐı", "oOlLdDi") | {0xE6: "ae", 0xC6: "Ae"})  # type: ignore[arg-type]


class Token(NamedTuple):
    whole: str
    parts: tuple[str, ...] = ()


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    # Symbols go first, so that a trade mark sign does not become the letters TM.
    decomposed = unicodedata.normalize("NFKD", text.translate(_PLAIN))
    return unicodedata.normalize("NFC", decomposed.translate(_PLAIN))


def fold(text: str) -> str:
    return without_accents(text).casefold()


def tokens_of_word(word: str) -> list[Token]:
    """One token for most words; several if symbols or unspaced script divide it."""
    return [Token(forms[0], tuple(forms[1:])) for forms in _forms_by_token(word) if forms]


def forms_of_word(word: str) -> list[str]:
    if word.isascii():
        return _forms_of_name(word)
    return [form for forms in _forms_by_token(word) for form in forms]


def _forms_by_token(word: str) -> list[list[str]]:
    if word.isascii():
        return [_forms_of_name(word)]
    plain = without_accents(word)
    if plain.isalpha() and max(plain) < UNSPACED[0]:
        return [_forms_of_name(plain)]
    tokens = []
    for number, run in enumerate(_UNSPACED_RUN.split(plain)):
        if number % 2:
            tokens += [[run[at], run[at : at + 2]] for at in range(len(run) - 1)] + [[run[-1]]]
        else:
            tokens += [_forms_of_name(run[start:stop]) for start, stop in word_spans(run)]
    return tokens


def _forms_of_name(name: str) -> list[str]:
    """The name whole, then its parts; nothing if it is only underscores."""
    name = name[:LONGEST_WORD]
    folded = name.casefold()
    if name.isalpha() and name[1:].islower():
        return [folded]
    if folded in _LANGUAGE_NAMES or _NUMBER.fullmatch(name) or len(name) == LONGEST_WORD:
        return [folded]
    whole = folded.replace("_", "")
    parts = " ".join(_PART.findall(name)).casefold().split()
    if "." in name:
        whole = _DOT_IN_NAME.sub("", whole)
        parts += [".net"] * (folded in _NET_FAMILY or name.endswith(".NET"))
    if not whole.isalpha():
        parts += [match[1] for match in map(_NUMBERED.fullmatch, parts) if match]
    if whole in parts:
        parts = [part for part in parts if part != whole]
    return [whole, *parts] if whole else []


@lru_cache(maxsize=1 << 16)
def _tokens_of_chunk(chunk: str) -> tuple[Token, ...]:
    words = (chunk[start:stop] for start, stop in word_spans(chunk))
    return tuple(token for word in words for token in tokens_of_word(word))


def tokens_of(text: str) -> list[Token]:
    """A short text's tokens, in order, not yet stemmed."""
    return [token for chunk in text.split() for token in _tokens_of_chunk(chunk)]


def stems(forms: Sequence[str]) -> list[str]:
    if not hasattr(_stemmers, "english"):
        _stemmers.english = Stemmer.Stemmer("english", 0)
    stemmed: list[str] = _stemmers.english.stemWords(forms)
    return stemmed


def terms_of(text: str) -> list[str]:
    """A short text's terms, in order, each whole word followed by its parts."""
    return stems([form for whole, parts in tokens_of(text) for form in (whole, *parts)])


def term_hashes(terms: Iterable[str]) -> Array:
    """The 64-bit numbers by which segments know terms."""
    return np.fromiter(map(xxh3_64_intdigest, map(str.encode, terms)), np.uint64)
