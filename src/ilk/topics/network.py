"""Topical's network and its baselines. This is their one definition: prediction runs its export."""

import copy
import io
import warnings
from collections.abc import Iterator
from itertools import islice

import numpy as np
import torch
from torch import Tensor, nn

from ilk.arrays import Array
from ilk.topics.results import Method
from ilk.topics.sequences import SCRIPT_VIEWS

# Topical's sizes: 192 principal components a script, and two layers of 96 units.
COMPONENTS = 64
UNITS = 96
LAYERS = 2
_DROPOUT = 0.3
_BATCH = 32
_RATE = 4e-3
_DECAY = 0.05
_MOST_EPOCHS = 80
_PATIENCE = 5
# A few dozen repositories make one batch, and one step teaches too little to be judged.
_LEAST_STEPS_AN_EPOCH = 4


class Topical(nn.Module):  # type: ignore[misc]
    """From (repositories, steps, views, dimensions) to logits and each step's attention."""

    def __init__(self, method: Method, sequences: Array, labels: Array) -> None:
        super().__init__()
        self.method = method
        centres, axes = _principal_axes(sequences)
        if method == "imports":
            axes[np.array(SCRIPT_VIEWS) != "imports"] = 0
        self.centres = nn.Parameter(torch.from_numpy(centres), requires_grad=False)
        self.axes = nn.Parameter(torch.from_numpy(axes), requires_grad=False)
        size = axes.shape[0] * axes.shape[2]
        self.dropout = nn.Dropout(_DROPOUT)
        self.reader = _reader(method, size)
        width = size if method == "mean" else 2 * UNITS
        self.attention = nn.Sequential(nn.Linear(width, UNITS), nn.Tanh(), nn.Linear(UNITS, 1))
        self.head = nn.Linear(width, labels.shape[1])
        shares = (labels.sum(axis=0) + 0.5) / (len(labels) + 1)
        self.head.bias.data = torch.logit(torch.from_numpy(shares).float())

    def forward(self, sequences: Tensor) -> tuple[Tensor, Tensor]:
        return self.pooled(*self.reduced(sequences))

    def reduced(self, sequences: Tensor) -> tuple[Tensor, Tensor]:
        """The part that training does not change: short vectors, and a mask of the real steps."""
        written = sequences.abs().sum(dim=3, keepdim=True) > 0
        short = torch.einsum("rsvd,vdc->rsvc", (sequences - self.centres) * written, self.axes)
        return short.flatten(2), written.sum(dim=2)[:, :, 0] > 0

    def pooled(self, steps: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        states = self.reader(self.dropout(steps))
        states = states[0] if isinstance(states, tuple) else states
        interest = self.attention(states)[:, :, 0] * float(self.method != "mean")
        attention = interest.masked_fill(~mask, -1e4).softmax(dim=1)
        return self.head(self.dropout((attention[:, :, None] * states).sum(dim=1))), attention


def trained(
    method: Method, sequences: Array, labels: Array, held_out: Array
) -> tuple[bytes, Array]:
    """The network in ONNX, and logits for the `held_out` mask from a trial run without them.

    The trial also decides the number of epochs.
    """
    with torch.random.fork_rng():
        torch.manual_seed(0)
        network = Topical(method, sequences, labels)
        steps, mask = network.reduced(torch.from_numpy(sequences).float())
        data = steps, mask, torch.from_numpy(labels).float()
        epochs, logits = _trial(copy.deepcopy(network), data, torch.from_numpy(held_out))
        for _ in islice(_epochs(network, *data), epochs):
            pass
    return _exported(network, sequences[:1]), logits


def _trial(network: Topical, data: tuple[Tensor, ...], held_out: Tensor) -> tuple[int, Array]:
    steps, mask, labels = (part[held_out] for part in data)
    losses: list[float] = []
    logits: list[Tensor] = []
    for _ in islice(_epochs(network, *(part[~held_out] for part in data)), _MOST_EPOCHS):
        with torch.no_grad():
            logits.append(network.pooled(steps, mask)[0])
        losses.append(float(nn.functional.binary_cross_entropy_with_logits(logits[-1], labels)))
        if len(losses) - np.argmin(losses) > _PATIENCE:
            break
    best = int(np.argmin(losses))
    return best + 1, logits[best].numpy()


def _epochs(network: Topical, steps: Tensor, mask: Tensor, labels: Tensor) -> Iterator[None]:
    # A head alone has far to go, and nothing below it to upset.
    rate = _RATE * (3 if network.method == "mean" else 1)
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=_DECAY)
    size = min(_BATCH, 1 + len(labels) // _LEAST_STEPS_AN_EPOCH)
    while True:
        network.train()
        for batch in torch.randperm(len(labels)).split(size):
            logits, _ = network.pooled(steps[batch], mask[batch])
            optimiser.zero_grad()
            loss = nn.functional.binary_cross_entropy_with_logits(logits, labels[batch])
            loss.backward()
            optimiser.step()
        network.eval()
        yield


def _reader(method: Method, size: int) -> nn.Module:
    if method in ("gru", "lstm"):
        recurrent = nn.GRU if method == "gru" else nn.LSTM
        return recurrent(size, UNITS, LAYERS, batch_first=True, bidirectional=True)
    if method == "mean":
        return nn.Identity()
    return nn.Sequential(nn.Linear(size, 2 * UNITS), nn.GELU())


def _principal_axes(sequences: Array) -> tuple[Array, Array]:
    """Each view's centre, and (views, dimensions, components) that give it a spread of 1."""
    centres, axes = [], []
    for view in np.moveaxis(sequences, 2, 0):
        vectors = view[view.any(axis=2)].astype(np.float32)
        centres.append(vectors.sum(axis=0) / max(len(vectors), 1))
        spread = (vectors - centres[-1]).T @ (vectors - centres[-1]) / max(len(vectors), 1)
        variances, directions = np.linalg.eigh(spread)
        axes.append(directions[:, -COMPONENTS:] / np.sqrt(variances[-COMPONENTS:].mean() + 1e-6))
    return np.array(centres, np.float32), np.array(axes, np.float32)


def _exported(network: Topical, example: Array) -> bytes:
    file = io.BytesIO()
    with warnings.catch_warnings():
        # The newer exporter needs a further library. Its predecessor warns that it is old.
        warnings.simplefilter("ignore")
        inputs = (torch.from_numpy(example).float(),)
        torch.onnx.export(network, inputs, file, input_names=["sequence"], dynamo=False)
    return file.getvalue()
