"""Fit the ranker that ilk ships.

Threads learn from the sites' links; code and docs from pairs made of installed Python code and
Python's manual. CoSQA is never read.
"""

from pathlib import Path

from benchmarks.search.data import Task, parser, sites
from benchmarks.search.pairs import own_tasks
from ilk.evaluation.lessons import Lesson, learn, lesson, lessons_of_link
from ilk.search.ranker import SHIPPED, Ranker, Weights

# Only the everyday questions are worded as people ask. They score best, cross-validated, at this.
EVERYDAY_WEIGHT = 10


def link_lessons(task: Task, embedded: bool) -> list[list[Lesson]]:
    snapshot, selected = task.snapshot, task.selected
    return [lessons_of_link(snapshot, q, selected, embedded=embedded) for q in task.queries]


def plain_lessons(task: Task, embedded: bool) -> list[Lesson]:
    return [lesson(task.snapshot, q, task.selected, embedded=embedded) for q in task.queries]


def fitted(threads: dict[str, Task], own: dict[str, Task], embedded: bool) -> Weights:
    links = [of_link for task in threads.values() for of_link in link_lessons(task, embedded)]
    pairs = [
        each._replace(weight=EVERYDAY_WEIGHT if name == "everyday" else 1)
        for name, task in own.items()
        for each in plain_lessons(task, embedded)
    ]
    by_kind = learn([each for own in links for each in own] + pairs, "pairwise", Ranker({}))
    # The docs' model also sets kinds against each other, so it learns from the text of all.
    # With its asker present, a link teaches little about the query's own words.
    texts = [each for own in links for each in own[1:]] + pairs
    as_docs = [each._replace(found=[found.as_doc() for found in each.found]) for each in texts]
    return by_kind.weights | learn(as_docs, "pairwise", Ranker({})).weights


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("manual", type=Path, help="Python's manual, as HTML")
    given = arguments.parse_args()
    threads = sites(given.data, given.work, given.embed)
    own = own_tasks(given.work, given.manual, given.embed)
    weights = Ranker.load(SHIPPED).weights
    for embedded in (False, True)[: 1 + given.embed]:
        weights |= fitted(threads, own, embedded)
    Ranker(weights).save(SHIPPED)
    SHIPPED.chmod(0o644)


if __name__ == "__main__":
    main()
