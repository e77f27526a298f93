"""The relevance model, and what it is measured against."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from ilk.apis.features import CO_OCCURRENCE, FEATURES, RAW
from ilk.apis.relevance import Examples, fit_relevance
from ilk.arrays import Array

# From features to chances.
Judge = Callable[[Array], Array]
Fit = Callable[[Examples], Judge]


def network(examples: Examples) -> Judge:
    return fit_relevance(examples).chances


def network_for_each_source(examples: Examples) -> Judge:
    docs, threads = (network(examples.where(examples.is_thread == is_it)) for is_it in (0, 1))
    column = FEATURES.index("is_thread")
    return lambda features: np.where(features[:, column] > 0, threads(features), docs(features))


def network_on_shared_features(examples: Examples) -> Judge:
    """It still knows each pair's source, which it needs to align the two."""
    is_shared = np.isin(FEATURES, [*RAW, *CO_OCCURRENCE, "is_thread"])
    judge = network(examples._replace(features=examples.features * is_shared))
    return lambda features: judge(features * is_shared)


def logistic_regression(examples: Examples) -> Judge:
    return _fitted(LogisticRegression(C=0.02), examples)


def boosted_trees(examples: Examples) -> Judge:
    trees = HistGradientBoostingClassifier(learning_rate=0.05, max_iter=150, max_depth=4)
    return _fitted(trees, examples)


def _fitted(model: Any, examples: Examples) -> Judge:
    scaled = StandardScaler().fit(examples.features).transform
    model.fit(scaled(examples.features), examples.relevant, examples.weights)
    return lambda features: model.predict_proba(scaled(features))[:, 1]


ALL: dict[str, Fit] = {
    "one network": network,
    "a network for each source": network_for_each_source,
    "shared features alone": network_on_shared_features,
    "logistic regression": logistic_regression,
    "boosted trees": boosted_trees,
}
