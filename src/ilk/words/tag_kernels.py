"""The loop that trains a tagger. A feature has weights only for the tags in its row of `links`."""

import numpy as np

from ilk.arrays import Array
from ilk.compiled import kernel


@kernel
def descend(
    features: Array,
    values: Array,
    offsets: Array,
    tags: Array,
    tag_offsets: Array,
    links: Array,
    link_offsets: Array,
    order: Array,
    rate: float,
    weights: Array,
    squares: Array,
    biases: Array,
) -> None:
    """One pass of AdaGrad on the softmax loss, taken once for each of a text's tags."""
    errors = np.empty(len(biases), np.float32)
    for text in order:
        errors[:] = biases
        for entry in range(offsets[text], offsets[text + 1]):
            feature, value = features[entry], values[entry]
            for link in range(link_offsets[feature], link_offsets[feature + 1]):
                errors[links[link]] += value * weights[link]
        highest, total = errors.max(), 0.0
        for tag in range(len(errors)):
            errors[tag] = np.exp(errors[tag] - highest)
            total += errors[tag]
        for tag in range(len(errors)):
            errors[tag] *= (tag_offsets[text + 1] - tag_offsets[text]) / total
        for place in range(tag_offsets[text], tag_offsets[text + 1]):
            errors[tags[place]] -= 1
        size = 0.0
        for tag in range(len(errors)):
            size += errors[tag] * errors[tag]
        for entry in range(offsets[text], offsets[text + 1]):
            feature, value = features[entry], values[entry]
            squares[feature] += size * value * value
            stride = np.float32(rate * value / np.sqrt(squares[feature]))
            for link in range(link_offsets[feature], link_offsets[feature + 1]):
                weights[link] -= stride * errors[links[link]]
