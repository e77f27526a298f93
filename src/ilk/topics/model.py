"""A model: a scorer with its calibration and threshold, and the file that holds them."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from ilk.arrays import Array
from ilk.errors import DamagedError, SourceError, UsageError
from ilk.store.arrayfile import ArrayFile, write_arrays
from ilk.store.manifest import MODELS
from ilk.topics.logistic import sigmoid
from ilk.topics.network_scorer import NetworkScorer
from ilk.topics.results import Method
from ilk.topics.samples import Sample
from ilk.topics.seeds import SHIPPED, topics_meant_by
from ilk.topics.sequences import Encoding
from ilk.topics.word_scorer import WordScorer

SHIPPED_MODEL = SHIPPED / "model"
TRAINED = "topics"
# Where no topic reaches the threshold, the best is still named if it reaches this share of it.
_BEST_ALONE = 0.5


class Settings(msgspec.Struct):
    """`languages` are those that the calibration saw enough of."""

    method: Method
    topics: list[str]
    languages: list[str]
    slope: float
    intercept: float
    threshold: float
    encoding: Encoding = Encoding()


class Model(NamedTuple):
    settings: Settings
    scorer: WordScorer | NetworkScorer

    def chances(self, samples: Sequence[Sample]) -> Array:
        """(samples, topics)."""
        logits = self.scorer.logits(samples)
        return sigmoid(self.settings.slope * logits + self.settings.intercept)

    def places(self, among: Sequence[str]) -> Array:
        """A mask of the topics named, themselves or by an alias; of all, if none is named."""
        known = [topic.casefold() for topic in self.settings.topics]
        wanted = np.full(len(known), not among)
        for name in (name.strip().casefold() for name in among):
            meant = {name} if name in known else topics_meant_by([name]) & set(known)
            if not meant:
                choices = ", ".join(sorted(self.settings.topics))
                raise UsageError(f"the model has no topic {name!r}. Choose from {choices}.")
            wanted |= np.isin(known, list(meant))
        return wanted

    def save(self, path: Path) -> None:
        columns = self.scorer.columns()
        write_arrays(path, columns, {"topics": msgspec.to_builtins(self.settings)}, columns)

    @classmethod
    def load(cls, path: Path) -> Model:
        stat = path.stat() if path.is_file() else None
        if stat is None:
            raise SourceError(f"{path} is not a file. Make a model with `ilk train topics`.")
        return _loaded(path, (stat.st_ino, stat.st_mtime_ns))


def model_file(index: Path) -> Path:
    """The index's own model if one was trained, else the shipped one."""
    return next(filter(Path.is_file, [index / MODELS / TRAINED]), SHIPPED_MODEL)


def predicted(chances: Array, threshold: float) -> Array:
    """A mask of the topics to name. The last axis is the topics'."""
    best = chances == chances.max(axis=-1, keepdims=True)
    named: Array = chances >= np.where(best, _BEST_ALONE * threshold, threshold)
    return named


@lru_cache(maxsize=4)
def _loaded(path: Path, version: object) -> Model:
    problem = SourceError(f"{path} is no topic model, or is damaged. Run `ilk train topics` again.")
    try:
        file = ArrayFile.open(path)
        settings = msgspec.convert(file.meta, dict[str, Settings])["topics"]
    except (DamagedError, msgspec.ValidationError, KeyError) as error:
        raise problem from error
    if not file.is_intact():
        raise problem
    if settings.method == "words":
        return Model(settings, WordScorer.load(file))
    return Model(settings, NetworkScorer(file["network"].tobytes(), settings.encoding))
