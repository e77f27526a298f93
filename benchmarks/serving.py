"""Search the devops site over REST from 16 clients at once, and again while it is being indexed."""

import argparse
import json
import random
import re
import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import numpy as np
import psutil
from lxml import etree

from benchmarks.measure import ILK, Figure, at_least, at_most, percentile, print_figures, run
from ilk import Index

CLIENTS = 16


def titles_of(site: Path) -> list[str]:
    """Every question's title is a query, in a seeded order."""
    rows = etree.iterparse(site / "Posts.xml", tag="row")
    titles = [row.get("Title") for _, row in rows if row.get("Title")]
    random.Random(0).shuffle(titles)
    return titles


@contextmanager
def serving(index: Path) -> Iterator[tuple[psutil.Process, int]]:
    command = [ILK, "serve", "--port", "0", "--index", str(index)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = next(filter(None, (re.search(r":(\d+)/ ", line) for line in server.stderr)))[1]
            yield psutil.Process(server.pid), int(port)
        finally:
            server.terminate()


def load(port: int, queries: list[str], goes_on: Callable[[], bool]) -> tuple[np.ndarray, int]:
    """Each client asks again as soon as it is answered. Gives milliseconds, and the errors."""
    paths = cycle([f"/api/search?{urlencode({'q': query, 'n': 10})}" for query in queries])
    taken, errors = [], []

    def client(_: int) -> None:
        with closing(HTTPConnection("127.0.0.1", port)) as connection:
            while goes_on():
                started, path = time.perf_counter(), next(paths)
                try:
                    connection.request("GET", path)
                    response = connection.getresponse()
                    if not json.loads(response.read()) or response.status != 200:
                        errors.append(path)
                except OSError, HTTPException, ValueError:
                    errors.append(path)
                    connection.close()
                taken.append(time.perf_counter() - started)

    with ThreadPoolExecutor(CLIENTS) as clients:
        list(clients.map(client, range(CLIENTS)))
    return np.array(taken) * 1000, len(errors)


def cpu_seconds(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:2])


def cpu_of_library(index: Path, queries: list[str]) -> float:
    opened = Index(index, read_only=True)
    for _ in range(2):
        started = time.process_time()
        for query in queries:
            opened.search(query)
    return (time.process_time() - started) / len(queries)


def measure(sites: Path, index: Path, seconds: float) -> None:
    site = sites / "devops.stackexchange.com"
    run(ILK, "index", site, "--index", index)
    queries = titles_of(site)
    with serving(index) as (server, port):
        # Nothing is sent beforehand, so whatever a new server is slow at counts.
        started, spent = time.perf_counter(), cpu_seconds(server)
        taken, errors = load(port, queries, lambda: time.perf_counter() < started + seconds)
        rate = len(taken) / (time.perf_counter() - started)
        each = (cpu_seconds(server) - spent) / len(taken)
        writing = [ILK, "index", "--each", sites, "--index", index]
        with subprocess.Popen(writing, stdout=subprocess.DEVNULL) as writer:
            meanwhile, errors_meanwhile = load(port, queries, lambda: writer.poll() is None)
    print_figures(
        at_least("searches a second", rate, 300),
        Figure("median, ms", f"{percentile(taken, 50):.1f}", "", ""),
        at_most("p99, ms", percentile(taken, 99), 100),
        at_most("errors", errors, 0),
        Figure("the server's CPU for a search, ms", f"{each * 1000:.2f}", "", ""),
        Figure("`Index.search` alone, ms", f"{cpu_of_library(index, queries) * 1000:.2f}", "", ""),
        at_most(f"errors in {len(meanwhile):,} searches during `ilk index`", errors_meanwhile, 0),
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--seconds", type=float, default=20, help="how long the clients ask")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        measure(arguments.data / "qa", Path(scratch) / "index", arguments.seconds)
