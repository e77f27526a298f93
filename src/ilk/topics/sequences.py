"""Topical's input: a repository as an ordered sequence of scripts, each three encoded views."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from ilk import progress
from ilk.arrays import Array
from ilk.text.encoder import DEFAULT_ENCODER, Encoder
from ilk.topics.manifests import description_in, packages_in
from ilk.topics.profiles import Profile
from ilk.topics.scripts import Script

SCRIPT_VIEWS = ("code", "notes", "imports")
# One README says more than one script, so it is read further.
_PREFACE_FACTOR = 3


class Encoding(Struct, frozen=True):
    """Topical reads 15 scripts. Time grows with scripts times tokens."""

    encoder: str = DEFAULT_ENCODER
    scripts: int = 15
    tokens: int = 64


def encode_profiles(profiles: Sequence[Profile], encoding: Encoding, encoder: Encoder) -> Array:
    """(repositories, 1 + scripts, views, dimensions), zero where there is no script or no text.

    Step 0 is the repository's own account of itself: README, description, and dependencies.
    """
    shape = (len(profiles), 1 + encoding.scripts, len(SCRIPT_VIEWS), encoder.dimensions)
    sequences = np.zeros(shape, np.float32)
    with progress.task("Encoding scripts", len(profiles)) as advance:
        for sequence, profile in zip(sequences, profiles, strict=True):
            sequence[0] = _encoded(_preface(profile), encoder, _PREFACE_FACTOR * encoding.tokens)
            for step, script in enumerate(in_order(profile.scripts[: encoding.scripts]), 1):
                sequence[step] = _encoded(_views(script), encoder, encoding.tokens)
            advance(1)
    return sequences


def in_order(scripts: list[Script]) -> list[Script]:
    """As Topical orders them: `__init__.py` first, `main.py` last, the rest by path."""

    def place(script: Script) -> tuple[int, str]:
        stem = script.path.rpartition("/")[2].rpartition(".")[0]
        return {"__init__": -1, "main": 1, "__main__": 1}.get(stem, 0), script.path

    return sorted(scripts, key=place)


def _encoded(texts: Sequence[str], encoder: Encoder, tokens: int) -> Array:
    written = np.array([bool(text.strip()) for text in texts])
    vectors = encoder.encode([" ".join(text.split()) for text in texts], tokens)
    return np.where(written[:, None], vectors, 0)


def _preface(profile: Profile) -> tuple[str, str, str]:
    manifests = profile.manifests.values()
    packages = dict.fromkeys(name for text in manifests for name in packages_in(text))
    return profile.readme, " ".join(map(description_in, manifests)), " ".join(packages)


def _views(script: Script) -> tuple[str, str, str]:
    edges = (f"{caller} {callee}," for caller, callee in script.calls)
    return script.code, script.notes, " ".join([*script.imports, *edges])
