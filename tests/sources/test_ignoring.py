import random
from fnmatch import fnmatchcase

import pytest

from ilk.errors import SourceError
from ilk.sources.ignoring import Rules


def test_stars_match_a_name_as_a_shell_matches_it():
    chance, matches = random.Random(6), 0
    for _ in range(500):
        glob = "".join(chance.choices(["*", "*", "a", "b", ".", "?", "[ab]", "[!a]"], k=6))
        rules = Rules(glob)
        for name in ("".join(chance.choices("ab.", k=chance.randint(3, 8))) for _ in range(9)):
            assert bool(rules.verdict(f"x/{name}", False)) == fnmatchcase(name, glob), glob
            matches += fnmatchcase(name, glob)
    assert matches > 500


def test_a_pattern_of_many_stars_ends():
    rules = Rules("*a" * 40 + "*b")
    assert (rules.verdict("a" * 250, False), rules.verdict("a" * 250 + "b", False)) == (None, True)
    with pytest.raises(SourceError, match="has over 4"):
        Rules("**/a/" * 20)


def test_the_last_matching_line_decides_whether_it_is_plain_or_not():
    rules = Rules("*.log\n!keep*\nkeep.tmp\nbuild/\n*.tar.gz\n!/a.tar.gz")
    files = ["x/a.log", "keep.log", "x/keep.tmp", "build", "x/a.tar.gz", "a.tar.gz", "log"]
    verdicts = [True, False, True, None, True, False, None]
    assert [rules.verdict(path, False) for path in files] == verdicts
    assert rules.verdict("x/build", True)
