"""Rows to threads. Whatever joins no thread is counted with its reason."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from ilk.items import Comment, Content, Post
from ilk.sources.base import Report
from ilk.sources.stackexchange.rows import ANSWER, QUESTION, CommentRow, PostRow
from ilk.sources.times import epoch

ORPHAN_ANSWER = "answer whose question is not in the dump"
ORPHAN_COMMENT = "comment on a post that is not indexed"
_OTHER_TYPES = {
    3: "orphaned tag wiki",
    4: "tag wiki excerpt",
    5: "tag wiki",
    6: "moderator nomination",
    7: "wiki placeholder",
    8: "privilege wiki",
}
# Tags are written <a><b> until 2023 and |a|b| since.
_TAG = re.compile(r"[^<>|\s]+")


@dataclass(frozen=True)
class Addresses:
    """Where a question can be read: on its site if that is known, else in the dump."""

    site: str
    path: str

    def of(self, question: str) -> str:
        return f"{self.site}/questions/{question}" if self.site else self.path


def usable(posts: list[PostRow], report: Report) -> list[PostRow]:
    """The questions and answers. A row without a type gets the one that its attributes imply."""
    kept = []
    for post in posts:
        if post.post_type_id is None:
            post.post_type_id = ANSWER if post.parent_id else QUESTION if post.title else None
        if reason := _fault_of(post):
            report.leave_out(reason, f"post {post.id or post.title or post.body[:40]}")
        else:
            kept.append(post)
    return kept


def question_of(post: PostRow) -> int:
    return (post.id if post.post_type_id == QUESTION else post.parent_id) or 0


def threads(
    posts: list[PostRow],
    comments: list[CommentRow],
    names: Mapping[int | None, str],
    addresses: Addresses,
    report: Report,
) -> Iterator[Content]:
    """One content for each question, in the order of their Ids whatever that of the rows."""
    remarks = _comments_by_post(comments, names)
    for rows in _by_question(posts, report):
        question = rows[0]
        if question.post_type_id != QUESTION:
            report.leave_out(ORPHAN_ANSWER, f"post {question.id}", len(rows))
            continue
        key = str(question.id)
        yield Content(
            key=key,
            kind="question",
            title=question.title,
            url=addresses.of(key),
            tags=tuple(_TAG.findall(question.tags)),
            posts=tuple([_post(row, question, names, remarks.pop(row.id, ())) for row in rows]),
            figures=_figures(question, rows[1:]),
        )
    for post, unused in remarks.items():
        report.leave_out(ORPHAN_COMMENT, f"on post {post}", len(unused))


def _fault_of(post: PostRow) -> str:
    if post.id is None:
        return "post without an Id"
    if post.deletion_date:
        return "deleted post"
    if post.post_type_id == QUESTION:
        return "" if post.title or post.body else "question without a title or a body"
    if post.post_type_id == ANSWER:
        return ORPHAN_ANSWER if post.parent_id is None else ""
    return _OTHER_TYPES.get(post.post_type_id or 0, "post that is no question or answer")


def _by_question(posts: list[PostRow], report: Report) -> Iterator[list[PostRow]]:
    """Each question's rows: itself, then its answers, oldest first."""
    found: dict[int, dict[tuple[int | None, int | None], PostRow]] = defaultdict(dict)
    for post in posts:
        rows, place = found[question_of(post)], (post.post_type_id, post.id)
        if place in rows:
            report.leave_out("post whose Id comes again in a later row", f"post {post.id}")
        rows[place] = post
    for question in sorted(found):
        rows = found.pop(question)
        yield [rows[place] for place in sorted(rows)]


def _comments_by_post(
    comments: list[CommentRow], names: Mapping[int | None, str]
) -> dict[int | None, list[Comment]]:
    remarks = defaultdict(list)
    for row in sorted(comments, key=lambda row: row.id or 0):
        author = names.get(row.user_id, row.author)
        remarks[row.post_id].append(Comment(row.text, author, row.score))
    return remarks


def _post(
    row: PostRow, question: PostRow, names: Mapping[int | None, str], comments: Iterable[Comment]
) -> Post:
    return Post(
        id=str(row.id),
        html=row.body,
        score=row.score or 0,
        accepted=row.id == question.accepted_answer_id,
        author=names.get(row.owner_user_id, row.author),
        author_id=str(row.owner_user_id or ""),
        created=row.creation_date,
        licence=row.content_license,
        comments=tuple(comments),
    )


def _figures(question: PostRow, answers: list[PostRow]) -> dict[str, float]:
    scores = [answer.score for answer in answers if answer.score is not None]
    figures = {
        "score": question.score,
        "views": question.view_count,
        "answers": len(answers),
        "accepted": question.accepted_answer_id is not None,
        "best_answer_score": max(scores) if scores else None,
        "closed": bool(question.closed_date),
        "created": epoch(question.creation_date),
    }
    return {name: float(value) for name, value in figures.items() if value is not None}
