"""What `compare` returns."""

from msgspec import Struct

from ilk.text.diffs import Hunk
from ilk.words.results import SharedWord


class Comparison(Struct, kw_only=True):
    """Every measure runs from 0 to 1, and 1 is the most alike.

    `tokens` and `rename_blind` are the Jaccard similarity of runs of tokens, and `a_in_b` the
    share of A's runs that B has. `levenshtein` is 1 less `edit_distance` over the longer text's
    characters. `removed` and `added` count the lines of `diff`, which leads from A to B.
    """

    a: str
    b: str
    score: float
    tokens: float
    rename_blind: float
    rewritten: float
    a_in_b: float
    b_in_a: float
    levenshtein: float
    edit_distance: int
    meaning: float
    shared_words: list[SharedWord]
    removed: int
    added: int
    diff: list[Hunk]
