"""Seeded source files, and what an index of them answers."""

import random

import numpy as np

from ilk.bm25.matches import Matches
from ilk.search.query import parse_query
from ilk.store.filters import Filters, select
from ilk.store.lookup import ids_of

WORDS = "amber birch cedar delta ember fjord grove heath inlet jetty knoll ledge marsh".split()
SHAPES = (
    "{0} = {1}({2}, {n})",
    "if {0} > {n}: return {1}[{2}]",
    "for {0} in {1}: {2}.append({0} * {n})",
    "while not {0}: {1} += {2} - {n}",
    "assert {0}.{1} != {2}, {n}",
)


def program(seed, edit=0):
    """Programs of one seed are copies, each with its own last line."""
    rng = random.Random(seed)
    lines = [
        rng.choice(SHAPES).format(*rng.sample(WORDS, 3), n=rng.randrange(999)) for _ in WORDS * 2
    ]
    return f"def work{seed}():\n" + "".join(f"    {line}\n" for line in [*lines, f"return {edit}"])


def texts_in(index):
    snapshot = index.snapshot()
    rows = np.flatnonzero(select(snapshot, Filters()))
    return dict(zip(ids_of(snapshot, rows), map(snapshot.text, rows), strict=True))


def answers_of(index):
    """What must not depend on how the index came to be."""
    snapshot, query = index.snapshot(), parse_query("amber cedar work3 return")
    allowed = select(snapshot, Filters())
    rows, scores = Matches(snapshot, query.hashes).best(np.array(query.weights), allowed, 0)
    return {
        "texts": texts_in(index),
        "bm25": dict(zip(ids_of(snapshot, rows), scores.tolist(), strict=True)),
        "families": [[member.id for member in family.members] for family in index.families(0)],
    }


def bytes_on_disk(folder):
    """Every file of an index, with whatever is compressed in it unpacked."""
    from compression import zstd

    found = []
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        data = path.read_bytes()
        found.append(data)
        at = -1
        while (at := data.find(b"\x28\xb5\x2f\xfd", at + 1)) >= 0:
            found.append(zstd.ZstdDecompressor().decompress(data[at:]))
    return b"".join(found)
