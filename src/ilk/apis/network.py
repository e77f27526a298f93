"""Small neural networks in NumPy: a few of one shape, trained side by side and averaged."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ilk.arrays import Array
from ilk.store.arrayfile import ArrayFile, write_arrays

WEIGHTS = Path(__file__).with_name("weights")
# A feature this many deviations from its mean is outside what training saw.
_FARTHEST = 4.0
_ROWS_AT_ONCE = 1 << 14
_ADAM = (0.9, 0.999, 1e-8)

# From (members, rows) outputs and the last hidden layer, the loss's slopes at both.
Slopes = Callable[[Array, Array], tuple[Array, Array | float]]


class Network(NamedTuple):
    """Each layer is (members, inputs + 1, outputs); its last row holds the biases."""

    means: Array
    scales: Array
    layers: list[Array]

    @classmethod
    def new(cls, features: Array, widths: Sequence[int], members: int) -> Network:
        random = np.random.default_rng(0)
        layers = [
            random.normal(0, 0.5 * inputs**-0.5, (members, inputs + 1, outputs)).astype(np.float32)
            for inputs, outputs in pairwise([features.shape[1], *widths, 1])
        ]
        deviations = features.std(axis=0, dtype=np.float64)
        # A feature that never varies says nothing, and must stay silent when it does vary.
        layers[0][:, :-1][:, deviations < 1e-6] = 0
        means, scales = (
            features.mean(axis=0, dtype=np.float64),
            np.where(deviations < 1e-6, 1, deviations),
        )
        return cls(means.astype(np.float32), scales.astype(np.float32), layers)

    @classmethod
    def load(cls, path: Path) -> Network:
        file = ArrayFile.open(path)
        return cls(file["means"], file["scales"], [file[f"layer{n}"] for n in range(file.meta)])

    def save(self, path: Path) -> None:
        layers = {f"layer{number}": layer for number, layer in enumerate(self.layers)}
        write_arrays(path, {"means": self.means, "scales": self.scales, **layers}, len(layers))

    def scores(self, features: Array) -> Array:
        """One number for each row: the members' mean output."""
        chunks = np.split(features, range(_ROWS_AT_ONCE, len(features), _ROWS_AT_ONCE))
        return np.concatenate([self._forward(chunk)[-1][..., 0].mean(axis=0) for chunk in chunks])

    def chances(self, features: Array) -> Array:
        return sigmoid(self.scores(features))

    def fitted(
        self, batches: Iterable[tuple[Array, Slopes]], steps: int, rate: float, decay: float
    ) -> Network:
        """A copy trained by Adam, with weight decay and a rate that falls to zero."""
        trained = self._replace(layers=[layer.copy() for layer in self.layers])
        moments = [np.zeros((2, *layer.shape), np.float32) for layer in self.layers]
        first, second, tiny = _ADAM
        for step, (features, slopes) in zip(range(1, steps + 1), batches, strict=False):
            size = rate * (1 - step / steps) * (1 - second**step) ** 0.5 / (1 - first**step)
            gradients = trained._gradients(features, slopes)
            for layer, gradient, moment in zip(trained.layers, gradients, moments, strict=True):
                gradient[:, :-1] += decay * layer[:, :-1]
                moment[0] += (1 - first) * (gradient - moment[0])
                moment[1] += (1 - second) * (gradient**2 - moment[1])
                layer -= size * moment[0] / (np.sqrt(moment[1]) + tiny)
        return trained

    def _forward(self, features: Array) -> list[Array]:
        standard = (features.astype(np.float32) - self.means) / self.scales
        values = [np.clip(standard, -_FARTHEST, _FARTHEST)[None]]
        for layer in self.layers:
            summed = values[-1] @ layer[:, :-1] + layer[:, -1:]
            values.append(summed if layer is self.layers[-1] else np.tanh(summed))
        return values

    def _gradients(self, features: Array, slopes: Slopes) -> list[Array]:
        *inputs, output = self._forward(features)
        at_output, at_hidden = slopes(output[..., 0], inputs[-1])
        slope, gradients = at_output[..., None].astype(np.float32), []
        for layer, value in zip(self.layers[::-1], inputs[::-1], strict=True):
            parts = value.swapaxes(1, 2) @ slope, slope.sum(axis=1, keepdims=True)
            gradients.append(np.concatenate(parts, axis=1))
            if value is not inputs[0]:
                slope = (slope @ layer[:, :-1].swapaxes(1, 2) + at_hidden) * (1 - value**2)
                at_hidden = 0.0
        return gradients[::-1]


def sigmoid(scores: Array) -> Array:
    chances: Array = 0.5 + 0.5 * np.tanh(scores / 2)
    return chances


def softmax(scores: Array) -> Array:
    """Along the last axis."""
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Array = raised / raised.sum(axis=-1, keepdims=True)
    return shares
