"""How each version of a family differs from its reference."""

from collections.abc import Collection

from ilk.arrays import Array
from ilk.families.results import Diff, Family
from ilk.families.survey import Survey
from ilk.text.diffs import Hunk, count_changes, diff_lines

# With these a page of diffs stays near 10 MB, which a browser opens at once.
ROWS_OF_ONE_DIFF = 400
ROWS_OF_ALL_DIFFS = 40_000


def add_diffs(
    survey: Survey, numbers: Array, families: list[Family], wanted: Collection[int]
) -> None:
    """Give the versions with the wanted numbers their `diff`, until the rows run out.

    One diff that is asked for alone is given whole.
    """
    left = ROWS_OF_ALL_DIFFS
    most = ROWS_OF_ALL_DIFFS if len(families) == len(wanted) == 1 else ROWS_OF_ONE_DIFF
    for number, family in zip(numbers.tolist(), families, strict=True):
        examples = survey.versions.examples[survey.versions.offsets[number] :]
        for version in family.versions[1:]:
            if version.number in wanted and left > 0:
                version.diff = _diff(survey, examples[0], examples[version.number - 1], most)
                left -= sum(len(hunk.rows) for hunk in version.diff.hunks)


def _diff(survey: Survey, reference: int, other: int, most: int) -> Diff:
    (a, a_line), (b, b_line) = survey.text(reference), survey.text(other)
    hunks, kept = diff_lines(a, b, first_lines=(a_line, b_line)), []
    for hunk in hunks:
        if most > 0:
            kept.append(Hunk(hunk.rows[:most]))
        most -= len(hunk.rows)
    return Diff(*count_changes(hunks), kept, cut=most < 0)
