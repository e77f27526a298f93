"""How unlikely it is that someone who meant one word typed another.

A cost is minus the natural logarithm of a chance, so it can be set against a word's frequency.
The kinds of slip come from the keyboard and from English spelling; other scripts get the plain
costs.
"""

from collections import defaultdict
from functools import cache, lru_cache
from itertools import pairwise, permutations

from rapidfuzz.distance import Postfix, Prefix

COSTS = {
    "single for double": 3.5,
    "double for single": 4.5,
    "swap": 5.0,
    "distant swap": 8.5,
    "vowel left out": 5.0,
    "left out": 6.0,
    "vowel added": 6.5,
    "added": 8.5,
    "vowel for vowel": 6.0,
    "same sound": 6.5,
    "next key": 8.5,
    "replaced": 10.5,
    # People seldom get a word's first letter wrong.
    "first letter": 2.0,
    "last letter": 0.5,
}

_VOWELS = frozenset("aeiouy")
_KEYS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
# Spellings within a group can stand for one sound.
_SOUNDS = (
    "c k ck ch q qu cc,c s ss sc,s z,f ph gh ff,g j dg,m n,t d,b p,f v,x ks cs ct cc xc,w wh,r wr,"
    "sh ti ci si ssi ch,ch tch t,ee ea ie ei e i,oo u ou ew ue,o ow oa ou,a ai ay ei,y ie i igh,"
    "er or ar ur re our,le el al,au aw o"
)


@lru_cache(maxsize=1 << 14)
def slip_cost(typed: str, meant: str) -> float:
    """The cheapest series of slips that turns `meant` into `typed`."""
    cost = COSTS["first letter"] * (typed[0] != meant[0])
    cost += COSTS["last letter"] * (typed[-1] != meant[-1])
    # Only the middle differs. One more letter on each side shows doubling and sounds.
    head = max(Prefix.similarity(typed, meant) - 1, 0)
    typed, meant = typed[head:], meant[head:]
    tail = max(Postfix.similarity(typed, meant) - 1, 0)
    return cost + _alignment_cost(typed[: len(typed) - tail], meant[: len(meant) - tail])


def _alignment_cost(typed: str, meant: str) -> float:
    added = _lone_costs(typed, "double for single", "vowel added", "added")
    missed = _lone_costs(meant, "single for double", "vowel left out", "left out")
    replacements, sounds = _replacements(), _same_sounds()
    plain, swap, distant = COSTS["replaced"], COSTS["swap"], COSTS["distant swap"]
    rows = [[sum(missed[:j]) for j in range(len(meant) + 1)]]
    for i, letter in enumerate(typed, 1):
        above, row = rows[-1], [rows[-1][0] + added[i - 1]]
        alike = [s for size in range(1, min(i, 3) + 1) for s in sounds.get(typed[i - size : i], ())]
        for j, wanted in enumerate(meant, 1):
            change = 0 if letter == wanted else replacements.get(letter + wanted, plain)
            best = min(above[j - 1] + change, above[j] + added[i - 1], row[-1] + missed[j - 1])
            if i > 1 and j > 1 and letter == meant[j - 2] and typed[i - 2] == wanted:
                best = min(best, rows[-2][j - 2] + swap)
            if i > 2 and j > 2 and typed[i - 3 : i] == meant[j - 3 : j][::-1]:
                best = min(best, rows[-3][j - 3] + distant)
            for size, other in alike:
                if meant.endswith(other, 0, j):
                    best = min(best, rows[-size][j - len(other)] + COSTS["same sound"])
            row.append(best)
        rows.append(row)
    return rows[-1][-1]


def _lone_costs(word: str, doubled: str, vowel: str, other: str) -> list[float]:
    """What it costs for each letter to have no counterpart in the other word."""
    return [
        COSTS[doubled if letter == before else vowel if letter in _VOWELS else other]
        for before, letter in pairwise(f" {word}")
    ]


@cache
def _replacements() -> dict[str, float]:
    places = {key: (y, x + y / 3) for y, row in enumerate(_KEYS) for x, key in enumerate(row)}
    costs = {
        a + b: COSTS["next key"]
        for (a, (ya, xa)), (b, (yb, xb)) in permutations(places.items(), 2)
        if abs(ya - yb) <= 1 and abs(xa - xb) < 1.1
    }
    return costs | {a + b: COSTS["vowel for vowel"] for a, b in permutations(_VOWELS, 2)}


@cache
def _same_sounds() -> dict[str, list[tuple[int, str]]]:
    """For what was typed: its length, and what else is spoken so."""
    others = defaultdict(list)
    for group in _SOUNDS.split(","):
        for typed, meant in permutations(group.split(), 2):
            others[typed].append((len(typed), meant))
    return dict(others)
