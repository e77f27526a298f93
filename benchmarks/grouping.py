"""How right `families`, `similar` and `compare` are, and how long `similar` takes.

Each option runs one part, and none needs another.
"""

import argparse
import random
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np

from benchmarks import mutations
from benchmarks.measure import ILK, median_seconds, milliseconds, print_table, verdict
from benchmarks.scoring import Score, b_cubed, best_pair_score
from ilk import Index
from ilk.families.grouping import DEFAULT_THRESHOLD, group_copies
from ilk.families.scores import weighted
from ilk.store.filters import Filters, select
from ilk.store.lookup import ids_of
from ilk.text.decoding import decode

STDLIBS_F1, OCD_F1, SIMILAR_MS = 0.95, 0.92, 20
LEAST_BYTES, MOST_PLANTED_BYTES, PLANTED, QUERIES = 500, 60_000, 300, 300
ABLATIONS = {
    "siblings may merge": ("merging._Forest._are_siblings", lambda *_: False),
    "no rule for moulds": ("merging.FILLING_BITS", 0),
    "boilerplate counts in full": ("grouping.discount_boilerplate", lambda s, *_: weighted(s)),
    "no rename-blind view": ("scores.RENAMED", 0),
}
TOGETHER = {
    "Arguments": ("enwiki", "gb_wiki", "ltgwiki", "elwikivoyage"),
    **dict.fromkeys(("Infobox", "TableTools", "Message box"), ("enwiki", "gb_wiki", "ltgwiki")),
    **dict.fromkeys(("Portal/images/v", "Portal/images/j"), ("enwiki", "gb_wiki")),
}


def families_of(
    index: Index, threshold: float = DEFAULT_THRESHOLD, least_bytes: int = 0
) -> dict[str, int]:
    """Each code item's family, or -1. Nothing is cached, so that an ablation takes effect."""
    snapshot = Index(index.path, read_only=True).snapshot()
    groups = group_copies(snapshot, select(snapshot, Filters.of(kind="code")), threshold)
    kept = snapshot.column("bytes")[groups.units.rows] >= least_bytes
    ids = ids_of(snapshot, groups.units.rows[kept])
    return dict(zip(ids, groups.family[kept].tolist(), strict=True))


def by_key(families: dict[str, int]) -> Score:
    return b_cubed(list(families.values()), [id.partition(":")[2] for id in families])


def stdlibs(folders: Sequence[Path], scratch: Path) -> None:
    index = Index(scratch / "index")
    index.index(each=folders)
    score = by_key(families_of(index, least_bytes=LEAST_BYTES))
    rows = [("default", score.f1, *score, f"{STDLIBS_F1}, {verdict(score.f1 >= STDLIBS_F1)}")]
    variants = [(f"threshold {t}", t, nullcontext()) for t in (0.1, 0.3, 0.5)]
    variants += [
        (name, DEFAULT_THRESHOLD, patch(f"ilk.families.{target}", value))
        for name, (target, value) in ABLATIONS.items()
    ]
    for name, threshold, change in variants:
        with change:
            score = by_key(families_of(index, threshold, LEAST_BYTES))
        rows.append((name, score.f1, *score, ""))
    print_table(("Grouping", "B-cubed F1", "Precision", "Recall", "Target"), rows)


def planted(folders: Sequence[Path], scratch: Path) -> None:
    """Disguise real files, and paste each into the middle of ten others."""
    chance, rows = random.Random(0), []
    for number, folder in enumerate(folders):
        index, copies = Index(scratch / f"index{number}"), scratch / f"copies{number}"
        texts = _sample(folder, chance)
        names = _plant(texts, copies, chance)
        index.index(each=copies)
        found = families_of(index)
        kept = [
            np.mean([found[f"{name}:{k}"] == found[f"original:{k}"] >= 0 for k in texts])
            for name in names
        ]
        rows.append(
            (
                folder.name,
                len(texts),
                by_key(found).f1,
                *kept,
                *_pastes(texts, scratch / f"pastes{number}", chance),
            )
        )
    print_table(("Files from", "Files", "F1", *names, "paste found", "at its line"), rows)


def _sample(folder: Path, chance: random.Random) -> dict[str, str]:
    paths = sorted(path for path in folder.rglob("*") if path.suffix in (".lua", ".py", ".js"))
    paths = [path for path in paths if LEAST_BYTES < path.stat().st_size < MOST_PLANTED_BYTES]
    chosen = chance.sample(paths, min(PLANTED, len(paths)))
    texts = {f"{n}{path.suffix}": decode(path.read_bytes()) for n, path in enumerate(chosen)}
    return {key: text for key, text in texts.items() if text.count("\n") * 100 > len(text)}


def _plant(texts: dict[str, str], copies: Path, chance: random.Random) -> list[str]:
    donors = list(texts.values())
    for key, text in texts.items():
        disguised = mutations.disguises(text, donors, chance)
        for name, copy in disguised.items():
            (copies / name).mkdir(parents=True, exist_ok=True)
            (copies / name / key).write_text(copy, "utf-8")
    return list(disguised)[1:]


