"""What the clustering verbs return."""

from msgspec import Struct

from ilk.items import Hit

NOISE = -1


class ClusterHit(Hit, kw_only=True):
    """An item in its cluster. `score` is the share of its nearest texts that are there too.

    Noise has the cluster -1 or, from OPTICS, a half-way label: 2.5 lies between 2 and 3.
    """

    cluster: int | float
    cluster_name: str = ""


class Cluster(Struct):
    number: int
    name: str
    size: int


class Map(Struct):
    """Items on a plane, as columns: item i lies at `x[i]`, `y[i]`, both from 0 to 1."""

    features: str
    algorithm: str
    clusters: list[Cluster]
    ids: list[str]
    titles: list[str]
    urls: list[str]
    x: list[float]
    y: list[float]
    cluster: list[int | float]
