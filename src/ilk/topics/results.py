"""What the verbs about repositories return."""

from typing import Literal, get_args

from msgspec import Struct

from ilk.items import Hit

Method = Literal["words", "gru", "lstm", "mlp", "mean", "imports"]
METHODS: tuple[Method, ...] = get_args(Method)


class Evidence(Struct):
    """What counted most for a topic, strongest first."""

    files: list[str] = []
    imports: list[str] = []
    words: list[str] = []


class TopicScore(Struct, omit_defaults=True):
    """`score` is the chance that the repository's owner would give it this topic."""

    topic: str
    score: float
    evidence: Evidence | None = None


class RepoTopics(Struct):
    """`calibrated` is false for a language that the model's scores were not measured on.

    `note` says why there is no topic.
    """

    repo: str
    topics: list[TopicScore]
    path: str = ""
    language: str = ""
    calibrated: bool = False
    note: str = ""


class Moment(Struct):
    """One commit. `drift` is its distance from the first sample, `change` from the one before."""

    commit: str
    date: str
    topics: list[TopicScore]
    drift: float
    change: float


class History(Struct):
    """`topics` are the newest commit's. `series` has a score a sample for each topic ever held."""

    repo: str
    topics: list[TopicScore]
    history: list[Moment]
    series: dict[str, list[float]]
    commits: int
    note: str = ""


class TopicCount(Struct):
    topic: str
    count: int


class RepoHit(Hit, kw_only=True):
    topics: list[TopicScore]
    calibrated: bool


class Shelf(Struct):
    """`total` counts all the indexed repositories, and `matching` those of the topic asked for."""

    total: int
    matching: int
    topics: list[TopicCount]
    repositories: list[RepoHit]


class TopicQuality(Struct):
    topic: str
    support: int
    precision: float
    recall: float
    f1: float


class Trained(Struct):
    """Figures are cross-validated, and the overall ones weighted by support."""

    model: str
    method: Method
    repositories: int
    folds: int
    precision: float
    recall: float
    f1: float
    topics: list[TopicQuality]
    too_rare: list[str]
    empty: list[str]
