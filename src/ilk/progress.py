"""Long work says how far it is. Nothing is shown unless an interface asks to be told."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Protocol


class Advance(Protocol):
    def __call__(self, done: float = 0, *, more: float = 0) -> None:
        """Count `done` units as finished, and `more` as newly found."""


Display = Callable[[str, float], AbstractContextManager[Advance]]


@contextmanager
def _silent(label: str, total: float) -> Iterator[Advance]:
    yield lambda done=0, *, more=0: None


_display: Display = _silent


def show_with(display: Display) -> None:
    global _display
    _display = display


def task(label: str, total: float = 0) -> AbstractContextManager[Advance]:
    return _display(label, total)
