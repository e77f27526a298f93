"""Verbs that group items by a chosen method, and draw the result."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from ilk.clusters.choices import DATA, Method, Tuning, chosen, picture_format
from ilk.clusters.results import ClusterHit, Map
from ilk.errors import NotFoundError, needs_extra
from ilk.store.filters import FilterArguments, Filters
from ilk.verbs.base import Base, StrPath, check_count

if TYPE_CHECKING:
    from ilk.clusters.clustering import Clustering


class ClusterArguments(Tuning, FilterArguments, total=False):
    """`data` is include, exclude or only, and applies to data modules."""

    data: str


class Clusters(Base):
    def cluster(
        self, features: str = "", algorithm: str = "", n: int = 0, **more: Unpack[ClusterArguments]
    ) -> list[ClusterHit]:
        """Give each item a numbered and named cluster, or call it noise.

        Without arguments, HDBSCAN runs on the index's concepts. `count`, `xi`, `eps`,
        `min_samples` and `epochs` adjust a method. One that needs more than `memory` gigabytes,
        or than is free, is refused.
        """
        check_count(n)
        with self._clustering(features, algorithm, more) as clustering:
            return clustering.hits(n) if clustering else []

    def map(self, features: str = "", algorithm: str = "", **more: Unpack[ClusterArguments]) -> Map:
        """Place the items on a plane, each with the cluster that `cluster` gives it."""
        with self._clustering(features, algorithm, more) as clustering:
            empty = Map(features, algorithm, [], [], [], [], [], [], [])
            return clustering.map() if clustering else empty

    def plot(
        self,
        path: StrPath,
        features: str = "",
        algorithm: str = "",
        *,
        picture: str = "map",
        noise: bool = True,
        **more: Unpack[ClusterArguments],
    ) -> None:
        """Write the `map`, OPTICS's `reachability` or the `elbow` curve of k-means to a file.

        Its name ends in .png, .svg or .pdf, or for a map that can be explored, in .html.
        """
        format = picture_format(picture, Path(path), _request(features, algorithm, more)[0])
        with self._clustering(features, algorithm, more) as clustering:
            if not clustering:
                raise NotFoundError("no item passes the filters, so there is nothing to draw.")
            from ilk.clusters.pictures import drawn

            Path(path).write_bytes(drawn(clustering, picture, format, noise))

    @contextmanager
    def _clustering(
        self, features: str, algorithm: str, arguments: ClusterArguments
    ) -> Iterator["Clustering | None"]:
        method, filters, data = _request(features, algorithm, arguments)
        with needs_extra("cluster", "clustering"):
            from ilk.clusters.clustering import Clustering
            from ilk.clusters.corpus import Corpus
            from ilk.clusters.memory import require_room

            corpus = Corpus(self.snapshot(), filters, data)
            require_room(corpus, method, arguments.get("memory"))
            yield Clustering(corpus, method) if corpus.size else None


def _request(features: str, algorithm: str, more: ClusterArguments) -> tuple[Method, Filters, str]:
    rest: dict[str, Any] = dict(more)
    data = chosen("data", rest.pop("data", "include"), DATA)
    tuning: Any = {name: rest.pop(name) for name in Tuning.__annotations__ if name in rest}
    filters = Filters.of(**rest)
    return Method.of(features, algorithm, tuning, filters.kinds), filters, data
