"""The words of the live items, sorted, with how often each is used.

The large segments are added up once. A commit then adds the small ones and takes away the dead
items, so its cost follows the change, and its result is that of a fresh build.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from xxhash import xxh3_64_hexdigest

from ilk.arrays import Array
from ilk.store.arrayfile import ArrayFile
from ilk.store.derived import derived, derived_for_segment
from ilk.store.segment import Segment
from ilk.store.snapshot import Snapshot
from ilk.words.tallies import WORD_BYTES, Tally, total

# A word needs one use in about this many to be offered. In a large index, the rarer ones are
# mostly slips and names used once, and they are most of the vocabulary.
_WORDS_PER_USE = 40_000_000
_LARGE_SEGMENT_BYTES = 8 << 20
# One bit a letter; other bytes share the bits that are left.
_LETTER_BITS = np.array(
    [0] + [1 << (code - 97 if 97 <= code <= 122 else code % 32) for code in range(1, 256)],
    np.uint32,
)


class Lexicon:
    """`words` are folded forms in UTF-8; `counts` are in step with them."""

    def __init__(self, file: ArrayFile) -> None:
        self._file = file
        self.words, self.counts = file["words"], file["counts"]
        self.omits_rare_words: bool = file.meta > 1

    @cached_property
    def uses(self) -> int:
        return int(self.counts.sum()) + 1

    def count(self, form: str) -> int:
        wanted = form.encode()
        place = self.words.searchsorted(wanted[:WORD_BYTES])
        known = place < len(self.words) and self.words[place] == wanted
        return int(self.counts[place]) if known else 0

    def starting_with(self, prefix: str) -> range:
        wanted = prefix.encode()
        if len(wanted) >= WORD_BYTES:
            return range(0)
        return range(self.words.searchsorted(wanted), self.words.searchsorted(wanted + b"\xff"))

    def resembling(self, form: str, length_change: int, letter_changes: int) -> Array:
        """Places of the words of about this length whose sets of letters differ little."""
        spelled = np.frombuffer(form.encode(), np.uint8)
        bounds = self._file["length_bounds"]
        lengths = [len(spelled) - length_change, len(spelled) + length_change + 1]
        near = slice(*bounds.take(lengths, mode="clip"))
        differing = self._file["letters"][near] ^ np.bitwise_or.reduce(_LETTER_BITS[spelled])
        found = np.flatnonzero(np.bitwise_count(differing) <= letter_changes)
        places: Array = self._file["by_length"][near][found]
        return places


def lexicon_of(snapshot: Snapshot) -> Lexicon:
    return snapshot.memo(
        "lexicon", lambda: Lexicon(derived(snapshot, "lexicon", lambda: _build(snapshot)))
    )


def _build(snapshot: Snapshot) -> ArrayFile:
    least = _least_uses(snapshot)
    tally = total(_tallies(snapshot, least))
    tally = tally.take(np.flatnonzero(tally.counts >= least))
    # Sorting by the first eight bytes leaves the slow sort of strings little to do.
    tally = tally.take(np.argsort(tally.words.view(">u8")[:: WORD_BYTES // 8].astype(np.uint64)))
    tally = tally.take(np.argsort(tally.words, kind="stable"))
    lengths = np.strings.str_len(tally.words).astype(np.uint8)
    by_length = np.argsort(lengths, kind="stable")
    spelled = tally.words.view(np.uint8).reshape(-1, WORD_BYTES)
    columns = {
        "words": tally.words,
        "counts": tally.counts.astype(np.uint32),
        "by_length": by_length.astype(np.uint32),
        "length_bounds": lengths[by_length].searchsorted(np.arange(WORD_BYTES + 2)),
        "letters": np.bitwise_or.reduce(_LETTER_BITS[spelled], axis=1)[by_length],
    }
    return ArrayFile.of(columns, least)


def _least_uses(snapshot: Snapshot) -> int:
    """A power of two, so that it seldom changes as the index grows."""
    words = sum(int(s.file["lengths"][s.live].sum()) for s in snapshot.segments)
    return 1 << (words // _WORDS_PER_USE).bit_length()


def _tallies(snapshot: Snapshot, least: int) -> Iterator[Tally]:
    """Parts whose sum is exact for every word that has `least` uses."""
    large = [s for s in snapshot.segments if least > 1 and _is_large(s)]
    small = [_tally_of(segment) for segment in snapshot.segments if segment not in large]
    yield from small
    yield from (_dead_tally(snapshot, s) for s in snapshot.segments if not s.is_whole)
    if large:
        key = " ".join([str(least), *(segment.entry.name for segment in large)])
        settled = derived(snapshot, "word-counts", lambda: _settle(large, least), key)
        yield Tally.of(settled["words"], settled["counts"])
        yield _rare_among(total(small), settled)


def _is_large(segment: Segment) -> bool:
    return segment.entry.text_bytes >= _LARGE_SEGMENT_BYTES


def _tally_of(segment: Segment) -> Tally:
    return Tally.of_lines(segment.file["forms"], segment.file["form_counts"])


def _settle(segments: Sequence[Segment], least: int) -> ArrayFile:
    """A rare word is kept as a hash: if it ever becomes common, a new segment will spell it."""
    tally = total(map(_tally_of, segments))
    common = tally.counts >= least
    columns = {
        "words": tally.words[common],
        "counts": tally.counts[common].astype(np.uint32),
        "rare_hashes": tally.hashes[~common],
        "rare_counts": tally.counts[~common].astype(np.min_scalar_type(least)),
    }
    return ArrayFile.of(columns)


def _rare_among(recent: Tally, settled: ArrayFile) -> Tally:
    hashes = settled["rare_hashes"]
    places = hashes.searchsorted(recent.hashes)
    found = np.flatnonzero(hashes.searchsorted(recent.hashes, "right") > places)
    return recent.take(found)._replace(counts=settled["rare_counts"][places[found]])


def _dead_tally(snapshot: Snapshot, segment: Segment) -> Tally:
    """The words of a segment's replaced and hidden items, with negative counts."""

    def build() -> ArrayFile:
        from ilk.store.segment_building import fields_and_languages
        from ilk.text.counting import count_batch

        dead = [segment.content(item) for item in np.flatnonzero(~segment.live).tolist()]
        counted = count_batch(*fields_and_languages(dead))
        lines = np.frombuffer("\n".join(counted.forms).encode(), np.uint8)
        return ArrayFile.of({"forms": lines, "counts": counted.form_counts.astype(np.uint32)})

    key = xxh3_64_hexdigest(segment.live.tobytes())
    file = derived_for_segment(snapshot, segment, "dead-words", build, key)
    return Tally.of_lines(file["forms"], -file["counts"].astype(np.int64))
