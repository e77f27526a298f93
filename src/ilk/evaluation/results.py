"""What `eval` and `train ranker` report."""

from msgspec import Struct


class Measures(Struct):
    """Means over the queries, each cut at k."""

    ranker: str
    ndcg: float
    mrr: float
    precision: float
    recall: float


class Comparison(Struct):
    """Of two rankers' nDCG, query by query. A positive gain or delta favours the first."""

    gain: float
    wins: int
    losses: int
    # Of Wilcoxon's signed-rank test, two-sided.
    p_value: float
    cliffs_delta: float


class Evaluation(Struct):
    queries: int
    k: int
    rankers: list[Measures]
    comparison: Comparison | None = None


class Training(Struct):
    """`evaluation` sets the new ranker, on queries that it was not fitted to, against the old."""

    method: str
    replaced: bool
    evaluation: Evaluation
    # The file of the new ranker, if it was kept.
    path: str = ""
