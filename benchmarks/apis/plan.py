"""PLAN's six libraries, each asked with networks that never saw it; and what each choice gains."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial

import bm25s
import numpy as np
import Stemmer
from sklearn.metrics import roc_auc_score

from benchmarks.apis import data, judges, representations
from benchmarks.apis.libraries import MEASURES, Library, examples_of, libraries
from benchmarks.apis.train import School
from benchmarks.measure import at_least, print_figures, print_table
from ilk.apis.building import build_guide
from ilk.apis.candidates import Ranker, likely_apis
from ilk.apis.guide import Guide
from ilk.apis.matching import Match
from ilk.apis.ranking import best_pairs, rank_pairs
from ilk.arrays import Array
from ilk.evaluation.metrics import cliffs_delta, wilcoxon
from ilk.store.filters import Filters

# From a question and a library's ranker, the guide's pair numbers, best first.
Strategy = Callable[[Library, Match, Ranker], Array]
# How many candidate APIs the plain ranker orders the pairs of.
_CANDIDATES = 3


class Unordered(Match):
    """Sees a question as a bag of words."""

    def __init__(self, guide: Guide, question: str) -> None:
        super().__init__(guide, question)
        self.pairs = np.full_like(self.pairs, -1)

    def compare(self, table: Array) -> list[Array]:
        return [*super().compare(table)[:-1], np.zeros(len(table))]


def all_three(library: Library, match: Match, ranker: Ranker) -> Array:
    return rank_pairs(library.snapshot, match, Filters(), ranker).numbers


def item_alone(library: Library, match: Match, ranker: Ranker) -> Array:
    guide = match.guide
    return np.lexsort((-match.closeness[guide["pair_passages"]], guide["relevance"] < 0.5))


def apis_alone(library: Library, match: Match, ranker: Ranker) -> Array:
    allowed = np.ones(len(match.closeness), np.bool_)
    apis, chances = likely_apis(match, allowed, ranker)
    return best_pairs(match.guide, apis, chances, 0 * match.closeness, allowed).numbers


def plainly(
    likeness: representations.Likeness, library: Library, match: Match, ranker: Ranker
) -> Array:
    """As PLAN ranks: the relevant pairs of a few APIs, by the sum of three likenesses."""
    guide = match.guide
    apis, chances = likely_apis(match, np.ones(len(match.closeness), np.bool_), ranker)
    pairs = guide.pairs_of_apis(apis[np.argsort(-chances)[:_CANDIDATES]]).values
    pairs, question = pairs[guide["relevance"][pairs] >= 0.5], match.query.text
    texts = {record["id"]: record["text"] for record in library.records}
    scores = [
        likeness(question, texts[key]) + likeness(question, api) + likeness(api, texts[key])
        for api, key in named(library, guide, pairs)
    ]
    return pairs[np.argsort(-np.array(scores), kind="stable")]


def named(library: Library, guide: Guide, pairs: Array) -> Iterable[tuple[str, str]]:
    keys = library.snapshot.strings("key", guide["rows"][guide["pair_passages"][pairs]])
    return zip(map(guide.name, guide["pair_apis"][pairs]), keys, strict=True)


class Trial:
    def __init__(self, places: data.Places) -> None:
        self.libraries = libraries(places)
        school = cache(partial(School, places))
        self._ranker = cache(lambda matcher, library: school(matcher).ranker(library))
        self._judge = cache(lambda fit, library: fit(examples_of(self.libraries, library)))

    def measured(
        self,
        strategy: Strategy = all_three,
        fit: judges.Fit = judges.network,
        matcher: type[Match] = Match,
    ) -> Array:
        """MEASURES for every question, library after library."""
        rows = []
        for library in self.libraries:
            scores = library.snapshot.figure("score")
            guide = Guide(build_guide(library.table, self._judge(fit, library), scores))
            ranker = self._ranker(matcher, library)
            for question in library.questions:
                pairs = strategy(library, matcher(guide, question.text), ranker)[:15]
                rows.append(library.measures(question, named(library, guide, pairs)))
        return np.array(rows)

    def areas(self, fit: judges.Fit) -> list[float]:
        """The mean area under the ROC curve of held-out libraries: of docs, and of threads."""
        areas = []
        for library in self.libraries:
            tested = library.examples
            parts = tested.where(~tested.is_thread), tested.where(tested.is_thread)
            judge = self._judge(fit, library)
            areas.append([roc_auc_score(part.relevant, judge(part.features)) for part in parts])
        return [*np.mean(areas, axis=0)]


def bm25(library: Library) -> list[list[float]]:
    tokenise = partial(bm25s.tokenize, stemmer=Stemmer.Stemmer("english"), show_progress=False)
    peer = bm25s.BM25()
    peer.index(tokenise([record["text"] for record in library.records]), show_progress=False)
    asked = tokenise([question.text for question in library.questions])
    rankings = peer.retrieve(asked, library.records, k=15, show_progress=False).documents
    return [
        library.measures(question, [(api, r["id"]) for r in records for api in r["apis"]])
        for question, records in zip(library.questions, rankings, strict=True)
    ]


def print_comparison(variants: dict[str, Array]) -> None:
    """Each against the first, question by question."""

    def tests(first: Array, other: Array) -> Sequence[float]:
        return [test(first[:, n], other[:, n]) for n in (0, 3) for test in (wilcoxon, cliffs_delta)]

    (name, first), *others = variants.items()
    rows = [[name, *other.mean(axis=0), *tests(first, other)] for name, other in others]
    headers = ["Variant", *MEASURES, "p, P@5", "delta, P@5", "p, MRR", "delta, MRR"]
    print_table(headers, [[name, *first.mean(axis=0), *[""] * 4], *rows])


def main() -> None:
    trial = Trial(data.places(__doc__))
    ilk = trial.measured()
    parts = np.split(ilk, np.cumsum([len(one.questions) for one in trial.libraries[:-1]]))
    means = ([one.name, *p.mean(axis=0)] for one, p in zip(trial.libraries, parts, strict=True))
    print_table(["Library", *MEASURES], means)
    print_figures(at_least("P@5", ilk[:, 0].mean(), 0.42), at_least("MRR", ilk[:, 3].mean(), 0.65))
    print_table(["Model", "Docs", "Threads"], ([n, *trial.areas(f)] for n, f in judges.ALL.items()))
    print_comparison(
        {
            "ilk": ilk,
            "bm25s": np.concatenate([bm25(library) for library in trial.libraries]),
            "question to item alone": trial.measured(item_alone),
            "question to API and API to item alone": trial.measured(apis_alone),
            "no word order": trial.measured(matcher=Unordered),
            **{n: trial.measured(fit=f) for n, f in judges.ALL.items() if f is not judges.network},
        }
    )
    texts = [record["text"] for library in trial.libraries for record in library.records]
    likenesses = representations.likenesses(texts).items()
    print_comparison({name: trial.measured(partial(plainly, one)) for name, one in likenesses})


if __name__ == "__main__":
    main()
