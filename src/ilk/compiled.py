"""Numba kernels that cost nothing to import.

Numba takes half a second to load, which is a one-shot query's whole budget. So it is imported
at a kernel's first call, and `kernel.plain` runs the same source uncompiled on small input.
"""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any, cast

# Each step, what is compiled for it, and whether that makes arrays.
_unregistered: list[tuple[Callable[..., Any], Callable[..., Any], bool]] = []
_registering = threading.Lock()


def step[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Mark a function that kernels call. It stays an ordinary function for Python.

    It may make no arrays, which spares it counting references: a third of a lexer's time.
    """
    _unregistered.append((function, function, False))
    return function


def compiled_as[**P, R](loop: Callable[P, R]) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Mark an array expression, which Python runs quickly, for kernels to run as this loop."""

    def mark(function: Callable[P, R]) -> Callable[P, R]:
        _unregistered.append((function, loop, True))
        return function

    return mark


class Kernel[**P, R]:
    """A function that is compiled, or loaded from Numba's cache, when first called."""

    def __init__(self, function: Callable[P, R]) -> None:
        self.plain = function

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self._compiled(*args, **kwargs)

    @cached_property
    def _compiled(self) -> Callable[P, R]:
        import numba

        with _registering:
            _announce_compiling()
            while _unregistered:
                _register(*_unregistered.pop())
        compiled = numba.njit(nogil=True, error_model="numpy")(self.plain)
        # With no folder to write to, not even the user's cache, every run compiles.
        with suppress(RuntimeError):
            compiled.enable_caching()
        return cast(Callable[P, R], compiled)


def kernel[**P, R](function: Callable[P, R]) -> Kernel[P, R]:
    return Kernel(function)


def _register(function: Callable[..., Any], source: Callable[..., Any], makes_arrays: bool) -> None:
    from numba.extending import overload

    options: Any = {"forceinline": True, "error_model": "numpy", "_nrt": makes_arrays}
    overload(function, jit_options=options, strict=False)(lambda *_, **__: source)


class Runner:
    """Decides when a process has made enough uncompiled calls to be worth loading Numba for."""

    def __init__(self, plain_calls: int) -> None:
        self._left = plain_calls

    def is_worth_compiling(self, calls: int) -> bool:
        self._left -= calls
        return self._left < 0


def text_kernels_cached() -> bool:
    """Whether an earlier run left compiled code in the package, told without loading Numba."""
    return any((Path(__file__).parent / "text" / "__pycache__").glob("*.nbi"))


@cache
def _announce_compiling() -> None:
    import logging
    import multiprocessing

    from numba.core import event

    # A worker's parent has said it already.
    if multiprocessing.parent_process():
        return

    class FirstCompile(event.Listener):
        said = False

        def on_start(self, started: Any) -> None:
            ours = started.data["dispatcher"].py_func.__module__.startswith("ilk.")
            if ours and not self.said:
                self.said = True
                logging.getLogger("ilk").warning("compiling kernels; later runs reuse them")

        def on_end(self, ended: Any) -> None:
            pass

    event.register("numba:compile", FirstCompile())  # type: ignore[no-untyped-call]
