"""A profile as bags of words, one for each view of the repository."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import chain, pairwise

from ilk.text.terms import forms_of_word
from ilk.topics.manifests import description_in, packages_in
from ilk.topics.profiles import Profile
from ilk.topics.scripts import Script

# How often each word, or pair of words, occurs. In a script's views: the share of scripts with it.
Bag = dict[str, float]
Bags = dict[str, Bag]

COUNTED_VIEWS = ("lead", "opening", "readme", "description")
LIBRARY_VIEWS = ("packages", "imports")
VIEWS = (*COUNTED_VIEWS, *LIBRARY_VIEWS, "paths", "code", "notes", "calls")

# A README's title and first paragraph say what the project is. The rest says how to use it.
LEAD_CHARACTERS = 400
OPENING_CHARACTERS = 2000
_NOTES_CHARACTERS = 2000

_WORD = re.compile(r"\w+")
_MODULE_PART = re.compile(r"[\w-]+")
# Imports of other languages start with who published them: `org.apache.kafka`.
_PUBLISHERS = frozenset("com org net io github golang x java javax system std".split())


def bags_of(profile: Profile) -> Bags:
    per_script = [script_bags(script) for script in profile.scripts]
    return {
        "lead": _counted(profile.readme[:LEAD_CHARACTERS]),
        "opening": _counted(profile.readme[:OPENING_CHARACTERS]),
        "readme": _counted(profile.readme),
        **manifest_bags(profile.manifests.values()),
        "paths": _shares([set(words_of(path)) for path in profile.paths]),
        **{
            view: _shares([bags[view] for bags in per_script])
            for view in ("code", "notes", "imports", "calls")
        },
    }


def script_bags(script: Script) -> dict[str, set[str]]:
    return {
        "code": _distinct_words(script.code),
        "notes": set(with_pairs(words_of(script.notes[:_NOTES_CHARACTERS]))),
        "imports": set(filter(None, map(library_of, script.imports))),
        "calls": _distinct_words(" ".join(callee for _, callee in script.calls)),
    }


def manifest_bags(manifests: Collection[str]) -> Bags:
    return {
        "description": _counted(" ".join(map(description_in, manifests))),
        "packages": {_plain(name): 1.0 for text in manifests for name in packages_in(text)},
    }


def library_of(module: str) -> str:
    """`torch` of `torch.nn`, or "" for a relative import."""
    parts = (part for part in _MODULE_PART.findall(module) if part.lower() not in _PUBLISHERS)
    return "" if module.startswith(".") else _plain(next(parts, ""))


def words_of(text: str) -> list[str]:
    """In order, each identifier followed by its parts. Stems would make `windows` a `window`."""
    return list(chain.from_iterable(map(_forms, _WORD.findall(text))))


def with_pairs(words: list[str]) -> Iterable[str]:
    return chain(words, map(" ".join, pairwise(words)))


@lru_cache(maxsize=1 << 17)
def _forms(word: str) -> tuple[str, ...]:
    return tuple(form for form in forms_of_word(word) if not form.isdigit())


def _distinct_words(text: str) -> set[str]:
    return set(chain.from_iterable(map(_forms, set(_WORD.findall(text)))))


def _plain(name: str) -> str:
    return name.lower().replace("-", "_")


def _counted(text: str) -> Bag:
    return dict(Counter(with_pairs(words_of(text))))


def _shares(sets: list[set[str]]) -> Bag:
    counts = Counter(chain.from_iterable(sets))
    return {word: count / len(sets) for word, count in counts.items()}
