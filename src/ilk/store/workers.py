"""Running a function over many arguments: in this process, on every core, or on a Dask cluster."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import chain, islice
from typing import Any, Self

from ilk.errors import IlkError, needs_extra

# Each worker runs one kernel at a time; library thread pools would only fight over the cores.
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
# loky would take a large batch for a leak, restart the worker and warn the user.
_NO_RESTARTS = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}


class Workers:
    """A context whose processes start only when a map has more than one argument."""

    def __init__(self, count: int = 0, cluster: str = "") -> None:
        self._count, self._cluster = count, cluster
        self._submit: Callable[..., Any] | None = None
        self._started = ExitStack()
        # Called before local processes start.
        self.before_start: Callable[[], None] = lambda: None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._started.close()

    def map[A, R](self, function: Callable[[A], R], arguments: Iterable[A], /) -> Iterator[R]:
        """Like `map`, in order, with only a few arguments in flight."""
        arguments = iter(arguments)
        first = list(islice(arguments, 2))
        if not first or (not self._cluster and (len(first) == 1 or self._count == 1)):
            yield from map(function, chain(first, arguments))
            return
        pending: deque[Any] = deque()
        for argument in chain(first, arguments):
            self._submit = self._submit or self._start()
            pending.append(self._submit(function, argument))
            if len(pending) > 2 * self._count:
                yield _result(pending.popleft())
        while pending:
            yield _result(pending.popleft())

    def _start(self) -> Callable[..., Any]:
        return self._connect() if self._cluster else self._spawn()

    def _spawn(self) -> Callable[..., Any]:
        # Unlike multiprocessing's spawn, loky does not run the caller's script again.
        import loky

        self.before_start()
        self._count = self._count or loky.cpu_count()
        pool = loky.ProcessPoolExecutor(
            self._count, initializer=_serve, initargs=(os.getpid(),), env=_ONE_THREAD | _NO_RESTARTS
        )
        self._started.callback(pool.shutdown, kill_workers=True)
        submit: Callable[..., Any] = pool.submit
        return submit

    def _connect(self) -> Callable[..., Any]:
        with needs_extra("dask", "--cluster"):
            from distributed import Client
        try:
            client = self._started.enter_context(Client(self._cluster, set_as_default=False))  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise IlkError(
                f"no Dask scheduler answers at {self._cluster} ({error}). Check the address."
            ) from error
        self._count = max(1, sum(client.nthreads().values()))
        return lambda function, argument: client.submit(function, argument, pure=False)


def _result(future: Any) -> Any:
    from concurrent.futures import BrokenExecutor

    try:
        return future.result()
    except BrokenExecutor as error:
        raise IlkError(
            "a worker process was killed, perhaps for want of memory. Try again with --workers 1."
        ) from error


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
