"""Fitting the relevance model to a user's labels."""

import logging
from pathlib import Path

import numpy as np

from ilk.apis.guide import TRAINED_RELEVANCE
from ilk.apis.joining import Table, read_table
from ilk.apis.names import dotted, suffixes
from ilk.apis.network import WEIGHTS, Network
from ilk.apis.relevance import Examples, fit_relevance
from ilk.apis.results import Trained
from ilk.arrays import Array
from ilk.errors import SourceError
from ilk.sources.tables import read_table as read_rows
from ilk.store.derived import model_path
from ilk.store.lookup import ids_of
from ilk.store.snapshot import Snapshot

_COLUMNS = ("id", "api", "relevant")
_FOLDS = 4
# With fewer of either label, the held-out figures would be noise.
FEWEST_OF_EACH = 10


def train(snapshot: Snapshot, labels: Path) -> Trained:
    """Retrain from the shipped weights, and keep the result in the index."""
    examples, rows, skipped = labelled_examples(snapshot, read_table(snapshot), labels)
    items = np.cumsum(np.diff(rows, prepend=-1) != 0)
    relevant = int(examples.relevant.sum())
    if min(relevant, len(items) - relevant) < FEWEST_OF_EACH:
        raise SourceError(
            f"{labels} labels {relevant} of the index's pairs relevant and {len(items) - relevant} "
            f"not. Give {FEWEST_OF_EACH} or more of each, named as `ilk api` shows them."
        )
    shipped = Network.load(WEIGHTS / "relevance")
    held_out = np.zeros(len(items))
    for fold in range(_FOLDS):
        tested = items % _FOLDS == fold
        if not tested.all():
            model = fit_relevance(examples.where(~tested), shipped)
            held_out[tested] = model.scores(examples.features[tested])
    path = model_path(snapshot, TRAINED_RELEVANCE)
    fit_relevance(examples, shipped).save(path)
    before, after = (
        round(float(np.mean((scores > 0) == examples.relevant)), 4)
        for scores in (shipped.scores(examples.features), held_out)
    )
    return Trained(len(items), relevant, skipped, before, after, str(path))


def labelled_examples(
    snapshot: Snapshot, table: Table, labels: Path
) -> tuple[Examples, Array, int]:
    """The examples, the snapshot's row for each, and how many labels gave none."""
    known = _judged_pairs(snapshot, table)
    chosen: dict[int, bool] = {}
    skipped = []
    for row in read_rows(labels, _COLUMNS, _COLUMNS):
        relevant, links = (
            row.truth("relevant"),
            known.get((row.text("id"), dotted(row.text("api")))),
        )
        if relevant is None or not links or len({item for item, _ in links}) > 1:
            skipped.append(row.place)
        else:
            chosen.setdefault(links[0][1], relevant)
    if skipped:
        logging.getLogger("ilk").warning(
            f"left out {len(skipped):,} rows with no label, or with no one item that mentions the "
            f"API, such as {skipped[0]}"
        )
    places = np.array(sorted(chosen), np.int64)
    rows = table.rows[table.passages[table.judged][places]]
    relevant_ones = np.array([chosen[place] for place in places.tolist()], np.bool_)
    examples = Examples(
        table.features[places], relevant_ones, snapshot.labels("origin").numbers[rows]
    )
    return examples, rows, len(skipped)


def _judged_pairs(snapshot: Snapshot, table: Table) -> dict[tuple[str, str], list[tuple[str, int]]]:
    """By id or key, and by any ending of the API's name: each fitting item's id and link.

    Of an item's passages, the one that mentions the API most comes first.
    """
    rows, apis = table.rows[table.passages[table.judged]], table.apis[table.judged].tolist()
    ids, names = ids_of(snapshot, rows), table.catalogue.names
    found: dict[tuple[str, str], list[tuple[str, int]]] = {}
    for link in np.argsort(-table.features[:, :3].sum(axis=1), kind="stable").tolist():
        for id in (ids[link], ids[link].partition(":")[2]):
            for name in suffixes(dotted(names[apis[link]])):
                found.setdefault((id, name), []).append((ids[link], link))
    return found
