"""Verbs that say what repositories are about."""

import os
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path

from ilk.errors import UsageError, needs_extra
from ilk.store.filters import Names, as_names
from ilk.topics.results import METHODS, History, Method, RepoTopics, Shelf, Trained
from ilk.verbs.base import Base, StrPath, check_count

_PICTURES = (".png", ".svg", ".pdf")


class Topics(Base):
    def topics(
        self, folders: StrPath | Iterable[StrPath], among: Names = None, *, model: StrPath = ""
    ) -> list[RepoTopics]:
        """Each folder's predicted topics, with scores and evidence. No index is needed.

        `model` is a file from `train_topics`; by default the index's own, else the shipped one.
        """
        from ilk.topics.predicting import topics_of_folders

        given = [folders] if isinstance(folders, str | os.PathLike) else folders
        paths = [Path(folder).expanduser() for folder in given]
        return topics_of_folders(paths, self._topic_model(model), _listed(among))

    def indexed_topics(self, origin: str, among: Names = None) -> RepoTopics:
        """The same for an indexed repository, from its stored text."""
        from ilk.topics.indexed import indexed_sample
        from ilk.topics.model import Model
        from ilk.topics.predicting import topics_of

        sample = indexed_sample(self.snapshot(), origin.removesuffix(":."))
        return topics_of(sample, Model.load(self._topic_model()), _listed(among))

    def topic_history(
        self,
        folder: StrPath,
        among: Names = None,
        *,
        samples: int = 12,
        plot: StrPath = "",
        model: StrPath = "",
    ) -> History:
        """Topics and drift at `samples` commits of a checkout. `plot` names a picture to write."""
        from ilk.topics.history import topic_history

        if samples < 2:
            raise UsageError(f"samples is {samples}. Give 2 or more.")
        if plot:
            if Path(plot).suffix.lower() not in _PICTURES:
                raise UsageError(f"{plot} names no picture. End it in {', '.join(_PICTURES)}.")
            with needs_extra("cluster", "plotting"):
                from ilk.topics.plot import plot_history
        path = Path(folder).expanduser()
        history = topic_history(path, self._topic_model(model), _listed(among), samples)
        if plot:
            plot_history(history, Path(plot))
        return history

    def repositories(self, topic: str = "", n: int = 0, *, offset: int = 0) -> Shelf:
        """The indexed repositories (`n` of them, 0 for all), or those of a topic, with counts."""
        from ilk.topics.indexed import shelf

        check_count(n)
        check_count(offset, "offset")
        return shelf(self.snapshot(), topic.strip(), n, offset)

    def train_topics(
        self, labels: StrPath, *, method: Method = "words", encoder: str = "", output: StrPath = ""
    ) -> Trained:
        """Learn a taxonomy from a table with the columns `folder` and `topics`.

        The model is kept in the index, or in the file `output`. Methods other than "words" are
        Topical's networks over `encoder`, and need the `train` extra.
        """
        from ilk.store.locking import writing
        from ilk.store.manifest import MODELS
        from ilk.topics.fitting import Recipe
        from ilk.topics.model import TRAINED
        from ilk.topics.sequences import Encoding
        from ilk.topics.training import train

        if method not in METHODS:
            raise UsageError(f"there is no method {method!r}. Choose from {', '.join(METHODS)}.")
        if output and not Path(output).absolute().parent.is_dir():
            raise UsageError(f"the folder for {output} does not exist. Make it first.")
        path = Path(output) if output else self._writable_path() / MODELS / TRAINED
        recipe = Recipe(method, Encoding(encoder) if encoder else Encoding())
        model, trained = train(Path(labels).expanduser(), recipe)
        with nullcontext() if output else writing(self.path, create=True):
            model.save(path)
        trained.model = str(path)
        return trained

    def _topic_model(self, given: StrPath = "") -> Path:
        from ilk.topics.model import model_file

        return Path(given).expanduser() if given else model_file(self.path)


def _listed(among: Names) -> list[str]:
    return [name for names in as_names(among) for name in names.split(",") if name.strip()]
