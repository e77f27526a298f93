"""Turning some families of a ranking into results. Only what is asked for is ever built."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ilk.arrays import Array, Ragged, offsets_of
from ilk.families.figures import FIGURES
from ilk.families.marks import is_data, mark_names
from ilk.families.naming import family_ids, family_names
from ilk.families.ranking import Ranking
from ilk.families.results import Family, Member, Neighbour, Version
from ilk.families.survey import Survey, survey_of
from ilk.store.lookup import ids_of, items_at, rounded

# Gathering strings takes 24 bytes for each of theirs, which should stay in the processor's cache.
_AT_ONCE = 4096


def describe(ranking: Ranking, families: Array, most: int = 0) -> list[Family]:
    """`most` limits the members and versions that each family lists; 0 is all."""
    survey = ranking.survey
    places = _first(survey.copies.offsets, families, most)
    batches = np.split(places.values, range(_AT_ONCE, len(places.values), _AT_ONCE))
    members = _split([member for some in batches for member in _members(ranking, some)], places)
    names = tuple(survey.family_figures)
    figures, missing = _known(names, [survey.family_figures[name][families] for name in names])
    parts, _ = _known(names, list(ranking.contributions[families].T))
    columns = {
        "id": family_ids(survey, families),
        "name": family_names(survey, families),
        "rank": ranking.ranks[families].tolist(),
        "priority": ranking.priorities[families].tolist(),
        "language": [some[0].language for some in members],
        "data": [some[0].data for some in members],
        "reference": [None if some[0].marks else some[0].id for some in members],
        "size": survey.copies.sizes[families].tolist(),
        "copies": survey.surplus[families].tolist(),
        "version_count": np.diff(survey.versions.offsets)[families].tolist(),
        "origins": _origin_names(survey, survey.origins.take(families)),
        "figures": figures,
        "contributions": parts,
        "missing": missing,
        "at_least": _flagged(FIGURES, [survey.family_bounds[name][families] for name in FIGURES]),
        "versions": _versions(survey, families, most),
        "nearest": _neighbours(survey, families),
        "members": members,
    }
    rows = zip(*columns.values(), strict=True)
    return [Family(**dict(zip(columns, row, strict=True))) for row in rows]


def _members(ranking: Ranking, places: Array) -> list[Member]:
    survey = ranking.survey
    copies, rows = survey.copies, survey.copies.rows[places]
    units, bounds = copies.groups.units.take(copies.units[places]), survey.standing.figures.at_least
    figures, missing = _known(FIGURES, [survey.member_figures[name][places] for name in FIGURES])
    columns = {
        "score": rounded(survey.scores[places]),
        "data": is_data(survey.snapshot)[rows].tolist(),
        "marks": list(map(mark_names, copies.marks[places].tolist())),
        "version": survey.versions.numbers[places].tolist(),
        "digest": [f"{number:016x}" for number in units.versions.tolist()],
        "lines": survey.lines[places].tolist(),
        "priority": rounded(ranking.member_priorities(places)),
        "figures": figures,
        "missing": missing,
        "at_least": _flagged(FIGURES, [bounds[name][rows] for name in FIGURES]),
    }
    if survey.scope.unit == "function":
        columns["function"] = units.names
        columns["line"], columns["end_line"] = units.first_lines.tolist(), units.last_lines.tolist()
    return items_at(survey.snapshot, rows, Member, **columns)


def _versions(survey: Survey, families: Array, most: int) -> list[list[Version]]:
    versions = survey.versions
    chosen = _first(versions.offsets, families, most)
    examples = versions.examples[chosen.values]
    described = map(
        Version,
        versions.numbers[examples].tolist(),
        ids_of(survey.snapshot, survey.copies.rows[examples]),
        rounded(survey.scores[examples]),
        versions.sizes[chosen.values].tolist(),
        _origin_names(survey, versions.origins.take(chosen.values)),
        strict=True,
    )
    return _split(list(described), chosen)


def _neighbours(survey: Survey, families: Array) -> list[list[Neighbour]]:
    """Among all families, whatever the filters."""
    whole = survey_of(survey.snapshot, survey.scope.grouped)
    if len(survey.copies.units) == 1:  # a unit that has no copy
        near, scores = survey.copies.groups.nearest(survey.copies.units)
    else:
        own = survey.copies.groups.family[survey.copies.units[survey.copies.offsets[families]]]
        near, scores = (column[own] for column in whole.nearest)
    found = near >= 0
    others = near[found]
    ids, names = family_ids(whole, others), family_names(whole, others)
    neighbours = list(map(Neighbour, ids, names, rounded(scores[found]), strict=True))
    return _split(neighbours, Ragged(others, offsets_of(found.sum(axis=1))))


def _first(offsets: Array, families: Array, most: int) -> Ragged:
    """The places of each family's first entries, in arrays that `offsets` divides by family."""
    starts, sizes = offsets[families], offsets[families + 1] - offsets[families]
    sizes = np.minimum(sizes, most) if most else sizes
    bounds = offsets_of(sizes)
    return Ragged(np.repeat(starts - bounds[:-1], sizes) + np.arange(bounds[-1]), bounds)


def _split[T](flat: list[T], like: Ragged) -> list[list[T]]:
    return [flat[start:stop] for start, stop in pairwise(like.offsets.tolist())]


def _origin_names(survey: Survey, origins: Ragged) -> list[list[str]]:
    names = survey.snapshot.labels("origin").names
    return _split([names[number] for number in origins.values.tolist()], origins)


def _known(
    names: tuple[str, ...], columns: list[Array]
) -> tuple[list[dict[str, float]], list[tuple[str, ...]]]:
    """For each row, its values by name, and the names of those that are NaN."""
    unknown = [np.isnan(column) for column in columns]
    values: list[dict[str, float]] = [{} for _ in range(len(columns[0]))]
    for name, column, lacking in zip(names, columns, unknown, strict=True):
        rows = np.flatnonzero(~lacking)
        for row, value in zip(rows.tolist(), _numbers(column[rows]), strict=True):
            values[row][name] = value
    return values, _flagged(names, unknown)


def _numbers(values: Array) -> Iterator[float]:
    """Counts are written without a decimal point."""
    return (int(value) if value.is_integer() else value for value in values.tolist())


def _flagged(names: tuple[str, ...], flags: list[Array]) -> list[tuple[str, ...]]:
    """For each row, the names whose flag is set. Rows with equal flags share one tuple."""
    patterns = (np.column_stack(flags) @ (1 << np.arange(len(names)))).tolist()
    named = {
        pattern: tuple(name for bit, name in enumerate(names) if pattern >> bit & 1)
        for pattern in set(patterns)
    }
    return [named[pattern] for pattern in patterns]
