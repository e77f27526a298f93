"""Timing whole commands and single calls, and printing the results beside their targets."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil

ILK = str(Path(sys.executable).with_name("ilk"))
_SAMPLE_SECONDS = 0.2


@dataclass(frozen=True)
class Cost:
    seconds: float
    # The peak of all the command's processes together, without mapped files.
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:,.0f} MB"

    def then(self, other: Cost) -> Cost:
        return Cost(self.seconds + other.seconds, max(self.megabytes, other.megabytes))


def run(*command: object, cwd: Path | None = None) -> Cost:
    """Run a command to its end, as a user would, and discard what it prints."""
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    started = time.perf_counter()
    process = subprocess.Popen(
        [*map(str, command)], stdout=subprocess.DEVNULL, env=environment, cwd=cwd
    )
    peak, ended = [0.0], threading.Event()

    def watch() -> None:
        while not ended.wait(_SAMPLE_SECONDS):
            with suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                family = [parent, *parent.children(recursive=True)]
                memories = (member.memory_info() for member in family)
                peak.append(sum(m.rss - getattr(m, "shared", 0) for m in memories) / 1e6)

    threading.Thread(target=watch, daemon=True).start()
    status = process.wait()
    ended.set()
    if status:
        sys.exit(f"{' '.join(map(str, command))} failed with status {status}")
    return Cost(time.perf_counter() - started, max(peak))


def read_through(source: Path) -> None:
    """Bring files into the page cache, so that no contestant pays for the disk."""
    for path in filter(Path.is_file, [source, *source.rglob("*")]):
        with path.open("rb") as file:
            while file.read(1 << 24):
                pass


def median_seconds(*command: object, times: int = 5) -> float:
    return float(np.median([run(*command).seconds for _ in range(times)]))


def milliseconds(call: Callable[[Any], object], arguments: Iterable[Any]) -> np.ndarray:
    """How long each call takes."""
    taken = []
    for argument in arguments:
        started = time.perf_counter()
        call(argument)
        taken.append(time.perf_counter() - started)
    return np.array(taken) * 1000


def percentile(values: np.ndarray, share: float) -> float:
    return float(np.percentile(values, share))


class Figure(NamedTuple):
    name: str
    measured: str
    target: str
    verdict: str


def at_most(name: str, measured: float, most: float) -> Figure:
    return Figure(name, _shown(measured), f"at most {most:,g}", verdict(measured <= most))


def at_least(name: str, measured: float, least: float) -> Figure:
    return Figure(name, _shown(measured), f"at least {least:,g}", verdict(measured >= least))


def growth(tenth: Cost, whole: Cost) -> list[Figure]:
    return [
        at_most("time, over that of a tenth", whole.seconds / tenth.seconds, 12),
        at_most("memory, over that of a tenth", whole.megabytes / tenth.megabytes, 2),
    ]


def _shown(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def print_figures(*figures: Figure) -> None:
    print_table(["Figure", "Measured", "Target", ""], figures)


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, ready for the manual."""
    for row in (headers, ["---"] * len(headers), *rows):
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
    print()
