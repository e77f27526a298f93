"""The transformer's vectors, kept by text, so that benchmarks and peers encode each text once."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from ilk.text.encoder import Encoder
from ilk.text.terms import term_hashes


@cache
def _encoder() -> Encoder:
    return Encoder(threads=1)


@cache
def _kept(folder: Path) -> dict[int, np.ndarray]:
    folder.mkdir(parents=True, exist_ok=True)
    files = [np.load(path) for path in folder.glob("*.npz")]
    return {k: v for f in files for k, v in zip(f["keys"].tolist(), f["vectors"], strict=True)}


def encoded(texts: Sequence[str], tokens: int, folder: Path | None) -> np.ndarray:
    kept = _kept(folder) if folder else {}
    keys = term_hashes(f"{tokens} {text}" for text in texts).tolist()
    if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in kept}:
        vectors = _encoder().encode(list(missing.values()), tokens).astype(np.float16)
        kept.update(zip(missing, vectors, strict=True))
        if folder:
            np.savez(
                folder / f"{min(missing)}.npz", keys=np.array([*missing], "u8"), vectors=vectors
            )
    return np.array([kept[key] for key in keys], np.float32)
