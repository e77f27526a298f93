"""A project's topics over time, from a sample of its commits. The work tree is never touched."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import numpy as np

from ilk.arrays import Array
from ilk.sources.git import Checkout, Revision
from ilk.topics.model import Model
from ilk.topics.predicting import named_topics
from ilk.topics.profiles import read_profile
from ilk.topics.reading import over_repositories
from ilk.topics.results import History, Moment
from ilk.topics.samples import Sample
from ilk.topics.trees import commit_tree, name_of, require_folder
from ilk.topics.vectors import chances_and_vector


def topic_history(folder: Path, model_file: Path, among: Sequence[str], samples: int) -> History:
    model = Model.load(model_file)
    wanted, checkout = model.places(among), Checkout(require_folder(folder))
    revisions = checkout.revisions()
    chosen = _spread(revisions, samples)
    found = over_repositories(partial(_described, folder, model_file), chosen)
    read = [(at, *pair) for at, pair in zip(chosen, found, strict=True) if pair[1].any()]
    moments = [
        Moment(
            commit=revision.id,
            date=datetime.fromtimestamp(revision.time, UTC).date().isoformat(),
            topics=named_topics(model, chances * wanted),
            drift=_distance(vector, read[0][2]),
            change=_distance(vector, read[max(place - 1, 0)][2]),
        )
        for place, (revision, chances, vector) in enumerate(read)
    ]
    held = dict.fromkeys(named.topic for moment in moments[::-1] for named in moment.topics)
    table = np.array([chances for _, chances, _ in read], np.float64).round(3)
    series = {topic: table[:, model.settings.topics.index(topic)].tolist() for topic in held}
    note = "This is a shallow clone, so earlier commits are missing." * checkout.is_shallow
    note = note if read else "No commit has code, a README or a dependency file to read."
    latest = moments[-1].topics if moments else []
    return History(name_of(folder), latest, moments, series, len(revisions), note)


def _spread(revisions: list[Revision], count: int) -> list[Revision]:
    """The first, the last, and others evenly by commit: busy years are when a project changes."""
    places = np.linspace(0, len(revisions) - 1, count).round().astype(int)
    return [revisions[place] for place in np.unique(places)]


def _described(folder: Path, model: Path, revision: Revision) -> tuple[Array, Array]:
    sample = Sample(read_profile(commit_tree(Checkout(folder), revision.id)))
    return chances_and_vector(sample, Model.load(model))


def _distance(a: Array, b: Array) -> float:
    return round(max(1 - float(a @ b), 0.0), 3)
