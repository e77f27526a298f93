"""How many pages use each module of a wiki, from the notes of all its files."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain, pairwise
from typing import Any

import numpy as np

from ilk.arrays import Ragged
from ilk.sources.mediawiki.notes import (
    Coverage,
    Definition,
    Definitions,
    FileId,
    Notes,
    Uses,
    coverages,
    noted,
)

# Deleted pages and the talk and user pages that some dumps omit leave gaps between page ids, but
# a fifth or more remain. An export of chosen pages has a tiny share of them.
MIN_SHARE_OF_IDS = 0.05
# An export of every template and module may bring an article or two along.
MIN_ORDINARY_SHARE = 0.05
_NAMED_AS_WHOLE = re.compile(r"pages[-_](?:articles|meta|current|full)")
_PIECE = re.compile(r"p(\d+)p(\d+)")


def count_uses(notes: Notes) -> dict[str, dict[str, float]]:
    """Figures by module key. `transclusions` and `links` need a dump of the whole wiki."""
    files = _files_to_count(coverages(notes))
    batches = list(noted(notes, Definitions))
    definitions = _newest(chain.from_iterable(batch.definitions for batch in batches))
    keys = {name: definition.key for name, definition in definitions.items() if definition.key}
    figures: dict[str, dict[str, float]] = defaultdict(dict)
    if files and keys:
        uses = (batch for batch in noted(notes, Uses) if batch.file in files)
        transclusions, links = _count(uses, definitions, list(keys))
        for name, key in keys.items():
            figures[key] = {"transclusions": transclusions[name], "links": float(links[name])}
    for batch in batches:
        for name in batch.language_links.keys() & keys.keys():
            figures[keys[name]]["language_links"] = float(batch.language_links[name])
    return dict(figures)


def _files_to_count(files: list[Coverage]) -> set[FileId]:
    """Files that hold the whole wiki between them, and no page twice. None, if it is not whole."""
    if not _has_every_piece(files):
        files = [file for file in files if not _PIECE.search(file.file[0])]
    chosen: list[Coverage] = []
    for file in sorted(files, key=lambda file: (-file.ordinary, -file.pages, file.file)):
        if not any(_overlap(file, other) for other in chosen):
            chosen.append(file)
    return {file.file for file in chosen} if _is_whole(chosen) else set()


def _has_every_piece(files: list[Coverage]) -> bool:
    """Large wikis are dumped in pieces named by their page ids, such as `p1p41242`."""
    named = filter(None, (_PIECE.search(file.file[0]) for file in files))
    ranges = sorted({(int(piece[1]), int(piece[2])) for piece in named})
    is_unbroken = all(before[1] + 1 >= after[0] for before, after in pairwise(ranges))
    return len(ranges) > 1 and ranges[0][0] <= 1 and is_unbroken


def _overlap(a: Coverage, b: Coverage) -> bool:
    first, second = (a.ordinary_ids, b.ordinary_ids) if a.ordinary or b.ordinary else (a.ids, b.ids)
    return bool(first and second) and first[0] <= second[1] and second[0] <= first[1]


def _is_whole(files: list[Coverage]) -> bool:
    total = Coverage(("", 0))
    for file in files:
        total.absorb(file)
    if not total.articles:
        return False
    return any(_NAMED_AS_WHOLE.search(file.file[0]) for file in files) or (
        total.pages >= MIN_SHARE_OF_IDS * (total.ids[1] - total.ids[0])
        and total.ordinary >= MIN_ORDINARY_SHARE * total.pages
    )


def _newest(definitions: Iterable[Definition]) -> dict[str, Definition]:
    by_age = sorted(definitions, key=lambda definition: (definition.modified, definition.uses))
    return {definition.name: definition for definition in by_age}


def _count(
    batches: Iterable[Uses], definitions: dict[str, Definition], modules: list[str]
) -> tuple[dict[str, float], Counter[str]]:
    """A page counts once for a module, by however many ways it reaches it."""
    reached = _modules_reached(definitions, modules)
    pages, links = np.zeros(len(modules)), Counter[str]()
    for batch in batches:
        by_name = _matrix([reached.get(name, []) for name in batch.names], len(modules))
        by_set = _matrix(batch.sets, len(batch.names)) @ by_name
        pages += np.array(batch.pages, float) @ by_set
        links.update(batch.links)
    return dict(zip(modules, pages.tolist(), strict=True)), links


def _modules_reached(
    definitions: dict[str, Definition], modules: list[str]
) -> dict[str, list[int]]:
    """For each name, the modules that using it loads, found by walking back from each module."""
    users, reached = defaultdict(list), defaultdict(list)
    for definition in definitions.values():
        for used in definition.uses:
            users[used].append(definition.name)
    for number, module in enumerate(modules):
        seen, waiting = {module}, [module]
        while waiting:
            name = waiting.pop()
            reached[name].append(number)
            waiting += [user for user in users.get(name, ()) if user not in seen]
            seen.update(users.get(name, ()))
    return reached


def _matrix(rows: list[list[int]], width: int) -> Any:
    from scipy.sparse import csr_array

    columns, offsets = Ragged.of(rows, np.int64)
    return csr_array((np.ones(len(columns), bool), columns, offsets), shape=(len(rows), width))
