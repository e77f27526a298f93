"""Phrases are checked on the text of candidates, because postings hold no positions."""

import re
from collections.abc import Sequence

from ilk.items import Content
from ilk.search.query import Phrase, Query, anchor
from ilk.text.fields import field_texts
from ilk.text.terms import fold, stems, tokens_of

# Room for a word and the punctuation or indentation after it.
_CHARACTERS_PER_WORD = 60
_BLANKS = re.compile(r"\s{8,}")


def obeys(content: Content, query: Query) -> bool:
    """Whether the item holds every required phrase and no excluded one."""
    # A whole word's term depends on neither case nor underscores.
    texts = [_BLANKS.sub(" ", fold(text).replace("_", "")) for text in field_texts(content) if text]
    return all(_holds(texts, phrase) for phrase in longer(query.required)) and not any(
        _holds(texts, phrase) for phrase in longer(query.excluded)
    )


def longer(phrases: Sequence[Phrase]) -> list[Phrase]:
    """The phrases of several words. The postings alone settle the others."""
    return [phrase for phrase in phrases if len(phrase.terms) > 1]


def _holds(texts: Sequence[str], phrase: Phrase) -> bool:
    # A form has lost the dot of "node.js"; the letters before it are still there to be found.
    anchors = [
        anchor(form.removesuffix("js").removesuffix("net") or form, term)
        for form, term in zip(*phrase, strict=True)
    ]
    longest, reach = max(anchors, key=len), _CHARACTERS_PER_WORD * (len(anchors) + 1)
    for text in texts:
        at = text.find(longest)
        while at >= 0:
            start, stop = max(at - reach, 0), at + 2 * reach
            window = text[start:stop]
            if all(a in window for a in anchors) and _in_order(
                window, start > 0, stop < len(text), phrase
            ):
                return True
            at = text.find(longest, at + reach)
    return False


def _in_order(window: str, cut_before: bool, cut_after: bool, phrase: Phrase) -> bool:
    terms = stems([token.whole for token in tokens_of(window)])
    whole = terms[cut_before : len(terms) - cut_after]
    return f" {' '.join(phrase.terms)} " in f" {' '.join(whole)} "
