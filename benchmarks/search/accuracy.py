"""nDCG@10 beside the peers, with an ablation. A site is scored by weights from the other sites."""

import random
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from benchmarks.measure import at_least, print_figures, print_table
from benchmarks.search import peers
from benchmarks.search.data import Task, cosqa, parser, sites
from benchmarks.search.train import link_lessons, plain_lessons
from ilk.evaluation.evaluating import evaluate, measured
from ilk.evaluation.fitting import Method
from ilk.evaluation.lessons import Lesson, learn
from ilk.evaluation.training import score
from ilk.search.ranker import Ranker, shipped_ranker
from ilk.search.standing import QUALITY

GROUPS = {
    "votes and views": QUALITY,
    "shipped word vectors": ("meaning",),
    "concepts": ("concepts",),
    "likeness to the best matches": ("_like_best", "predicted_tags"),
    "title and proximity": ("title", "proximity", "restates"),
}
TITLES_A_SITE = 400
Links = dict[str, list[list[Lesson]]]


def without(lesson: Lesson, parts: Iterable[str]) -> Lesson:
    def kept(name: str) -> bool:
        return name == "exact_title" or not any(part in name for part in parts)

    found = [e._replace(values=e.values * [[kept(n)] for n in e.names]) for e in lesson.found]
    return lesson._replace(found=found)


def linked(
    tasks: dict[str, Task],
    links: Links,
    method: Method = "pairwise",
    parts: Iterable[str] = (),
    asker_hidden: bool = False,
) -> float:
    links = {s: [[without(x, parts) for x in own] for own in of] for s, of in links.items()}
    scores = []
    for site, task in tasks.items():
        others = [x for other in links if other != site for own in links[other] for x in own]
        ranker = learn(others, method, Ranker({}))
        scores += [score(task.snapshot, own[asker_hidden], ranker)[0] for own in links[site]]
    return float(np.mean(scores))


def shipped(task: Task, lessons: list[Lesson], parts: Iterable[str] = ()) -> float:
    scores = [score(task.snapshot, without(x, parts), shipped_ranker())[0] for x in lessons]
    return float(np.mean(scores))


def first_stage(tasks: Iterable[Task]) -> float:
    runs = [evaluate(t.snapshot, t.queries, t.selected, ["bm25"], 10) for t in tasks]
    return float(np.average([r.rankers[0].ndcg for r in runs], weights=[r.queries for r in runs]))


def of_peer(tasks: Iterable[Task], work: Path | None) -> float:
    """LanceDB if it has a folder to work in, else bm25s."""
    scores = []
    for task in tasks:
        texts = peers.texts_of(task.snapshot)
        if work:
            search = peers.by_lancedb(texts, peers.cached(work / "encoded"), work / "lancedb")
        else:
            search = peers.by_bm25s(texts)
        scores += [measured(search(q.query, 10 + len(q.excluded)), q, 10)[0] for q in task.queries]
    return float(np.mean(scores))


def titles_first(tasks: Iterable[Task]) -> float:
    found = []
    for task in tasks:
        rows = np.flatnonzero(task.selected).tolist()
        rows = random.Random(0).sample(rows, min(len(rows), TITLES_A_SITE))
        ids = (
            f"{next(iter(task.snapshot.origins))}:{k}" for k in task.snapshot.strings("key", rows)
        )
        for id, title in zip(ids, task.snapshot.strings("title", rows), strict=True):
            found.append([hit.id for hit in task.index.search(title, 1)] == [id])
    return float(np.mean(found))


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--no-peers", dest="peers", action="store_false")
    given = arguments.parse_args()
    tasks, code = (make(given.data, given.work, given.embed) for make in (sites, cosqa))
    links = {site: link_lessons(task, False) for site, task in tasks.items()}
    asked = plain_lessons(code, False)
    default = linked(tasks, links), shipped(code, asked)
    figures = [at_least("linked", default[0], 0.43), at_least("CoSQA", default[1], 0.47)]
    rows = [("ilk", *default), ("fitted by least squares", linked(tasks, links, "ols"), "")]
    rows.append(("the asking thread not indexed", linked(tasks, links, asker_hidden=True), ""))
    for name, parts in GROUPS.items():
        rows.append((f"no {name}", linked(tasks, links, parts=parts), shipped(code, asked, parts)))
    rows.append(("first stage alone", first_stage(tasks.values()), first_stage([code])))
    if given.embed:
        links = {site: link_lessons(task, True) for site, task in tasks.items()}
        both = linked(tasks, links), shipped(code, plain_lessons(code, True))
        rows.insert(0, ("ilk after `embed`", *both))
        figures += [at_least("linked, embedded", both[0], 0.46)]
        figures += [at_least("CoSQA, embedded", both[1], 0.63)]
    print_figures(*figures, at_least("exact title first", titles_first(tasks.values()), 0.98))
    for name, work in [("bm25s", None), ("LanceDB hybrid", given.work)] * given.peers:
        rows.append((name, of_peer(tasks.values(), work), of_peer([code], work)))
    print_table(["Ranker", "Linked questions", "CoSQA"], rows)


if __name__ == "__main__":
    main()
