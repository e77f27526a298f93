"""Learning a user's own taxonomy from a table of folders and topics."""

from collections import Counter
from pathlib import Path

import numpy as np

from ilk import progress
from ilk.errors import IlkError
from ilk.sources.tables import read_table
from ilk.topics.fitting import Recipe, fit, qualities, weighted
from ilk.topics.model import Model, predicted
from ilk.topics.reading import read_folders
from ilk.topics.results import TopicQuality, Trained
from ilk.topics.word_scorer import folds

FOLDS = 5
LEAST_EXAMPLES = 3
_COLUMNS = {
    "folder": ("repo", "repository", "path", "dir", "directory", "name"),
    "topics": ("topic", "labels", "label", "tags"),
}


def train(table: Path, recipe: Recipe) -> tuple[Model, Trained]:
    given = read_labels(table)
    read = dict(zip(given, read_folders(list(given)), strict=True))
    usable = [folder for folder, sample in read.items() if not sample.profile.is_empty]
    counts = Counter(topic for folder in usable for topic in given[folder])
    topics = sorted(topic for topic, count in counts.items() if count >= LEAST_EXAMPLES)
    if not topics or len(usable) < FOLDS:
        raise IlkError(
            f"{table} gives too little to learn from. Label {FOLDS} or more repositories that "
            f"hold code, and {LEAST_EXAMPLES} or more with each topic."
        )
    samples = np.array([read[folder] for folder in usable])
    labels = np.array([[topic in given[folder] for topic in topics] for folder in usable])
    named = np.zeros_like(labels)
    with progress.task("Training", FOLDS + 1) as advance:
        for held in folds(len(labels), FOLDS):
            model = fit(samples[~held].tolist(), labels[~held], topics, recipe)
            named[held] = predicted(model.chances(samples[held].tolist()), model.settings.threshold)
            advance(1)
        model = fit(samples.tolist(), labels, topics, recipe)
    by_topic = zip(topics, qualities(named, labels).T.round(3).tolist(), strict=True)
    precision, recall, f1 = weighted(named, labels).round(3).tolist()
    return model, Trained(
        model="",
        method=recipe.method,
        repositories=len(usable),
        folds=FOLDS,
        precision=precision,
        recall=recall,
        f1=f1,
        topics=[TopicQuality(topic, counts[topic], *figures) for topic, figures in by_topic],
        too_rare=sorted(counts.keys() - set(topics)),
        empty=[str(folder) for folder in given if folder not in usable],
    )


def read_labels(table: Path) -> dict[Path, set[str]]:
    """Rows of one folder are joined. Topics that differ only in letter case are one."""
    labels: dict[Path, set[str]] = {}
    spellings: dict[str, str] = {}
    for row in read_table(table, _COLUMNS, _COLUMNS):
        name = Path(row.text("folder")).expanduser()
        folder = next(filter(Path.is_dir, (table.parent / name, name)), None)
        if not row.text("folder") or folder is None:
            raise row.error(
                f"{row.text('folder')!r} is not a folder. Give paths from the table's own folder."
            )
        own = labels.setdefault(folder.resolve(), set())
        own.update(spellings.setdefault(topic.casefold(), topic) for topic in row.items("topics"))
    return labels
