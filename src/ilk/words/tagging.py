"""Tags for a text, and for the items that have none, learnt from those that have some."""

import logging
from collections import Counter
from functools import lru_cache, partial
from typing import get_args

import numpy as np
from xxhash import xxh3_64_hexdigest

from ilk import progress
from ilk.arrays import Array, Ragged, offsets_of
from ilk.errors import NotFoundError, UsageError
from ilk.store.arrayfile import ArrayFile
from ilk.store.derived import derived, derived_for_segment
from ilk.store.filters import Names, as_names
from ilk.store.lookup import label_sets_at, rounded
from ilk.store.segment import Segment
from ilk.store.snapshot import LabelSets, Snapshot
from ilk.text.lexicon import lexicon
from ilk.words.results import Method, TagScore
from ilk.words.samples import sample
from ilk.words.tag_features import Text, texts_at
from ilk.words.tag_model import Tagger, softmax

# These keep the cost of training flat, however large the index.
_MOST_EXAMPLES = 30_000
_MOST_TAGS = 4096
# An item has about two tags, so each true one can expect a good part of half the score.
_LEAST_SHARE = 0.2
# A text with fewer known words than this is about something else than any example.
_LEAST_FAMILIAR = 1 / 3
# Up to this many items are predicted on the spot; more, a segment at a time, and kept.
_BATCH = 256


def best_tags(
    snapshot: Snapshot, text: str, count: int, among: Names, method: Method
) -> list[TagScore]:
    if method not in get_args(Method):
        raise UsageError(f"there is no method {method!r}. Choose linear or bayes.")
    if not len(_examples(snapshot)[0]):
        raise NotFoundError(
            "the index has no tagged items to learn from. "
            "Index a Stack Exchange dump, or records with tags."
        )
    tagger = _tagger(snapshot, method)
    wanted = tuple(part.strip() for name in as_names(among) for part in name.split(","))
    tags = _chosen(tagger, tuple(filter(None, wanted)))
    if not text.strip():
        return []
    shares = softmax(tagger.scores([Text.typed(text)])[0, tags])
    best = np.argsort(-shares, kind="stable")[: count or None]
    return list(
        map(TagScore, [tagger.names[tag] for tag in tags[best]], rounded(shares[best]), strict=True)
    )


def predicted_tags(snapshot: Snapshot, rows: Array) -> LabelSets:
    """The likely tags of some untagged rows, likeliest first."""
    if not len(_examples(snapshot)[0]):
        return LabelSets(Ragged.of([()] * len(rows), np.uint16), [])
    tagger = _tagger(snapshot, "linear")
    if len(rows) <= _BATCH:
        return LabelSets(_predicted(snapshot, tagger, rows), tagger.names)
    parts, places = [], []
    with progress.task("Predicting tags", len(rows)) as advance:
        for segment, items, their_places in snapshot.by_segment(rows):
            build = partial(_predicted_for_segment, snapshot, tagger, segment)
            file = derived_for_segment(snapshot, segment, "tags", build, _examples(snapshot)[1])
            parts.append(file.ragged("tags").take(file["items"].searchsorted(items)))
            places.append(their_places)
            advance(len(items))
    return LabelSets(Ragged.join(parts).take(np.argsort(np.concatenate(places))), tagger.names)


def _chosen(tagger: Tagger, among: tuple[str, ...]) -> Array:
    if not among:
        return np.arange(len(tagger.names))
    numbers = {name.casefold(): tagger.numbers.get(name.casefold()) for name in among}
    unknown = ", ".join(name for name, number in numbers.items() if number is None)
    known = sorted(number for number in numbers.values() if number is not None)
    if not known:
        raise NotFoundError(f"no examples were learnt of {unknown}. Name tags that items have.")
    if unknown:
        _warn_once(unknown)
    return np.array(known)


@lru_cache(maxsize=16)
def _warn_once(unknown: str) -> None:
    logging.getLogger("ilk").warning("left out, as no examples were learnt: %s", unknown)


def _examples(snapshot: Snapshot) -> tuple[Array, str]:
    """The rows to learn from, and a key that changes only when the lesson would."""

    def compute() -> tuple[Array, str]:
        rows = sample(snapshot, snapshot.label_sets("tags").numbers.lengths > 0, _MOST_EXAMPLES)
        parts = snapshot.id_hashes[rows], snapshot.column("stamp")[rows], lexicon().weights
        return rows, xxh3_64_hexdigest(b"".join(part.tobytes() for part in parts))

    return snapshot.memo("tag examples", compute)


def _tagger(snapshot: Snapshot, method: Method) -> Tagger:
    rows, key = _examples(snapshot)

    def train() -> ArrayFile:
        from ilk.words.tag_training import train_bayes, train_linear

        with progress.task("Learning tags"):
            fit = train_bayes if method == "bayes" else train_linear
            return fit(*lesson(snapshot, rows))

    name = f"tagger-{method}"
    return snapshot.memo(name, lambda: Tagger(derived(snapshot, name, train, key)))


def lesson(snapshot: Snapshot, rows: Array) -> tuple[list[Text], Ragged, list[str]]:
    """The rows' texts, their tags by number, and the sorted tags, one for all letter cases."""
    given = label_sets_at(snapshot, "tags", rows)
    written = Counter(tag for tags in given for tag in tags)
    spellings: dict[str, str] = {}
    for tag, _ in written.most_common(_MOST_TAGS):
        spellings.setdefault(tag.casefold(), tag)
    numbers = {folded: number for number, folded in enumerate(sorted(spellings))}
    sets = [sorted({numbers[t] for t in map(str.casefold, tags) if t in numbers}) for tags in given]
    kept = np.flatnonzero([len(tags) for tags in sets])
    names = [spellings[folded] for folded in numbers]
    return texts_at(snapshot, rows[kept]), Ragged.of(sets, np.int32).take(kept), names


def _predicted_for_segment(snapshot: Snapshot, tagger: Tagger, segment: Segment) -> ArrayFile:
    items = np.flatnonzero(segment.file.ragged("tags").lengths == 0)
    rows = items + snapshot.starts[snapshot.segments.index(segment)]
    batches = (rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH))
    tags = Ragged.join([_predicted(snapshot, tagger, batch) for batch in batches])
    return ArrayFile.of({"items": items.astype(np.uint16), "tags": tags})


def _predicted(snapshot: Snapshot, tagger: Tagger, rows: Array) -> Ragged:
    scores, familiar = tagger.judge(texts_at(snapshot, rows))
    shares = softmax(scores) * (familiar >= _LEAST_FAMILIAR)[:, None]
    # With few tags, or one that most items have, a fifth of the score is a blind guess.
    blind = softmax(tagger.scores([Text("", "")]))
    owners, tags = np.nonzero(shares > np.maximum(_LEAST_SHARE, np.sqrt(blind)))
    tags = tags[np.lexsort((-shares[owners, tags], owners))]
    return Ragged(tags.astype(np.uint16), offsets_of(np.bincount(owners, minlength=len(rows))))
