"""What one typed word may have been meant as, before its neighbours are considered."""

from math import log
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from ilk.words.lexicon import Lexicon
from ilk.words.slips import slip_cost

# Frequency counts for less than its full logarithm, as rare words are misspelt more often.
FREQUENCY_WEIGHT = 0.7
# Shorter words have too many neighbours to choose from.
SHORTEST = 3
# The slow, exact cost is worked out for the words that come first by this cost of an edit.
_ROUGH_EDIT_COST = 4.0
_SHORTLIST = 10
_SPACE_LEFT_OUT = 9.0


class Guess(NamedTuple):
    """`score` is the logarithm of a relative chance. `form` has a space if it is two words."""

    form: str
    score: float


def frequency_score(count: float) -> float:
    return FREQUENCY_WEIGHT * log(count)


def guesses_for(lexicon: Lexicon, form: str, least_uses: int = 1) -> list[Guess]:
    """Other words that could have been typed as `form`, likeliest first."""
    found = [
        Guess(word, frequency_score(count) - slip_cost(form, word))
        for word, count in _shortlist(lexicon, form, least_uses)
    ]
    return sorted([*found, *_splits(lexicon, form, least_uses)], key=lambda g: (-g.score, g.form))


def _shortlist(lexicon: Lexicon, form: str, least_uses: int) -> list[tuple[str, int]]:
    most = 1 if len(form) <= SHORTEST else 2 if len(form) < 7 else 3
    width = -(-len(form.encode()) // len(form))
    places = lexicon.resembling(form, min(most, 2) * width, min(most + 1, 3) * width)
    places = np.sort(places[lexicon.counts[places] >= least_uses])
    words = lexicon.words[places].tolist()
    if not form.isascii():
        words = [word.decode() for word in words]
    edits = cdist([form], words, scorer=OSA.distance, score_cutoff=most)[0]
    near = np.flatnonzero((edits > 0) & (edits <= most))
    places = places[near]
    rough = _ROUGH_EDIT_COST * edits[near] - FREQUENCY_WEIGHT * np.log(lexicon.counts[places])
    chosen = places[np.argsort(rough, kind="stable")[:_SHORTLIST]]
    return [(lexicon.words[place].decode(), int(lexicon.counts[place])) for place in chosen]


def _splits(lexicon: Lexicon, form: str, least_uses: int) -> list[Guess]:
    """The best way to read it as two words, whose chance is that of their meeting at random."""
    found = []
    for cut in range(2, len(form) - 1):
        first = lexicon.count(form[:cut])
        if first >= least_uses and (second := lexicon.count(form[cut:])) >= least_uses:
            score = frequency_score(first * second / lexicon.uses) - _SPACE_LEFT_OUT
            found.append(Guess(f"{form[:cut]} {form[cut:]}", score))
    return sorted(found, key=lambda guess: -guess.score)[:1]
