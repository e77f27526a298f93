"""What a family is called: an id for programs, and a name for people."""

import numpy as np

from ilk.arrays import Array
from ilk.families.results import Family
from ilk.families.survey import Survey

# Twelve hexadecimal digits: among a million families, two rarely share them.
_ID_BITS = np.uint64((1 << 48) - 1)
# Words cost a few milliseconds a family, and few readers get past the first hundred.
_WORDED_FAMILIES, _WORDED_CHARACTERS = 100, 4000
_WORDS, _WORD_LENGTHS = 2, range(4, 25)


def family_ids(survey: Survey, families: Array) -> list[str]:
    return [f"{number:012x}" for number in id_numbers(survey)[families].tolist()]


def id_numbers(survey: Survey) -> Array:
    """From the member with the least id, filtered out or not: weights and filters keep an id."""
    copies = survey.copies
    groups, units = copies.groups, copies.units[copies.offsets[:-1]]
    group, members = groups.family[units], groups.members
    grouped = group >= 0
    units[grouped] = members.values[members.offsets[group[grouped]]]
    of_files = survey.snapshot.id_hashes[groups.units.rows[units]]
    numbers: Array = (of_files + groups.units.first_lines[units].astype(np.uint64)) & _ID_BITS
    return numbers


def family_names(survey: Survey, families: Array) -> list[str]:
    """What most of the members are called; of equals, the one nearest to the reference."""
    copies, places = survey.copies, survey.namesakes[families]
    snapshot, rows = survey.snapshot, copies.rows[places]
    functions = copies.groups.units.take(copies.units[places]).names
    titles, keys = snapshot.strings("title", rows), snapshot.strings("key", rows)
    return [
        f"{function} in {title or key}" if function else title or key
        for function, title, key in zip(functions, titles, keys, strict=True)
    ]


def add_words(survey: Survey, numbers: Array, families: list[Family]) -> None:
    """Say what the first families are about, where others have their name too (`Common.js`)."""
    from ilk.words.sharing import compare_words

    keys = survey.copies.keys[survey.namesakes]
    snapshot, versions = survey.snapshot, survey.versions
    for number, family in zip(numbers[:_WORDED_FAMILIES].tolist(), families, strict=False):
        if survey.scope.unit == "file" and np.count_nonzero(keys == keys[number]) > 1:
            examples = versions.examples[versions.offsets[number] : versions.offsets[number + 1]]
            a, b = (survey.text(examples[:2][at])[0][:_WORDED_CHARACTERS] for at in (0, -1))
            # A version whose beginning has no word of the reference's tells nothing.
            pairs = (compare_words(a, other, is_code=True, snapshot=snapshot) for other in (b, a))
            telling = (_telling([w.word for w in pair.shared], family.name) for pair in pairs)
            family.words = next(filter(None, telling), ())


def _telling(words: list[str], name: str) -> tuple[str, ...]:
    kept: list[str] = []
    for word in words:
        if len(word) in _WORD_LENGTHS and word.lower() not in " ".join([name, *kept]).lower():
            kept.append(word)
    return tuple(kept[:_WORDS])
