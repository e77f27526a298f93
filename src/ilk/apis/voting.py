"""The votes that a question's neighbours cast for the APIs that they explain."""

import numpy as np

from ilk.apis.columns import Source, word_pairs
from ilk.apis.matching import Match
from ilk.apis.network import softmax
from ilk.arrays import Array
from ilk.text.lexicon import unit

# The shares of words, pairs of words and meaning in the likeness of two headlines, and the ridge
# of the regression on it. Chosen on titles held out of an index of threads.
_WORDS, _PAIRS, _MEANING = 0.45, 0.15, 0.4
_RIDGE = 3.0
# How sharply the plain vote prefers the closest neighbours.
_SHARPNESS = 15.0
_LEAST_VOTE = 0.003


class Votes:
    """`apis` are those voted for and their parents, in order. Every tally is in step with them."""

    def __init__(self, match: Match, neighbours: Array, fits: Array) -> None:
        """`fits` are the chances that the neighbours are about what was asked."""
        self._match, self._neighbours, self._fits = match, neighbours, fits
        guide = match.guide
        pairs = guide.pairs_of_passages(neighbours)
        voted = guide["pair_apis"][pairs.values]
        self.apis = np.setdiff1d(np.append(voted, guide["parents"][voted]), -1)
        self._places, self._voters = self.apis.searchsorted(voted), pairs.owners
        self._strengths = guide["votes"][pairs.values]
        self._is_thread = guide["sources"][neighbours] == Source.THREAD
        self._is_own = guide["is_own"][pairs.values]
        self._owners = np.unique(guide["owners"][self.apis], return_inverse=True)[1]

    def total(self) -> Array:
        return self._tally(self._fits)

    def of_entries(self) -> Array:
        return self._best(self._fits[self._voters] * self._strengths * self._is_own)

    def of_members(self) -> Array:
        parents = self._match.guide["parents"][self.apis]
        is_member = (parents >= 0) & np.isin(parents, self.apis)
        places = self.apis.searchsorted(parents[is_member])
        return np.bincount(places, self.total()[is_member], len(self.apis))

    def share_of_threads(self) -> float:
        return float(self._fits[self._is_thread].sum() / self._fits.sum())

    def evidence(self) -> list[Array]:
        fits, from_thread = self._fits, self._is_thread[self._voters]
        votes = fits[self._voters] * self._strengths
        sources = from_thread, self._is_own, ~from_thread & ~self._is_own
        tallies = [tally for chosen in sources for tally in self._tallies(votes * chosen)]
        plain = softmax(_SHARPNESS * self._match.closeness[self._neighbours])
        shares = [self._tally(weights / weights.sum()) for weights in (fits, fits**3, plain)]
        logs = [np.log(_LEAST_VOTE + tally) for tally in (*tallies, *shares, self.of_members())]
        regressed = np.zeros(len(fits))
        regressed[self._is_thread] = _regression(self._match, self._neighbours[self._is_thread])
        return [*logs, np.arcsinh(30 * self._tally(regressed))]

    def _tallies(self, votes: Array) -> list[Array]:
        """Each API's votes, its best one, their root sum of squares, and its owner's votes."""
        total, squares = (np.bincount(self._places, v, len(self.apis)) for v in (votes, votes**2))
        of_owners = np.bincount(self._owners, total)[self._owners]
        return [total, self._best(votes), np.sqrt(squares), of_owners]

    def _tally(self, weights: Array) -> Array:
        return np.bincount(self._places, weights[self._voters] * self._strengths, len(self.apis))

    def _best(self, votes: Array) -> Array:
        best = np.zeros(len(self.apis), votes.dtype)
        np.maximum.at(best, self._places, votes)
        return best


def _regression(match: Match, threads: Array) -> Array:
    """Weights that rebuild the question from the threads, by kernel ridge regression.

    Ten threads that say the same then count little more than one, and a thread that shares
    only what the others cover counts for nothing.
    """
    guide, blank = match.guide, len(match.guide["hashes"])
    words = np.vstack([guide["headlines"][threads], match.headline])
    pairs = np.vstack([word_pairs(words[:-1], blank), match.pairs])
    vectors = np.vstack([guide["vectors"][threads], match.vector])
    kernel = (
        _WORDS * _cosines(words, np.sqrt(guide["idf"][words] * guide["telling"][words]))
        + _PAIRS * _cosines(pairs, (pairs >= 0).astype(np.float32))
        + _MEANING * vectors @ vectors.T
    ) ** 2
    np.fill_diagonal(kernel, 1 + _RIDGE)
    return np.linalg.solve(kernel[:-1, :-1], kernel[-1, :-1])


def _cosines(keys: Array, weights: Array) -> Array:
    """Between different rows of weighted keys. A key that only one row has needs no column."""
    _, numbers, counts = np.unique(keys, return_inverse=True, return_counts=True)
    columns = np.where(counts > 1, np.cumsum(counts > 1), 0)[numbers.reshape(keys.shape)]
    rows = np.zeros((len(keys), columns.max() + 1), np.float32)
    np.put_along_axis(rows, columns, unit(weights), axis=1)
    cosines: Array = rows[:, 1:] @ rows[:, 1:].T
    return cosines
