"""How smoothly Chromium draws the HTML map of 100,000 synthetic points.

    python -m benchmarks.map_frames [--count N]

The time is the CPU time of the page's main thread, with software rendering, at 1600 by 1000.
"""

import argparse
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import Page, sync_playwright

from benchmarks.measure import print_table, verdict
from ilk.clusters.page import map_page
from ilk.clusters.results import Cluster, Map

FRAME_MILLISECONDS, KEY_MILLISECONDS = 1000 / 60, 100
STEPS = 60


def synthetic_map(count: int) -> Map:
    random, clusters = np.random.default_rng(0), count // 30
    labels = np.concatenate([np.arange(clusters), random.integers(clusters, size=count - clusters)])
    places = random.uniform(0.02, 0.98, (clusters, 2))[labels] + random.normal(0, 0.003, (count, 2))
    labels[-count // 4 :] = -1
    sizes = np.bincount(labels[labels >= 0]).tolist()
    named = [Cluster(number, f"subject {number}", size) for number, size in enumerate(sizes)]
    titles = [f"Module:Example/{number}" for number in range(count)]
    ids = [f"wiki{number % 800}:{title}" for number, title in enumerate(titles)]
    return Map("synthetic", "none", named, ids, titles, ids, *places.T.tolist(), labels.tolist())


def measure(page: Page) -> list[list[str]]:
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    def row(name, act, target=FRAME_MILLISECONDS):
        started = busy()
        for step in range(STEPS):
            act(step)
            page.evaluate("new Promise(requestAnimationFrame)")
        each = (busy() - started) * 1000 / STEPS
        return [name, f"{each:.1f}", f"{target:.1f}", verdict(each <= target)]

    rows = [row("Hover", lambda step: page.mouse.move(400 + 5 * step, 500))]
    page.mouse.down()
    rows.append(row("Drag", lambda step: page.mouse.move(700 - 2 * step, 500)))
    page.mouse.up()
    rows.append(row("Zoom", lambda step: page.mouse.wheel(0, -25)))
    search = page.locator("input[type=search]").element_handle()
    return [*rows, row("Search", lambda step: search.fill(f"{step}"), KEY_MILLISECONDS)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100_000)
    points = synthetic_map(parser.parse_args().count)
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        path = Path(folder, "map.html")
        path.write_bytes(map_page(points, noise=True))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1600, "height": 1000}, offline=True)
        page.goto(path.as_uri())
        print_table(["Action", "CPU ms a step", "Target", ""], measure(page))


if __name__ == "__main__":
    main()
