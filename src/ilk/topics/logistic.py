"""Logistic regression for many topics at once. They share weights, as each has few examples."""

from typing import NamedTuple

import numpy as np

from ilk.arrays import Array

# How firmly the shared weights are held to 0, and each topic's weights and bias to the shared.
_SHARED, _OWN, _BIAS = 2.0, 15.0, 0.5
_MOST_STEPS = 200


class Logistic(NamedTuple):
    """`weights` is (topics, features)."""

    weights: Array
    biases: Array

    def logits(self, features: Array) -> Array:
        """From (samples, topics, features)."""
        logits: Array = np.einsum("stf,tf->st", features, self.weights) + self.biases
        return logits


def sigmoid(logits: Array) -> Array:
    chances: Array = (1 + np.tanh(logits / 2)) / 2
    return chances


def fit_logistic(features: Array, labels: Array) -> Logistic:
    from scipy.optimize import minimize

    # Row 0 is shared, and the last column is the bias.
    shape = (1 + labels.shape[1], features.shape[2] + 1)
    firmness = np.full(shape, _OWN)
    firmness[0], firmness[:, -1], firmness[0, -1] = _SHARED, _BIAS, 0.01
    # Centred features make the search shorter. The biases take the difference afterwards.
    centres = features.mean(axis=(0, 1))
    features = (features - centres).astype(np.float32)

    def model(values: Array) -> Logistic:
        own = (values[0] + values[1:]).astype(np.float32)
        return Logistic(own[:, :-1], own[:, -1])

    def loss(flat: Array) -> tuple[float, Array]:
        values = flat.reshape(shape)
        logits = model(values).logits(features)
        errors = sigmoid(logits) - labels
        slopes = np.column_stack([np.einsum("stf,st->tf", features, errors), errors.sum(axis=0)])
        misfit = (np.logaddexp(0, logits) - labels * logits).sum(dtype=np.float64)
        slopes = np.vstack([slopes.sum(axis=0), slopes]) + firmness * values
        return misfit + (firmness * values**2).sum() / 2, slopes.ravel()

    options = {"maxiter": _MOST_STEPS}
    best = minimize(loss, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options=options)
    weights, biases = model(best.x.reshape(shape))
    return Logistic(weights, biases - weights @ centres)
