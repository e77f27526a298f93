"""Weighted F1 over Topical's 20 topics, on the test third, by model and by view left out."""

from itertools import pairwise

import numpy as np

from benchmarks.measure import ILK, at_least, at_most, print_figures, print_table, run
from benchmarks.topics.data import TOPICS, Corpus, corpus, parser
from ilk.text.encoder import DEFAULT_ENCODER
from ilk.topics.bags import VIEWS
from ilk.topics.fitting import Recipe, fit, qualities, weighted
from ilk.topics.model import predicted
from ilk.topics.results import METHODS
from ilk.topics.sequences import Encoding
from ilk.topics.vectors import vector_of
from ilk.topics.word_scorer import folds

LEFT_OUT = {
    "the README": {"lead", "opening", "readme"},
    "code": {"code"},
    "names, comments and docstrings": {"notes"},
    "imports and calls": {"imports", "calls"},
    "dependency files and paths": {"description", "packages", "paths"},
}
BANDS = (0, 0.05, 0.2, 0.4, 0.6, 0.8, 1.01)
TIMED = 25


def trial(known: Corpus, recipe: Recipe, held: np.ndarray) -> tuple[np.ndarray, float]:
    """Chances for the held samples, and the threshold, from a model that never saw them."""
    model = fit(list(known.samples[~held]), known.labels[~held], TOPICS, recipe)
    return model.chances(list(known.samples[held])), model.settings.threshold


def scored(known: Corpus, chances: np.ndarray, threshold: float) -> list[float]:
    """As `ilk topics --among` the 20 would name them."""
    named = predicted(chances[:, known.twenty], threshold)
    return weighted(named, known.labels[known.test][:, known.twenty]).tolist()


def compare_models(known: Corpus, default: Recipe, encoders: list[str]) -> None:
    words = trial(known, default, known.test)
    recipes = {
        f"words, without {k}": default._replace(views={*VIEWS} - v) for k, v in LEFT_OUT.items()
    }
    recipes["words, without owners' labels"] = Recipe()
    recipes |= {f"{m}, {e}": Recipe(m, Encoding(e)) for e in encoders for m in METHODS[1:]}
    trials = {"words": words} | {name: trial(known, r, known.test) for name, r in recipes.items()}
    for encoder in encoders:
        pairs = zip(words, trials[f"gru, {encoder}"], strict=True)
        trials[f"mean of words and gru, {encoder}"] = tuple((a + b) / 2 for a, b in pairs)
    rows = [(name, *scored(known, *result)) for name, result in trials.items()]
    print_table(["Model", "Precision", "Recall", "F1"], rows)
    print_figures(at_least(f"F1 on {known.test.sum()} repositories", rows[0][3], 0.7))
    _print_neighbours(known, words[0])


def _print_neighbours(known: Corpus, chances: np.ndarray) -> None:
    vectors = np.array([*map(vector_of, known.samples[known.test], chances, strict=True)])
    labels = known.labels[known.test]
    share = (labels @ labels.T) & ~np.eye(len(labels), dtype=bool)
    nearest = np.argsort(-(vectors @ vectors.T), axis=1)[:, 1:4]
    found = np.take_along_axis(share, nearest, axis=1).mean()
    print(f"Of the 3 nearest, {found:.0%} share a topic; of any two, {share.mean():.0%}.\n")


def cross_validate(known: Corpus, recipe: Recipe) -> None:
    """Over every repository, those that the model was developed on too."""
    chances, thresholds = np.zeros(known.labels.shape), np.zeros((len(known.labels), 1))
    for held in folds(len(chances), 10):
        chances[held], thresholds[held] = trial(known, recipe, held)
    among = predicted(chances[:, known.twenty], thresholds)[known.balanced]
    twenty = weighted(among, known.labels[known.balanced][:, known.twenty])[2]
    named = predicted(chances, thresholds)
    print(f"10 folds: F1 {twenty:.3f} over 20, {weighted(named, known.labels)[2]:.3f} over all.\n")
    by_topic = zip(TOPICS, known.labels.sum(axis=0), qualities(named, known.labels)[2], strict=True)
    print(", ".join(f"{t} {f1:.2f} ({n})" for t, n, f1 in sorted(by_topic, key=lambda r: -r[2])))
    bands = [(low <= chances) & (chances < high) for low, high in pairwise(BANDS)]
    rows = [(chances[band].mean(), known.labels[band].mean(), band.sum()) for band in bands]
    print_table(["Mean score", "Share that have the topic", "Pairs"], rows)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--encoders", nargs="*", default=[DEFAULT_ENCODER])
    arguments.add_argument("--time", action="store_true", help="only time the command")
    given = arguments.parse_args()
    if given.time:
        clones = sorted(given.clones.iterdir())
        seconds = [run(ILK, "topics", c).seconds for c in clones[:: len(clones) // TIMED]]
        print_figures(at_most("a whole process, median seconds", float(np.median(seconds)), 1))
        return
    known = corpus(given)
    default = Recipe(associations=known.associations)
    cross_validate(known, default)
    compare_models(known, default, given.encoders)


if __name__ == "__main__":
    main()
