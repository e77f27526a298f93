import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ilk.apis import relevance
from ilk.apis.matching import in_order
from ilk.apis.network import Network
from ilk.errors import SourceError

EXPLAINS = "# {0}\n\nA `{0}` is a surface to draw on. The `{0}` holds pixels, and `{0}` is fast."
MENTIONS = "# Layouts\n\nA `Grid` is a table. A `Grid` has rows. Cells hold things such as a {0}."
NAMES = [f"Canvas{letter}x" for letter in "ABCDEFGHIJKL"]
RECORDS = [
    {"id": f"{kind}-{name}", "text": text.format(name), "apis": [name, "Grid"][:count]}
    for name in NAMES
    for kind, text, count in (("explains", EXPLAINS, 1), ("mentions", MENTIONS, 2))
]


def kinds(index):
    return [hit.key.partition("-")[0] for hit in index.api(NAMES[0])]


def test_the_shipped_model_prefers_an_explanation_and_labels_can_overturn_it(index_of, tmp_path):
    index, labels = index_of(RECORDS), tmp_path / "labels.csv"
    assert kinds(index) == ["explains", "mentions"]
    rows = [f"explains-{n};{n};no\nrecords:mentions-{n};{n};YES\n" for n in NAMES]
    labels.write_text("".join(["Id;API;Relevant\n", *rows, "missing;Grid;yes\n"]))
    trained = index.train_api(labels)
    assert (trained.pairs, trained.relevant, trained.skipped) == (24, 12, 1)
    assert trained.accuracy_before < 0.5 < trained.accuracy_after
    assert kinds(index) == ["mentions", "explains"]


@pytest.mark.parametrize("row", ["explains-CanvasAx,CanvasAx,1", "missing,Grid,1"])
def test_too_few_labels_are_refused(index_of, tmp_path, row):
    (tmp_path / "labels.csv").write_text(f"id,api,relevant\n{row}\n")
    with pytest.raises(SourceError, match="Give 10 or more of each"):
        index_of(RECORDS).train_api(tmp_path / "labels.csv")


def test_gradients_are_those_of_the_stated_loss():
    random = np.random.default_rng(1)
    features = random.normal(size=(40, 5))
    relevant, is_thread = random.random((2, 40)) < 0.5
    network = Network.new(features, (4, 3), 1)
    network = network._replace(layers=[layer.astype(np.float64) for layer in network.layers])

    def loss():
        *_, (points,), (outputs,) = network._forward(features)
        total = np.mean(np.logaddexp(0, outputs[:, 0]) - relevant * outputs[:, 0])
        for own in (relevant, ~relevant):
            gap = points[own & is_thread].mean(axis=0) - points[own & ~is_thread].mean(axis=0)
            spread = np.sum((points[own] - points[own].mean(axis=0)) ** 2) / len(points)
            total += relevance._PULL * spread + relevance._ALIGNMENT * gap @ gap
        return total

    gradients = network._gradients(
        features, lambda *values: relevance.metric_slopes(relevant, is_thread, *values)
    )
    for layer, gradient in zip(network.layers, gradients, strict=True):
        for place in np.ndindex(layer.shape):
            before = loss()
            layer[place] += 1e-6
            assert (loss() - before) / 1e-6 == pytest.approx(gradient[place], abs=1e-5)


@given(st.integers(0, 10**6), st.integers(1, 4), st.integers(1, 4))
def test_the_ordered_likeness_is_the_best_of_all_alignments(seed, asked, said):
    random = np.random.default_rng(seed)
    likeness, weights = random.random((asked, said)), random.random(asked)
    best = max(
        sum(weights[a] * likeness[a, b] for a, b in zip(rows, columns, strict=True))
        for count in range(min(asked, said) + 1)
        for rows in itertools.combinations(range(asked), count)
        for columns in itertools.combinations(range(said), count)
    )
    assert in_order(likeness[..., None], weights)[0] == pytest.approx(best, abs=1e-5)
