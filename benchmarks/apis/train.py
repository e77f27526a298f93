"""Train the three networks in src/ilk/apis/weights. No scored question is read.

Relevance learns from PLAN's labels. The two ranking networks learn from titles held out of BIKER's
corpus, asked of the other titles, of the JDK's Javadoc and of both; and from model-labelled
questions about Python's docs.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from benchmarks.apis import data
from benchmarks.apis.data import Question
from ilk import Index
from ilk.apis.candidates import describe_candidates
from ilk.apis.guide import guide_of
from ilk.apis.matching import Match
from ilk.apis.names import owner_of
from ilk.apis.network import WEIGHTS, Network, Slopes, sigmoid, softmax
from ilk.apis.relevance import fit_relevance
from ilk.arrays import Array

# BIKER labels methods only. Without some credit for their classes, no class would ever rank.
OWNER_CREDIT = 0.25


class Asked(NamedTuple):
    """A question, with its neighbours' features and whether each explains a right API."""

    match: Match
    question: Question
    neighbours: Array
    features: Array
    apt: Array


class Ranked(NamedTuple):
    """A question's candidates, and the credit that each earns."""

    features: Array
    credit: Array


def ask(index: Index, questions: Sequence[Question]) -> Iterator[Asked]:
    guide = guide_of(index.snapshot())
    allowed = np.ones(len(guide["rows"]), np.bool_)
    for question in questions:
        match = Match(guide, question.text)
        if not match.named and len(neighbours := match.neighbours(allowed)):
            right = [api for name in question.apis for api in guide.named(name)]
            pairs = guide.pairs_of_passages(neighbours)
            votes = guide["votes"][pairs.values] * np.isin(guide["pair_apis"][pairs.values], right)
            apt = np.minimum(np.bincount(pairs.owners, votes, len(neighbours)), 1)
            features = match.passage_features(neighbours)
            # A new Match holds no array over all passages, and the next step needs none.
            yield Asked(Match(guide, question.text), question, neighbours, features, apt)


def candidates(asked: Sequence[Asked], passages: Network) -> Iterator[Ranked]:
    for match, question, neighbours, features, _ in asked:
        apis, described = describe_candidates(match, neighbours, passages.chances(features))
        credits = {
            owner_of(name): OWNER_CREDIT for name in question.apis if name.startswith("java")
        }
        credits |= dict.fromkeys(question.apis, 1.0)
        yield Ranked(described, np.array([credits.get(match.guide.name(api), 0) for api in apis]))


def fit_passages(sets: Sequence[Sequence[Asked]], shares: Sequence[float]) -> Network:
    features = np.concatenate([one.features for asked in sets for one in asked])
    apt = np.concatenate([one.apt for asked in sets for one in asked])
    sizes = [sum(len(one.apt) for one in asked) for asked in sets]
    odds = np.repeat(np.divide(shares, sizes), sizes)
    chosen = np.random.default_rng(0).choice(len(apt), (2000, 1024), p=odds / odds.sum())

    def slopes(wanted: Array, outputs: Array, hidden: Array) -> tuple[Array, float]:
        return (sigmoid(outputs) - wanted) / len(wanted), 0.0

    batches = ((features[rows], partial(slopes, apt[rows])) for rows in chosen)
    return Network.new(features, (16,), 1).fitted(batches, len(chosen), 0.02, 1e-5)


def fit_apis(
    sets: Sequence[Sequence[Ranked]],
    shares: Sequence[float],
    steps: int = 1500,
    decay: float = 0.01,
    widths=(32,),
) -> Network:
    sets = [[one for one in ranked if one.credit.max(initial=0) == 1] for ranked in sets]
    lists, sizes = [one for ranked in sets for one in ranked], [*map(len, sets)]
    odds = np.repeat(np.divide(shares, sizes), sizes)

    def batches() -> Iterator[tuple[Array, Slopes]]:
        for chosen in np.random.default_rng(0).choice(len(lists), (steps, 32), p=odds / odds.sum()):
            batch = [lists[number] for number in chosen]
            yield np.concatenate([one.features for one in batch]), partial(_listwise, batch)

    sample = np.concatenate([one.features for one in lists[::4]])
    return Network.new(sample, widths, 3).fitted(batches(), steps, 0.01, decay)


def _listwise(batch: Sequence[Ranked], outputs: Array, hidden: Array) -> tuple[Array, float]:
    """The slopes of the cross-entropy between each question's softmax and its credit."""
    lists = np.split(outputs, np.cumsum([len(one.credit) for one in batch[:-1]]), axis=1)
    slopes = [
        softmax(s) - one.credit / one.credit.sum() for s, one in zip(lists, batch, strict=True)
    ]
    return np.concatenate(slopes, axis=1) / len(batch), 0.0


def main() -> None:
    given = data.argument_parser(__doc__).parse_args()
    work = given.work
    fit_relevance(data.examples_of(data.libraries(given.data, work))).save(WEIGHTS / "relevance")
    titles, held = data.held_out_titles(given.data, work)
    held = held[: data.TRAINING_TITLES]
    # Each index, its questions, and its share of the training.
    plans = [
        (data.indexed(work / "titles", titles), held, 0.5),
        (data.indexed(work / "javadoc", given.javadoc), held[:1200], 0.2),
        (data.indexed(work / "both", given.javadoc, titles), held[-800:], 0.15),
        (data.indexed(work / "python", given.python_docs), data.everyday_questions("python", "train"), 0.15),
    ]
    sets, shares = (
        [[*ask(index, questions)] for index, questions, _ in plans],
        [p[2] for p in plans],
    )
    passages = fit_passages(sets, shares)
    passages.save(WEIGHTS / "passages")
    fit_apis([[*candidates(asked, passages)] for asked in sets], shares).save(WEIGHTS / "apis")


if __name__ == "__main__":
    main()
