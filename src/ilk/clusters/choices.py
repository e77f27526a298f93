"""What can be asked for. The command line's help reads this, so it imports nothing heavy."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

from ilk.errors import NotFoundError, UsageError

FEATURES = (
    *("levenshtein", "levenshtein-mds", "tfidf", "fasttext", "fasttext-concat", "doc2vec"),
    *("syntax", "sketch", "concepts", "encoder", "repository"),
)
ALGORITHMS = ("kmeans", "dbscan", "affinity", "hierarchical", "optics", "hdbscan")
DATA = ("include", "exclude", "only")
TRAINED = ("fasttext", "fasttext-concat", "doc2vec", "syntax")

# These need no training and no count, and reach any size.
DEFAULT_FEATURES, DEFAULT_ALGORITHM = "concepts", "hdbscan"
# The values of Wikimedia's 2021 study, so that `fasttext` with `optics` repeats it.
CHARACTERS, DIMENSIONS, EPOCHS, MIN_SAMPLES, XI = 20_000, 32, 10, 5, 0.0005
SEED = 0

# The algorithms that take each option. The first is used when none is named.
_TAKEN_BY = {
    "count": ("kmeans", "hierarchical"),
    "xi": ("optics",),
    "eps": ("dbscan", "hierarchical", "hdbscan"),
    "min_samples": ("hdbscan", "optics", "dbscan"),
}
# The algorithm that each picture needs.
_PICTURES = {"map": "", "reachability": "optics", "elbow": "kmeans"}
_RANGES = {
    "count": (0, math.inf, "1 or more"),
    "xi": (0, 1, "a number between 0 and 1"),
    "eps": (0, math.inf, "a distance above 0"),
    "min_samples": (1, 1001, "2 to 1,000"),
    "epochs": (0, 1001, "1 to 1,000"),
    "memory": (0, math.inf, "a number of gigabytes above 0"),
}


class Tuning(TypedDict, total=False):
    """The keyword arguments that adjust a method. None picks a value from the data."""

    count: int | None
    xi: float | None
    eps: float | None
    min_samples: int | None
    epochs: int | None
    memory: float | None


@dataclass(frozen=True)
class Method:
    features: str
    algorithm: str
    count: int | None = None
    xi: float | None = None
    eps: float | None = None
    min_samples: int | None = None
    epochs: int | None = None

    @classmethod
    def of(cls, features: str, algorithm: str, tuning: Tuning, kinds: Collection[str]) -> Method:
        """Check a request, and fill in the features and the algorithm where it leaves them out."""
        given = {name: value for name, value in tuning.items() if isinstance(value, int | float)}
        for name, value in given.items():
            above, below, advice = _RANGES[name]
            if not above < value < below:
                raise UsageError(f"{_flag(name)} is {value}. Give {advice}.")
        takers = {name: _TAKEN_BY[name] for name in _TAKEN_BY if name in given}
        implied = next((algorithms[0] for algorithms in takers.values()), DEFAULT_ALGORITHM)
        algorithm = chosen("algorithm", algorithm or implied, ALGORITHMS)
        for name, algorithms in takers.items():
            _require(name, algorithm, algorithms)
        if "count" in given and "eps" in given:
            raise UsageError("--count and --eps both say where to cut. Give one of them.")
        repositories = set(kinds) == {"repo"}
        usual = "repository" if repositories else DEFAULT_FEATURES
        features = chosen("features", features or usual, FEATURES)
        if features == "repository" and not repositories:
            raise UsageError("the repository features describe repositories. Add --kind repo.")
        if "epochs" in given:
            _require("epochs", features, TRAINED)
        given.pop("memory", None)
        return cls(features, algorithm, **given)  # type: ignore[arg-type]


def picture_format(picture: str, path: Path, method: Method) -> str:
    """The format that a file's name asks for, once it is sure that the picture can be written."""
    if picture not in _PICTURES:
        raise UsageError(f"there is no picture {picture!r}. Choose from {', '.join(_PICTURES)}.")
    if _PICTURES[picture] not in ("", method.algorithm):
        raise UsageError(f"the {picture} picture needs --algorithm {_PICTURES[picture]}.")
    return file_format(path, ("png", "svg", "pdf", *["html"] * (picture == "map")))


def file_format(path: Path, formats: tuple[str, ...]) -> str:
    format = path.suffix.lower().removeprefix(".")
    if format not in formats:
        raise UsageError(f"{path} names no format. End it in .{', .'.join(formats)}.")
    if not path.parent.is_dir():
        raise NotFoundError(f"there is no folder {path.parent} to write to. Create it first.")
    return format


def chosen(option: str, given: str, choices: tuple[str, ...]) -> str:
    if given.lower() not in choices:
        raise UsageError(f"{_flag(option)} cannot be {given!r}. Choose from {', '.join(choices)}.")
    return given.lower()


def _require(option: str, used: str, takers: tuple[str, ...]) -> None:
    if used not in takers:
        raise UsageError(
            f"{_flag(option)} means nothing to {used}. Leave it out, or use {' or '.join(takers)}."
        )


def _flag(option: str) -> str:
    return "--" + option.replace("_", "-")
