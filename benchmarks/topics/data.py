"""The labelled repositories, and which of them are kept for the test."""

import argparse
import json
import zlib
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from ilk.sources.tables import read_table
from ilk.topics.profiles import Profile
from ilk.topics.reading import read_folders
from ilk.topics.samples import Sample
from ilk.topics.seeds import known_seeds, topics_meant_by
from ilk.topics.signals import Associations

TOPICS = list(known_seeds())


class Corpus(NamedTuple):
    """`balanced` masks the repositories of balanced.tsv, and `twenty` Topical's topics."""

    names: list[str]
    samples: np.ndarray
    labels: np.ndarray
    balanced: np.ndarray
    twenty: np.ndarray
    associations: Associations

    @property
    def test(self) -> np.ndarray:
        """A third of the balanced list. No choice of features or constants has seen it."""
        return self.balanced & [zlib.crc32(name.encode()) % 3 == 0 for name in self.names]


def parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("clones", type=Path, help="holds a clone named OWNER+NAME for each")
    parser.add_argument("work", type=Path, help="where what was read is kept for the next run")
    return parser


def corpus(given: argparse.Namespace) -> Corpus:
    folder = given.data / "topics"
    lines = map(json.loads, (folder / "repos.jsonl").read_bytes().splitlines())
    owners = {line["repo"]: line["topics"] for line in lines}
    names = sorted(name for name in owners if (given.clones / name.replace("/", "+")).is_dir())
    balanced = {row.text("repo") for row in read_table(folder / "balanced.tsv", ["repo"])}
    # Labels of repositories that are read never feed the associations, so none leaks into a test.
    unread = [(own, topics_meant_by(own)) for name, own in owners.items() if name not in names]
    return Corpus(
        names,
        np.array([Sample(profile) for profile in _profiles(given, names)]),
        np.array([np.isin(TOPICS, list(topics_meant_by(owners[name]))) for name in names]),
        np.isin(names, list(balanced)),
        np.isin(TOPICS, list(json.loads((folder / "twenty-topics.json").read_bytes()))),
        Associations(unread, TOPICS),
    )


def _profiles(given: argparse.Namespace, names: list[str]) -> list[Profile]:
    path = given.work / f"profiles-{zlib.crc32(' '.join(names).encode())}.msgpack"
    if not path.exists():
        samples = read_folders([given.clones / name.replace("/", "+") for name in names])
        given.work.mkdir(parents=True, exist_ok=True)
        path.write_bytes(msgspec.msgpack.encode([sample.profile for sample in samples]))
    return msgspec.msgpack.decode(path.read_bytes(), type=list[Profile])
