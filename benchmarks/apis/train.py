"""Train the three networks in src/ilk/apis/weights. BIKER's 259 questions are never read.

Relevance learns from PLAN's labels. The ranking networks learn from titles held out of BIKER's
corpus, from model-labelled everyday questions, and from questions about PLAN's libraries.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.apis import data, fitting
from benchmarks.apis.data import Places, Question
from benchmarks.apis.libraries import Library, examples_of, libraries
from ilk import Index
from ilk.apis.candidates import Ranker
from ilk.apis.matching import Match
from ilk.apis.network import WEIGHTS
from ilk.apis.relevance import fit_relevance

# Of the training, what goes to each library's own questions, and to titles held out of it.
_LIBRARY_SHARE, _LIBRARY_TITLES_SHARE = 0.025, 0.025


class Lesson(NamedTuple):
    """Questions to ask of an index, and their share of the training."""

    index: Index
    questions: Sequence[Question]
    share: float


def general_lessons(places: Places) -> list[Lesson]:
    titles, held = data.held_out_titles(places)
    held = held[: data.TRAINING_TITLES]
    threads, javadoc = places.indexed("titles", titles), places.indexed("javadoc", places.javadoc)
    both = places.indexed("both", places.javadoc, titles)
    java, python = (data.everyday_questions(language, "train") for language in ("java", "python"))
    return [
        Lesson(threads, held, 0.28),
        Lesson(javadoc, held[:800], 0.05),
        Lesson(both, held[-600:], 0.05),
        Lesson(threads, java, 0.06),
        Lesson(javadoc, java, 0.06),
        Lesson(both, java, 0.05),
        Lesson(places.indexed("python", places.python_docs), python, 0.12),
        Lesson(places.indexed("python-source", places.python_source), python, 0.03),
    ]


def library_lessons(library: Library) -> Iterator[Lesson]:
    yield Lesson(library.index, library.questions, _LIBRARY_SHARE)
    for index, titles in (folds := library.folds()):
        yield Lesson(index, titles, _LIBRARY_TITLES_SHARE / len(folds))


class School:
    """Describes every lesson once, to train with any library left out."""

    def __init__(self, places: Places, matcher: type[Match] = Match) -> None:
        general = general_lessons(places)
        asked = [[*fitting.ask(index, questions, matcher)] for index, questions, _ in general]
        self.passages = fitting.fit_passages(asked, [lesson.share for lesson in general])
        lessons = [("", lesson) for lesson in general]
        for library in libraries(places):
            for lesson in library_lessons(library):
                lessons.append((library.name, lesson))
                asked.append([*fitting.ask(lesson.index, lesson.questions, matcher)])
        self.sets = [
            (name, [*fitting.candidates(one, self.passages, matcher)], lesson.share)
            for (name, lesson), one in zip(lessons, asked, strict=True)
        ]

    def ranker(self, without: Library | None = None) -> Ranker:
        """Libraries share a few questions, and those of `without` are left out everywhere."""
        unseen = {question.text for question in without.questions} if without else set()
        kept = [one for one in self.sets if not without or one[0] != without.name]
        sets = [[one for one in ranked if one.question.text not in unseen] for _, ranked, _ in kept]
        return Ranker(self.passages, fitting.fit_apis(sets, [share for *_, share in kept]))


def main() -> None:
    places = data.places(__doc__)
    fit_relevance(examples_of(libraries(places))).save(WEIGHTS / "relevance")
    for name, network in School(places).ranker()._asdict().items():
        network.save(Path(WEIGHTS, name))


if __name__ == "__main__":
    main()
