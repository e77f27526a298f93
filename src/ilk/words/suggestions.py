"""Completing what is being typed: its last word, the next one or two, and whole titles."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from ilk.arrays import best_first
from ilk.store.snapshot import Snapshot
from ilk.text.terms import fold
from ilk.words.evidence import as_written
from ilk.words.lexicon import lexicon_of
from ilk.words.phrases import NAME, Phrases, phrases_of
from ilk.words.spelling import corrections
from ilk.words.titles import titles_starting_with

# No title is longer.
_MOST_CHARACTERS = 1000
# A word's chance given one word less of context counts for this much ("stupid backoff").
_BACK_OFF = 0.15
# Titles get up to one row in this many, unless rows are left over.
_ROWS_PER_TITLE = 3
# The likeliest few words are also offered with what follows them, if that was seen often enough.
_EXTENDED = 3
_LEAST_USES = 2
_LAST_WORD = re.compile(r"(?:\.|\w[\w'’.+#-]*)?\w*$")
_WORD = re.compile(NAME)
_LOOSE_ENDS = frozenset(
    "a an and are as at be but by can do does for from has have how i if in is it its my not of "
    "on or so that the this to was we when which will with you your".split()
)


def suggestions(snapshot: Snapshot, prefix: str, count: int) -> list[str]:
    """Completions, best first, each a whole query. Earlier words are corrected."""
    typed = " ".join(prefix.split()) + " " * prefix[-1:].isspace()
    if not typed.strip() or len(typed) > _MOST_CHARACTERS:
        return []
    phrases = phrases_of(snapshot)
    earlier, last = _split_last(typed)
    head = "".join(corrections(snapshot, earlier, 1, phrases.fit))
    if found := _completed(snapshot, typed, head, last, count):
        return found
    # Nothing begins so: the last word may be misspelt too.
    (mended,) = corrections(snapshot, typed, 1, phrases.fit)
    if mended == typed:
        return []
    return _completed(snapshot, mended, *_split_last(mended), count) or [mended.strip()]


def _split_last(text: str) -> tuple[str, str]:
    cut = next(_LAST_WORD.finditer(text, text.rfind(" ") + 1)).start()
    return text[:cut], text[cut:]


def _completed(snapshot: Snapshot, typed: str, head: str, last: str, count: int) -> list[str]:
    titles = titles_starting_with(snapshot, typed, count)
    if not titles and head + last != typed:
        titles = titles_starting_with(snapshot, head + last, count)
    endings = _endings(snapshot, _WORD.findall(head)[-2:], last, count)
    runs = [head + ending for ending in endings]
    room = count - min(len(titles), count // _ROWS_PER_TITLE) if count else len(runs)
    distinct: dict[str, str] = {}
    for text in (*runs[:room], *titles, *runs[room:]):
        distinct.setdefault(fold(text), text)
    return list(distinct.values())[: count or None]


def _endings(snapshot: Snapshot, earlier: Sequence[str], last: str, count: int) -> list[str]:
    """What can stand in place of the last word: one to three words."""
    phrases = phrases_of(snapshot)
    before = phrases.numbers(earlier)
    chances = _word_chances(phrases, before, last, count)
    scored = {phrases.written(word): chance for word, chance in chances.items()}
    for word in islice(chances, _EXTENDED):
        for run, chance in _extensions(phrases, [*before[-1:], word]):
            scored[" ".join(map(phrases.written, [word, *run]))] = chances[word] * chance
    ranked = sorted(scored, key=lambda ending: (-scored[ending], ending))
    if last and not 0 < count <= len(chances):
        ranked += _from_lexicon(snapshot, last, ranked, count and count - len(chances))
    return ranked


def _word_chances(
    phrases: Phrases, before: Sequence[int], last: str, count: int
) -> dict[int, float]:
    """The likeliest words, best first. With nothing typed, only those seen after the last."""
    among, chances, weight = phrases.starting_with(last), dict[int, float](), 1.0
    for skipped in range(len(before) + bool(last)):
        words, uses = phrases.following(before[skipped:], among)
        if len(words):
            best = best_first(uses, count)[: count or None]
            shares = weight * uses[best] / uses.sum()
            for word, share in zip(words[best].tolist(), shares.tolist(), strict=True):
                chances[word] = chances.get(word, 0) + share
            weight *= _BACK_OFF
    return dict(sorted(chances.items(), key=lambda pair: (-pair[1], pair[0])))


def _extensions(phrases: Phrases, run: Sequence[int]) -> Iterator[tuple[list[int], float]]:
    """The commonest ways on, each ending in a word that means something, with their chances."""
    for word, chance in _next_words(phrases, run, _EXTENDED):
        if phrases.written(word) not in _LOOSE_ENDS:
            yield [word], chance
        elif len(run) == 1:
            for third, further in _next_words(phrases, [*run, word], _EXTENDED):
                if phrases.written(third) not in _LOOSE_ENDS:
                    yield [word, third], chance * further


def _next_words(phrases: Phrases, run: Sequence[int], count: int) -> list[tuple[int, float]]:
    words, uses = phrases.following(run)
    best = best_first(uses, count)[:count]
    best = best[uses[best] >= _LEAST_USES]
    return list(zip(words[best].tolist(), (uses[best] / (uses.sum() + 1)).tolist(), strict=True))


def _from_lexicon(snapshot: Snapshot, last: str, offered: Sequence[str], count: int) -> list[str]:
    """The commonest words that the sample of phrases missed."""
    lexicon, start = lexicon_of(snapshot), _as_form(last)
    among = lexicon.starting_with(start) if start else range(0)
    wanted = count and count + len(offered)
    best = best_first(lexicon.counts[among.start : among.stop], wanted)[: wanted or None]
    known = set(map(_as_form, offered))
    forms = [word.decode() for word in lexicon.words[among.start + best].tolist()]
    written = as_written(snapshot, [form for form in forms if form not in known][: count or None])
    # An underscore that was typed must be in the completion too.
    return [word for word in written if "_" not in last or "_" in word]


def _as_form(word: str) -> str:
    return fold(word).replace("_", "")
