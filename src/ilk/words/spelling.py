"""Correcting a text from the index's own words: slips, frequency and context, weighed together."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from math import log
from typing import NamedTuple
from weakref import proxy

from ilk.arrays import Array
from ilk.store.snapshot import Snapshot
from ilk.text.terms import stems, tokens_of_word
from ilk.text.words import word_spans
from ilk.words.evidence import company, is_name, matches_something
from ilk.words.guesses import SHORTEST, Guess, guesses_for
from ilk.words.lexicon import lexicon_of

# Words past this many are left as typed.
MOST_WORDS = 256
_MOST_CHARACTERS = 20_000
# A word that the index has may be its writers' slip, if a neighbour is this much commoner.
_COMMONER = 3
# The score of leaving a word alone falls with each letter, since a long word is seldom near
# another by chance. It falls more slowly if the index has the word, and rises with its uses.
_KEEP_UNKNOWN_PER_LETTER = -2.1
_KEEP_KNOWN_PER_LETTER = -0.6
_KEEP_PER_USE = 1.2
_LETTERS_THAT_COUNT = 9
# Context seldom makes up for more than this.
_MARGIN = 6.0
_MOST_GUESSES = 6
_WORDS_AROUND = 3

# Options, exclusions, addresses and contractions.
_VERBATIM = re.compile(r"(?<!\S)(?:-\S+|\S*?(?:://|@)\S*)|\b\w+['’](?:t|ve|ll|re)\b")
_QUOTED = re.compile(r'["“][^"“”]*["”]')
_DIGITS = re.compile(r"\d+")

# Scores for the forms that one word may be, given the forms before it and after it.
Context = Callable[[Sequence[str], Sequence[str], Sequence[str]], Array]


class _Word(NamedTuple):
    start: int
    stop: int
    form: str


def corrections(
    snapshot: Snapshot, text: str, count: int, context: Context | None = None
) -> list[str]:
    """The likeliest reading (the text itself, if it is right), then near ones."""
    words = list(_words(snapshot, text, [_VERBATIM]))
    guesses = [_guesser(snapshot)(word.form) for word in words]
    guesses = _in_context(guesses, context or partial(_by_company, snapshot))
    best = [found[0].form for found in guesses]
    others = sorted(
        (found[0].score - guess.score, place, guess.form)
        for place, found in enumerate(guesses)
        for guess in found[1:]
    )
    readings = [best, *([*best[:at], form, *best[at + 1 :]] for _, at, form in others)]
    return [_rewritten(text, words, forms) for forms in readings[: count or None] if text.strip()]


def mend_unknown(snapshot: Snapshot, text: str) -> str:
    """Correct only the words of a query that match nothing, outside quotes and exclusions."""
    words = list(_words(snapshot, text, [_QUOTED, _VERBATIM]))
    guesses = [
        [Guess(word.form, 0)] if _is_known(snapshot, word.form) else _guesser(snapshot)(word.form)
        for word in words
    ]
    guesses = _in_context(guesses, partial(_by_company, snapshot))
    return _rewritten(text, words, [found[0].form for found in guesses])


def _words(snapshot: Snapshot, text: str, verbatim: Sequence[re.Pattern[str]]) -> Iterator[_Word]:
    """The plain words, and the parts of identifiers that the index does not have."""
    text = text[:_MOST_CHARACTERS]
    for pattern in verbatim:
        text = pattern.sub(lambda match: " " * len(match[0]), text)
    # Beyond ASCII the lexer leaves punctuation in words.
    text = re.sub(r"[^\w\x00-\x7f]", " ", text)
    for _, (start, stop) in zip(range(MOST_WORDS), word_spans(text), strict=False):
        typed = text[start:stop]
        tokens = tokens_of_word(typed)
        if len(tokens) != 1:
            continue
        if not tokens[0].parts and typed.isalnum():
            yield _Word(start, stop, tokens[0].whole)
        elif typed.isascii() and not _is_known(snapshot, tokens[0].whole):
            at = 0
            for part in filter(str.isalpha, tokens[0].parts):
                if (found := typed.lower().find(part, at)) >= 0:
                    at = found + len(part)
                    yield _Word(start + found, start + at, part)


def _is_known(snapshot: Snapshot, form: str) -> bool:
    return lexicon_of(snapshot).count(form) > 0 or matches_something(snapshot, form)


def _guesser(snapshot: Snapshot) -> Callable[[str], list[Guess]]:
    """Each keystroke asks about the same earlier words again."""
    return snapshot.memo("guesser", lambda: lru_cache(4096)(partial(_guesses, proxy(snapshot))))


def _guesses(snapshot: Snapshot, form: str) -> list[Guess]:
    """What a word may stand for, likeliest first, itself included if that is plausible."""
    if len(form) < SHORTEST or form[0].isdigit():
        return [Guess(form, 0)]
    lexicon = lexicon_of(snapshot)
    uses = lexicon.count(form)
    per_letter = _KEEP_KNOWN_PER_LETTER if uses else _KEEP_UNKNOWN_PER_LETTER
    keep = per_letter * min(len(form), _LETTERS_THAT_COUNT) + _KEEP_PER_USE * log(max(uses, 1))
    rivals = [
        guess
        for guess in guesses_for(lexicon, form, max(_COMMONER * uses, 1))
        if _DIGITS.findall(guess.form) == _DIGITS.findall(form) and guess.score > keep - _MARGIN
    ]
    if rivals and _is_own_name(snapshot, form, rivals[0].form, uses):
        return [Guess(form, 0)]
    ranked = sorted([Guess(form, keep), *rivals], key=lambda guess: -guess.score)
    return [guess for guess in ranked[:_MOST_GUESSES] if guess.score > ranked[0].score - _MARGIN]


def _is_own_name(snapshot: Snapshot, form: str, rival: str, uses: int) -> bool:
    """Postings know only stems, so they cannot speak for a form that shares its rival's."""
    may_be_there = uses > 0 or lexicon_of(snapshot).omits_rare_words
    return may_be_there and len(set(stems([form, rival]))) == 2 and is_name(snapshot, form)


def _in_context(guesses: Sequence[list[Guess]], context: Context) -> list[list[Guess]]:
    """From left to right, each word's guesses are weighed beside the best of its neighbours'."""
    weighed = list(guesses)
    for at, found in enumerate(guesses):
        if len(found) > 1 and len(guesses) > 1:
            before = [other[0].form for other in weighed[max(at - _WORDS_AROUND, 0) : at]]
            after = [other[0].form for other in weighed[at + 1 : at + 1 + _WORDS_AROUND]]
            gains = context([guess.form for guess in found], before, after).tolist()
            rescored = (Guess(f, s + gain) for (f, s), gain in zip(found, gains, strict=True))
            weighed[at] = sorted(rescored, key=lambda guess: -guess.score)
    return weighed


def _by_company(
    snapshot: Snapshot, forms: Sequence[str], before: Sequence[str], after: Sequence[str]
) -> Array:
    return company(snapshot, forms, [*before, *after])


def _rewritten(text: str, words: Sequence[_Word], forms: Sequence[str]) -> str:
    pieces, at = [], 0
    for word, form in zip(words, forms, strict=True):
        if form != word.form:
            pieces += [text[at : word.start], _in_case_of(text[word.start : word.stop], form)]
            at = word.stop
    return "".join([*pieces, text[at:]])


def _in_case_of(typed: str, form: str) -> str:
    if typed.isupper():
        return form.upper()
    return form.capitalize() if typed[0].isupper() else form
