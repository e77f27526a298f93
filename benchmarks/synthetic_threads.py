"""Write a seeded, synthetic Posts.xml of about 4 KB a thread from the text of real dumps.

A post is a new mix of real paragraphs and code blocks on its thread's tag, with a third of the
less common words swapped. Answers are spread over all the rows that follow their question.
"""

import argparse
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np

from benchmarks.rewording import Rewording
from ilk.sources.base import Report
from ilk.sources.stackexchange.rows import PostRow, rows_of
from ilk.sources.stackexchange.tables import find_posts

SWAPPED_SHARE, FIXED_WORDS = 1 / 3, 300
ANSWERS_A_THREAD = 1.5
# With the attributes, this gives Stack Overflow's 4 KB a thread.
MEAN_BLOCKS = 3.3
# A rare tag borrows from the others, or its posts would all be alike.
BORROWED_BLOCKS = 300
_BLOCK_END = re.compile(r"(?<=</p>)\n\n(?=<p>|<pre)|(?<=</pre>)\n\n")
_QUESTION = (
    b'  <row Id="%d" PostTypeId="1"%b CreationDate="%b" Score="%d" ViewCount="%d" Body="%b" '
    b'OwnerUserId="%d" LastActivityDate="%b" Title="%b" Tags="%b" AnswerCount="%d" '
    b'CommentCount="0" ContentLicense="CC BY-SA 4.0" />\r\n'
)
_ANSWER = (
    b'  <row Id="%d" PostTypeId="2" ParentId="%d" CreationDate="%b" Score="%d" Body="%b" '
    b'OwnerUserId="%d" LastActivityDate="%b" CommentCount="0" ContentLicense="CC BY-SA 4.0" />\r\n'
)


class Material:
    """Real questions, and the titles and blocks of text that go with each first tag."""

    def __init__(self, folder: Path) -> None:
        sites = [
            list(rows_of(find_posts(path), PostRow, Report()))
            for path in sorted(folder.rglob("Posts.xml"))
        ]
        self.rewording = Rewording((row.body for site in sites for row in site), FIXED_WORDS)
        self.tags: list[tuple[str, bytes]] = []
        self.titles: dict[str, list[list[bytes]]] = defaultdict(list)
        self.blocks: dict[str, list[bytes]] = defaultdict(list)
        for site in sites:
            self._learn(site)
        if not self.tags:
            raise SystemExit(f"{folder} holds no Posts.xml with tagged questions.")
        every, chance = [b for blocks in self.blocks.values() for b in blocks], random.Random(0)
        for blocks in self.blocks.values():
            blocks += chance.choices(every, k=BORROWED_BLOCKS)

    def _learn(self, site: list[PostRow]) -> None:
        topics = {row.id: tags[0] for row in site if (tags := re.findall(r"[^<>|]+", row.tags))}
        for row in site:
            if topic := topics.get(row.parent_id or row.id):
                self.blocks[topic] += map(self._attribute, _BLOCK_END.split(row.body.strip()))
            if topic and row.title:
                self.tags.append((topic, escape(row.tags).encode()))
                self.titles[topic].append(self._attribute(row.title).split())

    def _attribute(self, text: str) -> bytes:
        return escape(self.rewording.marked(text), {'"': "&quot;", "\n": "&#xA;"}).encode()

    def body(self, topic: str, key: int, chance: random.Random) -> bytes:
        count = 1 + int(chance.expovariate(1 / (MEAN_BLOCKS - 0.5)))
        blocks = b"&#xA;&#xA;".join(chance.choices(self.blocks[topic], k=count))
        return self.rewording.apply(blocks, key, SWAPPED_SHARE)

    def title(self, topic: str, key: int, chance: random.Random) -> bytes:
        first, second = chance.choices(self.titles[topic], k=2)
        words = first[: len(first) // 2] + second[len(second) // 2 :]
        return self.rewording.apply(b" ".join(words), key, SWAPPED_SHARE)


def rows(material: Material, count: int, seed: int) -> Iterator[bytes]:
    draw, chance = np.random.default_rng(seed), random.Random(seed)
    answers = draw.poisson(ANSWERS_A_THREAD, count)
    threads = np.concatenate([np.arange(count), np.repeat(np.arange(count), answers)])
    delays = np.concatenate([np.zeros(count), draw.random(len(threads) - count) ** 2])
    order = np.argsort(threads + delays * (count - threads), kind="stable")
    ids, first_answers = np.argsort(order) + 1, count + np.cumsum(answers) - answers
    dates = (np.datetime64("2008-08-01", "ms") + ids * (int(5e11) // len(ids))).astype("S23")
    kinds = draw.integers(len(material.tags), size=count)
    for post in map(int, order):
        thread = int(threads[post])
        (topic, tags), key = material.tags[kinds[thread]], seed << 32 | thread
        body, date = material.body(topic, key, chance), dates[post]
        score, owner = int(chance.paretovariate(1.1)) - 1, 1 + int(chance.random() ** 3 * count)
        if post >= count:
            yield _ANSWER % (ids[post], ids[thread], date, score, body, owner, date)
            continue
        is_solved = answers[thread] and chance.random() < 0.6
        accepted = b' AcceptedAnswerId="%d"' % ids[first_answers[thread]] if is_solved else b""
        views = min((score + 1) * chance.lognormvariate(5.5, 1.3), 1e7)
        facts = ids[post], accepted, date, score, views, body, owner, date
        yield _QUESTION % (*facts, material.title(topic, key, chance), tags, answers[thread])


def write_threads(real: Path, folder: Path, count: int, seed: int = 0) -> Path:
    material = Material(real)
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "Posts.xml").open("wb", buffering=1 << 20) as file:
        file.write(b'\xef\xbb\xbf<?xml version="1.0" encoding="utf-8"?>\r\n<posts>\r\n')
        file.writelines(rows(material, count, seed))
        file.write(b"</posts>")
    return folder / "Posts.xml"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", type=Path, help="a folder with one or more real Posts.xml below it")
    parser.add_argument("folder", type=Path, help="where to write Posts.xml")
    parser.add_argument("--count", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=0)
    path = write_threads(**vars(parser.parse_args()))
    print(f"{path}: {path.stat().st_size / 1e6:,.0f} MB")


if __name__ == "__main__":
    main()
