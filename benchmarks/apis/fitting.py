"""Fitting the two networks that lead from a question to APIs."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from benchmarks.apis.data import Question
from ilk import Index
from ilk.apis.candidates import describe_candidates
from ilk.apis.guide import Guide, guide_of
from ilk.apis.matching import Match
from ilk.apis.names import owner_of
from ilk.apis.network import Network, Slopes, sigmoid, softmax
from ilk.arrays import Array

# BIKER labels methods only. Without some credit for their classes, no class would ever rank.
OWNER_CREDIT = 0.25


class Asked(NamedTuple):
    """A question, with its neighbours' features and whether each explains a right API."""

    guide: Guide
    question: Question
    neighbours: Array
    features: Array
    apt: Array


class Ranked(NamedTuple):
    """A question's candidates, and the credit that each earns."""

    question: Question
    apis: Array
    features: Array
    credit: Array


def ask(index: Index, questions: Sequence[Question], matcher: type[Match]) -> Iterator[Asked]:
    guide = guide_of(index.snapshot())
    allowed = np.ones(len(guide["rows"]), np.bool_)
    for question in questions:
        match = matcher(guide, question.text)
        if not match.named and len(neighbours := match.neighbours(allowed)):
            pairs = guide.pairs_of_passages(neighbours)
            is_right = np.isin(guide["pair_apis"][pairs.values], _numbers(guide, question.apis))
            apt = np.bincount(pairs.owners, guide["votes"][pairs.values] * is_right)
            features = match.passage_features(neighbours)
            yield Asked(guide, question, neighbours, features, np.minimum(apt, 1))


def candidates(asked: Sequence[Asked], passages: Network, matcher: type[Match]) -> Iterator[Ranked]:
    for guide, question, neighbours, features, _ in asked:
        match = matcher(guide, question.text)
        apis, described = describe_candidates(match, neighbours, passages.chances(features))
        owners = [owner_of(name) for name in question.apis if name.startswith("java")]
        is_right, is_owner = (np.isin(apis, _numbers(guide, n)) for n in (question.apis, owners))
        yield Ranked(question, apis, described, np.maximum(is_right, OWNER_CREDIT * is_owner))


def _numbers(guide: Guide, names: Sequence[str]) -> list[int]:
    """A short name that fits several APIs counts only for the one that has no other."""
    fitting = [(name, guide.named(name)) for name in names]
    return [a for name, apis in fitting for a in apis if len(apis) == 1 or guide.name(a) == name]


def fit_passages(sets: Sequence[Sequence[Asked]], shares: Sequence[float]) -> Network:
    features = np.concatenate([one.features for asked in sets for one in asked])
    apt = np.concatenate([one.apt for asked in sets for one in asked])
    odds = _odds([sum(len(one.apt) for one in asked) for asked in sets], shares)
    chosen = np.random.default_rng(0).choice(len(apt), (2000, 1024), p=odds)

    def slopes(wanted: Array, outputs: Array, hidden: Array) -> tuple[Array, float]:
        return (sigmoid(outputs) - wanted) / len(wanted), 0.0

    batches = ((features[rows], partial(slopes, apt[rows])) for rows in chosen)
    return Network.new(features, (16,), 1).fitted(batches, len(chosen), 0.02, 1e-5)


def fit_apis(
    sets: Sequence[Sequence[Ranked]],
    shares: Sequence[float],
    steps: int = 800,
    decay: float = 0.01,
    widths=(32,),
    members=3,
) -> Network:
    sets = [[one for one in ranked if one.credit.max() == 1] for ranked in sets]
    lists, odds = [one for ranked in sets for one in ranked], _odds([*map(len, sets)], shares)

    def batches() -> Iterator[tuple[Array, Slopes]]:
        for chosen in np.random.default_rng(0).choice(len(lists), (steps, 32), p=odds):
            batch = [lists[number] for number in chosen]
            yield np.concatenate([one.features for one in batch]), partial(_listwise, batch)

    sample = np.random.default_rng(1).choice(len(lists), 2000, p=odds)
    features = np.concatenate([lists[number].features for number in sample])
    return Network.new(features, widths, members).fitted(batches(), steps, 0.01, decay)


def _odds(sizes: Sequence[int], shares: Sequence[float]) -> Array:
    odds = np.repeat(np.divide(shares, np.maximum(sizes, 1)), sizes)
    return odds / odds.sum()


def _listwise(batch: Sequence[Ranked], outputs: Array, hidden: Array) -> tuple[Array, float]:
    """The slopes of the cross-entropy between each question's softmax and its credit."""
    sizes = [len(one.credit) for one in batch]
    starts = np.cumsum([0, *sizes[:-1]])
    raised = softmax(outputs)
    chances = raised / np.repeat(np.add.reduceat(raised, starts, axis=1), sizes, axis=1)
    wanted = np.concatenate([one.credit / one.credit.sum() for one in batch])
    return (chances - wanted) / len(batch), 0.0
