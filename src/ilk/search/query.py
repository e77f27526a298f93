"""Reading a query: words, "quoted phrases" and -exclusions. Any string is a valid query."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from ilk.arrays import Array
from ilk.text.terms import stems, term_hashes, tokens_of

# Words past this many add time and nothing else. A pasted stack trace fits.
MOST_WORDS = 256
MOST_CHARACTERS = 20_000
# The parts of an identifier together count as much as this beside the identifier itself.
_PARTS_WEIGHT = 1.0

# A dash excludes only before a word of two letters or more: -1, -f and --force are text.
_CLAUSE = re.compile(r'(?:(?<!\S)(-))?["“]([^"“”]*)["”]|(?<!\S)-([^\W\d_][^\s"“]+)|([^\s"“]+)')


class Phrase(NamedTuple):
    forms: tuple[str, ...]
    terms: tuple[str, ...]

    @classmethod
    def of(cls, text: str) -> Phrase:
        forms = [token.whole for token in tokens_of(text)[:MOST_WORDS]]
        return cls(tuple(forms), tuple(stems(forms)))


@dataclass(frozen=True)
class Query:
    """`terms` are distinct and in order; `forms` and `weights` are in step with them."""

    text: str
    # The text without its quotes and exclusions.
    wanted: str
    terms: tuple[str, ...]
    forms: tuple[str, ...]
    weights: tuple[float, ...]
    required: tuple[Phrase, ...] = ()
    excluded: tuple[Phrase, ...] = ()

    @cached_property
    def hashes(self) -> Array:
        return term_hashes(self.terms)


def parse_query(text: str) -> Query:
    wanted, required, excluded = [], [], []
    for dash, quoted, negated, word in _CLAUSE.findall(text[:MOST_CHARACTERS])[:MOST_WORDS]:
        if dash or negated:
            excluded.append(Phrase.of(quoted or negated))
        else:
            wanted.append(quoted or word)
            required += [Phrase.of(quoted)] if quoted else []
    words = plain_query(" ".join(wanted))
    required, excluded = ([p for p in phrases if p.terms] for phrases in (required, excluded))
    return replace(words, text=text, required=tuple(required), excluded=tuple(excluded))


def plain_query(text: str) -> Query:
    """The text's words, with no meaning given to quotes or dashes."""
    forms, weights = [], []
    for whole, parts in tokens_of(text[:MOST_CHARACTERS])[:MOST_WORDS]:
        forms += [whole, *parts]
        weights += [1.0, *[_PARTS_WEIGHT / len(parts) for _ in parts]]
    found: dict[str, tuple[float, str]] = {}
    for term, form, weight in zip(stems(forms), forms, weights, strict=True):
        if term not in found or weight > found[term][0]:
            found[term] = weight, form
    chosen = found.values()
    return Query(text, text, tuple(found), tuple(f for _, f in chosen), tuple(w for w, _ in chosen))


def anchor(form: str, term: str) -> str:
    """What the words with this term begin with, for finding them without analysing a text."""
    shared = 0
    while shared < min(len(form), len(term)) and form[shared] == term[shared]:
        shared += 1
    # Stemming may have changed the last letter: copy and copies are both "copi".
    return form[: shared - 1 if shared > 4 or (shared > 3 and term[-1] in "ei") else shared or 1]