def _pastes(texts: dict[str, str], folder: Path, chance: random.Random) -> tuple[float, float]:
    """How often `similar` has the host in its top ten, and its line within the paste."""
    by_size = sorted(texts, key=lambda key: len(texts[key]))
    small, large = by_size[: len(texts) // 3], [texts[key] for key in by_size[len(texts) // 3 :]]
    (folder / "files").mkdir(parents=True)
    lines = {}
    for key in small:
        before, after = ("\n".join(chance.sample(large, 5)) + "\n" for _ in range(2))
        (folder / "files" / key).write_text(texts[key], "utf-8")
        (folder / "files" / f"host{key}").write_text(f"{before}{texts[key]}\n{after}", "utf-8")
        first = before.count("\n") + 1
        lines[key] = range(first, first + texts[key].count("\n") + 1)
    index = Index(folder / "index")
    index.index(folder / "files")
    hits = {k: hit for k in small for hit in index.similar(f"files:{k}") if hit.key == f"host{k}"}
    return len(hits) / len(small), sum(hit.line in lines[k] for k, hit in hits.items()) / len(small)


def ocd(folders: Sequence[Path], scratch: Path) -> None:
    paths = sorted(folders[0].glob("[!_]*/*/*.java"))
    pairs, index = list(combinations(paths, 2)), Index(scratch)
    compared = [index.compare(a, b) for a, b in pairs]
    truth, rows = [a.parents[1] == b.parents[1] for a, b in pairs], []
    for name in ("score", "tokens", "rename_blind", "rewritten", "levenshtein", "meaning"):
        score, threshold = best_pair_score([getattr(one, name) for one in compared], truth)
        target = f"{OCD_F1}, {verdict(score.f1 >= OCD_F1)}" if name == "score" else ""
        rows.append((f"`{name}`", score.f1, *score, threshold, target))
    print_table((f"{len(pairs):,} pairs", "F1", "Precision", "Recall", "At", "Target"), rows)


def wikis(folders: Sequence[Path], scratch: Path) -> None:
    index = Index(scratch / "index")
    index.index(sorted(folders[0].iterdir()))
    found = families_of(index)
    family = {tuple(id.split(":", 2)[::2]): number for id, number in found.items()}

    def are_one(*pages: tuple[str, str]) -> bool:
        return len({family[page] for page in pages}) == 1 and family[pages[0]] >= 0

    checks = {"271 modules": len(found) == 271}
    for title, holders in TOGETHER.items():
        checks[f"{title} of {', '.join(holders)} is one family"] = are_one(
            *((h, title) for h in holders)
        )
    checks |= {
        "Location map and Vītys zemislopa are one family": are_one(
            ("enwiki", "Location map"), ("ltgwiki", "Vītys zemislopa")
        ),
        "Portal/images/v and /j are two": not are_one(
            ("enwiki", "Portal/images/v"), ("enwiki", "Portal/images/j")
        ),
        "Coordinates of commonswiki is not in enwiki's": not are_one(
            ("enwiki", "Coordinates"), ("commonswiki", "Coordinates")
        ),
    }
    print_table(("Check", "Result"), ((check, verdict(met)) for check, met in checks.items()))


def timing(folders: Sequence[Path], scratch: Path) -> None:
    rows = []
    for index in map(Index, folders):
        snapshot = index.snapshot()
        live = np.flatnonzero(select(snapshot, Filters()))
        ids = ids_of(snapshot, np.random.default_rng(0).choice(live, 2 * QUERIES))
        started = time.perf_counter()
        index.similar(ids[0])
        first = time.perf_counter() - started
        median, slow = np.percentile(milliseconds(index.similar, ids)[QUERIES:], [50, 95])
        process = median_seconds(ILK, "similar", ids[0], "--index", index.path, "--json")
        rows.append(
            (len(live), first, median, slow, f"{SIMILAR_MS}, {verdict(slow < SIMILAR_MS)}", process)
        )
    print_table(("Items", "First call, s", "Median, ms", "p95, ms", "Target", "Process, s"), rows)


PARTS: dict[Callable[[Sequence[Path], Path], None], str] = {
    stdlibs: "a folder with one version of a library in each child",
    planted: "folders of Lua, Python or JavaScript to disguise",
    ocd: "the unpacked OCD set",
    wikis: "a folder of the five wikis' exports",
    timing: "indexes to time `similar` on",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for part, text in PARTS.items():
        parser.add_argument(f"--{part.__name__}", type=Path, nargs="+", metavar="DIR", help=text)
    given = vars(parser.parse_args())
    for part in PARTS:
        if folders := given[part.__name__]:
            with TemporaryDirectory() as scratch:
                part(folders, Path(scratch))


if __name__ == "__main__":
    main()
