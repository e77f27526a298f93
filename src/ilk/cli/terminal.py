"""Warnings and progress bars, on standard error."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from ilk import progress
from ilk.cli.output import complain


class _Complaints(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        complain(record.getMessage())


@cache
def report_to_terminal(*, progress_bars: bool) -> None:
    logger = logging.getLogger("ilk")
    logger.addHandler(_Complaints())
    logger.propagate = False
    if progress_bars:
        progress.show_with(_bar)


@contextmanager
def _bar(label: str, total: float) -> Iterator[progress.Advance]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
        task = bars.add_task(label, total=total or None)

        def advance(done: float = 0, *, more: float = 0) -> None:
            nonlocal total
            total += more
            bars.update(task, advance=done, total=total or None)

        yield advance
