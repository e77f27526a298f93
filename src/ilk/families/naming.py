"""What a family is called: an id for programs, and a name for people."""

import numpy as np

from ilk.arrays import Array
from ilk.families.survey import Survey

# Stored ids end in twelve hexadecimal digits: among a million families, two rarely share them.
_ID_BITS = np.uint64((1 << 48) - 1)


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
