"""Failures that a user can act on. Each message is one line: place, cause and next step."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ilk.store.status import Summary


class IlkError(Exception):
    """The work could not be done (exit status 1)."""


class UsageError(IlkError):
    """An argument is wrong whatever the index holds (exit status 2, HTTP 400)."""


class NotFoundError(IlkError):
    """The index, origin, item or file that was named is not there (HTTP 404)."""


class SourceError(IlkError):
    """An input file or address is missing, cut short, corrupt or of no known format."""


class IncompleteError(SourceError):
    """Some sources failed. The others were indexed, and `summary` tells of both."""

    def __init__(self, summary: Summary) -> None:
        super().__init__("\n".join(failure.error for failure in summary.failed))
        self.summary = summary


class DamagedError(IlkError):
    """A file of the index is not as it was written."""

    def __init__(self, file: str, cause: str) -> None:
        super().__init__(file, cause)

    def __str__(self) -> str:
        return "{} {}. Run `ilk check` to see what to index again.".format(*self.args)


@contextmanager
def needs_library(purpose: str, cure: str, failure: type[IlkError] = IlkError) -> Iterator[None]:
    """Wrap the import of an optional library, so that its absence names the cure."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise failure(f"{purpose} needs {error.name}, {cure}") from error


def needs_extra(
    extra: str, purpose: str, failure: type[IlkError] = IlkError
) -> AbstractContextManager[None]:
    command = f'pip install ".[{extra}]"'
    cure = f"which comes with the '{extra}' extra. In ilk's folder, run: {command}"
    return needs_library(purpose, cure, failure)
