"""The ranker: a weight for each feature, for each kind of item, with and without vectors."""

from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from ilk.arrays import Array
from ilk.errors import SourceError
from ilk.search.evidence import Evidence
from ilk.store.derived import model_path
from ilk.store.files import write_atomically
from ilk.store.snapshot import Snapshot

SHIPPED = Path(__file__).with_name("ranker.json")
TRAINED = "ranker.json"
Weights = dict[str, dict[str, float]]
# Not learned: whoever types an item's whole title wants that item.
FIXED = {"exact_title": 30.0}


class Ranker:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self._vectors: dict[tuple[str, tuple[str, ...]], Array] = {}

    @classmethod
    def load(cls, path: Path) -> Ranker:
        """The file's models, and the shipped ones for those that it lacks."""
        try:
            weights = msgspec.json.decode(path.read_bytes(), type=Weights)
        except (OSError, msgspec.DecodeError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise SourceError(
                f"{path} is no ranker ({cause}). Delete it, or make one with `ilk train ranker`."
            ) from error
        return cls(weights if path == SHIPPED else shipped_ranker().weights | weights)

    def save(self, path: Path) -> None:
        text = msgspec.json.format(msgspec.json.encode(self.weights), indent=2)
        write_atomically(path, [text, b"\n"])

    def vector(self, model: str, names: tuple[str, ...]) -> Array:
        if (model, names) not in self._vectors:
            weights = self.weights.get(model, {}) | FIXED
            self._vectors[model, names] = np.array([weights.get(name, 0) for name in names])
        return self._vectors[model, names]

    def scores(self, evidence: Evidence) -> Array:
        scores: Array = self.vector(evidence.model, evidence.names) @ evidence.values
        return scores

    def shares(self, evidence: Evidence, place: int) -> dict[str, float]:
        shares = self.vector(evidence.model, evidence.names) * evidence.values[:, place]
        return dict(zip(evidence.names, shares.tolist(), strict=True))


@cache
def shipped_ranker() -> Ranker:
    return Ranker.load(SHIPPED)


def ranker_of(snapshot: Snapshot) -> Ranker:
    """The index's own if it has been trained. Training makes no commit, so the file is checked."""
    path = snapshot.memo(TRAINED, lambda: model_path(snapshot, TRAINED))
    try:
        stat = path.stat()
    except OSError:
        return shipped_ranker()
    return snapshot.memo((TRAINED, stat.st_ino, stat.st_mtime_ns), lambda: Ranker.load(path))
