"""A repository's topics, with the evidence for each."""

import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from ilk.arrays import Array
from ilk.errors import SourceError
from ilk.sources.addresses import printable
from ilk.topics.model import Model, predicted
from ilk.topics.reading import over_repositories, read_folder
from ilk.topics.results import RepoTopics, TopicScore
from ilk.topics.samples import Sample
from ilk.topics.trees import name_of, require_folder


def topics_of_folders(folders: list[Path], model: Path, among: Sequence[str]) -> list[RepoTopics]:
    Model.load(model).places(among)
    # A shell's `*` brings stray files along with the folders.
    if any(map(Path.is_dir, folders)):
        for path in filter(Path.is_file, folders):
            logging.getLogger("ilk").warning("left out %s, which is a file", printable(str(path)))
        folders = [folder for folder in folders if not folder.is_file()]
    for folder in folders:
        require_folder(folder)
    return list(over_repositories(partial(_of_folder, model, among), folders))


def _of_folder(model: Path, among: Sequence[str], folder: Path) -> RepoTopics:
    try:
        found = topics_of(read_folder(folder), Model.load(model), among)
    except SourceError as error:  # one unreadable repository must not stop a survey
        found = RepoTopics(name_of(folder), [], note=str(error))
    found.path = printable(str(folder))
    return found


def topics_of(sample: Sample, model: Model, among: Sequence[str]) -> RepoTopics:
    profile, wanted = sample.profile, model.places(among)
    found = RepoTopics(profile.name, [], language=profile.language)
    if profile.is_empty:
        found.note = "It has no code, README or dependency file to read."
        return found
    found.calibrated = profile.language in model.settings.languages
    chances = model.chances([sample])[0] * wanted
    found.topics = named_topics(model, chances)
    places = [model.settings.topics.index(named.topic) for named in found.topics]
    for named, evidence in zip(found.topics, model.scorer.evidence(sample, places), strict=True):
        named.evidence = evidence
    if not found.topics:
        nearest = model.settings.topics[chances.argmax()]
        found.note = f"No topic fits. The nearest is {nearest}, at {chances.max():.2f}."
    return found


def named_topics(model: Model, chances: Array) -> list[TopicScore]:
    """Those that are predicted, likeliest first."""
    named = np.flatnonzero(predicted(chances, model.settings.threshold))
    order = named[np.argsort(-chances[named], kind="stable")].tolist()
    return [TopicScore(model.settings.topics[at], round(float(chances[at]), 3)) for at in order]
