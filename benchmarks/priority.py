"""Check which wiki modules are data, and time the ranking and describing of families."""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.measure import (
    ILK,
    at_most,
    median_seconds,
    milliseconds,
    print_figures,
    print_table,
    run,
    verdict,
)
from ilk import Index

IS_DATA = {"Convert/data": True, "Navbox/configuration": True, "Arguments": False}
PAGE = {"n": 20, "members": 1}


def check_data(wikis: Path, scratch: Path) -> None:
    index = Index(scratch / "wikis")
    index.index(wikis)
    rows = []
    for title, expected in IS_DATA.items():
        members = index.family(f"enwiki:Module:{title}").members
        met = all(member.data == expected for member in members)
        rows.append((title, "data" if expected else "logic", len(members), verdict(met)))
    print_table(("Module", "Expected", "Members", ""), rows)


def time_answers(corpus: Path, scratch: Path) -> None:
    folder = scratch / "corpus"
    run(ILK, "index", "--each", corpus, "--index", folder)
    index = Index(folder)
    overview = index.families_overview()
    origins = index.families(1)[0].origins[:20]
    print(f"{overview.families:,} families, {overview.members:,} members\n")
    whole = median_seconds(ILK, "families", "--json", "--index", folder, times=3)
    start = median_seconds(ILK, "status", "--json", "--index", folder, times=3)
    weights = milliseconds(lambda w: index.families(**PAGE, weights={"origins": w}), range(20))
    filters = milliseconds(lambda name: index.families(**PAGE, holding=name), origins)
    cuts = milliseconds(lambda t: index.families(**PAGE, threshold=t), np.linspace(0.3, 0.9, 7))
    print_figures(
        at_most("`families --json` once grouped, beyond `status`, seconds", whole - start, 0.7),
        at_most("a page with new weights, median ms", float(np.median(weights)), 10),
        at_most("a page with a new filter, median ms", float(np.median(filters)), 50),
        at_most("a page with a new threshold, median ms", float(np.median(cuts)), 200),
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wikis", type=Path, help="a folder of the five wikis' exports")
    parser.add_argument("corpus", type=Path, help="a folder with a child folder for each origin")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        check_data(given.wikis, Path(temporary))
        time_answers(given.corpus, Path(temporary))
