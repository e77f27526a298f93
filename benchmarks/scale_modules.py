"""Index and group synthetic wiki modules, at full size and at a tenth of it."""

import argparse
import json
import shutil
from pathlib import Path

from benchmarks.measure import (
    ILK,
    Cost,
    at_least,
    at_most,
    growth,
    milliseconds,
    percentile,
    print_figures,
    read_through,
    run,
)
from benchmarks.scoring import b_cubed
from benchmarks.synthetic_modules import write_modules
from ilk import Index


def index_and_group(real: Path, folder: Path, count: int) -> Cost:
    if not folder.exists():
        write_modules([real], folder, count, wikis=800)
    index = folder / "index"
    shutil.rmtree(index, ignore_errors=True)
    read_through(folder / "dumps")
    indexing = run(ILK, "index", folder / "dumps", "--index", index)
    cost = indexing.then(run(ILK, "families", "--json", "--index", index))
    print(f"{count:,} modules: index {indexing}; with families {cost}", flush=True)
    return cost


def measure(real: Path, work: Path, count: int) -> None:
    folder = work / f"modules-{count}"
    tenth = index_and_group(real, work / f"modules-{count // 10}", count // 10)
    whole = index_and_group(real, folder, count)
    index, truth = Index(folder / "index"), json.loads((folder / "truth.json").read_text())
    found = {member.id: family.rank for family in index.families() for member in family.members}
    score = b_cubed([found.get(id) for id in truth], list(truth.values()))
    ids = list(truth)[:: len(truth) // 200]
    index.similar(ids[0])
    print_figures(
        at_most("index and families, seconds", whole.seconds, 120),
        at_most("peak memory, MB", whole.megabytes, 4000),
        at_least("B-cubed F1 against the planted truth", score.f1, 0.95),
        *growth(tenth, whole),
        at_most("`similar`, ms at p95", percentile(milliseconds(index.similar, ids), 95), 20),
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", type=Path, help="a folder of real Lua modules")
    parser.add_argument("work", type=Path, help="where dumps are made, and kept for the next run")
    parser.add_argument("--count", type=int, default=300_000)
    measure(**vars(parser.parse_args()))
