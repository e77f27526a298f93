"""Reading many repositories, on every core."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from ilk import progress
from ilk.store.workers import Workers
from ilk.topics.profiles import read_profile
from ilk.topics.samples import Sample
from ilk.topics.trees import folder_tree

# Fewer are done before more processes would have started.
_WORTH_WORKERS = 12


def over_repositories[A, R](work: Callable[[A], R], jobs: Sequence[A]) -> Iterator[R]:
    count = int(len(jobs) < _WORTH_WORKERS)
    with Workers(count) as workers, progress.task("Reading repositories", len(jobs)) as advance:
        for result in workers.map(work, jobs):
            advance(1)
            yield result


def read_folder(folder: Path) -> Sample:
    return Sample(read_profile(folder_tree(folder)))


def read_folders(folders: Sequence[Path]) -> list[Sample]:
    return list(over_repositories(read_folder, folders))
