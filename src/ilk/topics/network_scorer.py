"""Topical's trained network, run by ONNX Runtime."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np

from ilk.arrays import Array
from ilk.errors import needs_extra
from ilk.text.encoder import Encoder
from ilk.topics.evidence import SHOWN
from ilk.topics.results import Evidence, Method
from ilk.topics.samples import Sample
from ilk.topics.sequences import Encoding, encode_profiles, in_order


class NetworkScorer:
    def __init__(self, network: bytes, encoding: Encoding) -> None:
        self.network, self.encoding = network, encoding

    def logits(self, samples: Sequence[Sample]) -> Array:
        return np.array([self._run(one)[0] for one in sequences_of(samples, self.encoding)])

    def evidence(self, sample: Sample, topics: Sequence[int]) -> list[Evidence]:
        """The files with the most attention. The network has no view by topic, nor of words."""
        profile, (sequence,) = sample.profile, sequences_of([sample], self.encoding)
        scripts = in_order(profile.scripts[: self.encoding.scripts])
        paths = [profile.readme_path, *(script.path for script in scripts)]
        order = np.argsort(-self._run(sequence)[1][: len(paths)], kind="stable")
        return [Evidence([paths[step] for step in order if paths[step]][:SHOWN])] * len(topics)

    def columns(self) -> dict[str, Array]:
        return {"network": np.frombuffer(self.network, np.uint8)}

    def _run(self, sequence: Array) -> list[Array]:
        return [output[0] for output in self._session.run(None, {"sequence": sequence[None]})]

    @cached_property
    def _session(self) -> Any:
        import onnxruntime

        return onnxruntime.InferenceSession(self.network, providers=["CPUExecutionProvider"])


def fit_network(
    method: Method, samples: Sequence[Sample], labels: Array, held_out: Array, encoding: Encoding
) -> tuple[NetworkScorer, Array]:
    """The scorer, and logits for the `held_out` mask from a trial without those samples."""
    with needs_extra("train", f"training the {method} model"):
        import onnx  # noqa: F401 (torch asks for it only when all the training is done)

        from ilk.topics.network import trained

    network, logits = trained(method, sequences_of(samples, encoding), labels, held_out)
    return NetworkScorer(network, encoding), logits


def sequences_of(samples: Sequence[Sample], encoding: Encoding) -> Array:
    if new := [sample for sample in samples if encoding not in sample.sequences]:
        profiles = [sample.profile for sample in new]
        encoded = encode_profiles(profiles, encoding, _encoder(encoding.encoder))
        for sample, sequence in zip(new, encoded, strict=True):
            sample.sequences[encoding] = sequence
    return np.array([sample.sequences[encoding] for sample in samples])


@cache
def _encoder(name: str) -> Encoder:
    return Encoder(name)
