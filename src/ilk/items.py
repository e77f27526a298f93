"""What sources give, and what the verbs return."""

from typing import Literal, get_args

from msgspec import Struct

Kind = Literal["code", "question", "doc", "repo"]
KINDS: tuple[Kind, ...] = get_args(Kind)


class Comment(Struct, omit_defaults=True):
    text: str
    author: str = ""
    score: int = 0


class Post(Struct, omit_defaults=True):
    """A question or an answer. `html` is as its author wrote it, not sanitised."""

    id: str
    html: str
    score: int = 0
    accepted: bool = False
    author: str = ""
    author_id: str = ""
    created: str = ""
    licence: str = ""
    comments: tuple[Comment, ...] = ()


def in_reading_order(posts: tuple[Post, ...]) -> list[Post]:
    """The question, the accepted answer, and then the others by score."""
    return [*posts[:1], *sorted(posts[1:], key=lambda post: (not post.accepted, -post.score))]


class Section(Struct, omit_defaults=True):
    """A heading or an API entry of a doc. It runs from `start` in the text to the next one."""

    title: str
    start: int
    anchor: str = ""
    level: int = 1
    links: tuple[str, ...] = ()


class Content(Struct, omit_defaults=True, kw_only=True):
    """One item as its source gives it and the index stores it.

    A thread has `posts` (the question first) in place of `text`. A figure that the source
    cannot give is absent, never zero. Of two contents with one key in one origin, the one
    with the greater `modified` figure counts.
    """

    key: str
    kind: Kind
    title: str
    text: str = ""
    url: str = ""
    language: str = ""
    tags: tuple[str, ...] = ()
    apis: tuple[str, ...] = ()
    posts: tuple[Post, ...] = ()
    sections: tuple[Section, ...] = ()
    figures: dict[str, float] = {}
    # 64 bits that change when the item does. Left at 0, it is a hash of the rest.
    stamp: int = 0


class Item(Struct, omit_defaults=True, kw_only=True):
    """An item's name and address."""

    origin: str
    key: str
    id: str
    kind: Kind
    title: str
    url: str
    language: str = ""
    tags: tuple[str, ...] = ()
    # Of an untagged item, where it is shown alone or was found by a tag.
    predicted_tags: tuple[str, ...] = ()


class FullItem(Item, kw_only=True):
    """An item with all that the index holds of it."""

    text: str
    apis: tuple[str, ...] = ()
    posts: tuple[Post, ...] = ()
    sections: tuple[Section, ...] = ()
    figures: dict[str, float] = {}


class Hit(Item, kw_only=True):
    """An item in a ranking. `highlights` are (start, end) character offsets in `snippet`."""

    score: float
    line: int | None = None
    snippet: str = ""
    highlights: tuple[tuple[int, int], ...] = ()
    # Where asked for: each feature's share of the score, largest first.
    explanation: dict[str, float] = {}
