import json
import random

import pytest

from ilk import Index

SUBJECTS = {
    "weather": "rain cloud storm thunder forecast humidity wind snow",
    "chess": "bishop knight rook pawn castle gambit checkmate queen",
    "banking": "ledger deposit account balance credit interest loan payment",
}
SHAPES = {
    "weather": "function p.{0}({1})\n  if {1} > {n} then return {2} .. {3} end\nend",
    "chess": "for {0}, {1} in pairs({2}) do\n  {3}[{0}] = {1} * {n}\nend",
    "banking": "local {0} = {1}:{2}('{3}', {{ {1} = {n} }})\nwhile {0} do {0} = {0}.{2} end",
}


def module(subject, version):
    """Every version of a subject's module has one statement of its own, and shares the rest."""
    shared, own = random.Random(subject), random.Random(f"{subject} {version}")
    words = SUBJECTS[subject].split()
    writers = [shared] * (version + 1) + [own] + [shared] * (11 - version)
    return "\n".join(
        SHAPES[subject].format(*w.sample(words, 4), n=w.randrange(99)) for w in writers
    )


@pytest.fixture(scope="session")
def modules():
    """Ten versions of a module on each of three subjects, and two exact copies of the first."""
    versions = [*range(10), 0, 0]
    return [
        {"id": f"{subject}/{n}", "text": module(subject, version), "language": "lua"}
        for subject in SUBJECTS
        for n, version in enumerate(versions)
    ]


@pytest.fixture(scope="session")
def subjects(tmp_path_factory, modules):
    folder = tmp_path_factory.mktemp("subjects")
    (folder / "wiki.jsonl").write_text("".join(f"{json.dumps(record)}\n" for record in modules))
    index = Index(folder / "index")
    index.index(folder / "wiki.jsonl")
    return index
