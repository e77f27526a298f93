"""Small fingerprints of a text, from which likeness to any other is estimated.

A text is two sets: its runs of literal tokens, and its runs of rename-blind tokens. Both also
hold its strings, one element each, which is little beside logic and nearly all of a data table.
A set is hashed into slots, and each slot keeps its least value (one-permutation MinHash). A
fingerprint has 24 bits of hash above its slot's number.
"""

from typing import NamedTuple

import numpy as np

from ilk.arrays import Array, Ragged, offsets_of
from ilk.compiled import kernel, step
from ilk.text.tokenising import SYNTAX_WIDTH, is_worth_compiling, run_lexer
from ilk.text.tokens import MASK, Tokens, read_tokens, scramble

SKETCH, PASSAGES, VERSION, MOULD = "sketch", "passages", "version", "mould"
FILLING_BITS = 28
LITERAL_SLOTS, BLIND_SLOTS = 128, 64
SLOTS = LITERAL_SLOTS + BLIND_SLOTS
LITERAL, BLIND = slice(0, LITERAL_SLOTS), slice(LITERAL_SLOTS, SLOTS)
EMPTY = 0xFFFFFFFF
# Every literal fingerprint below this is kept too, so that a large text still shows one in
# eight of the runs of a small one that was pasted into it.
PASSAGE_LIMIT = 1 << 29
# A run's hash shifts by 60 / length bits a token, so older tokens fall out by themselves.
# Blind tokens say less, so their runs are longer.
LITERAL_RUN, BLIND_RUN = 5, 10


class Sketches(NamedTuple):
    """For each text: SLOTS fingerprints, further passages in order, and hashes of the whole.

    A version hashes all tokens, strings and imports. A mould has 32 bits for the tokens alone
    above 28 for the strings, so that the same code around other strings can be told.
    """

    slots: Array
    passages: Ragged
    versions: Array
    moulds: Array


def sketch_columns(texts: Ragged, languages: Array) -> dict[str, Array | Ragged]:
    """The columns to store for UTF-8 `texts`, whose `languages` are rows of SYNTAX."""
    slots, passages, versions, moulds = sketch_texts(texts, languages, compiled=True)
    return {SKETCH: pack(slots), PASSAGES: passages, VERSION: versions, MOULD: moulds}


def sketch_text(data: bytes, language: int) -> Sketches:
    compiled = is_worth_compiling(len(data))
    return sketch_texts(Ragged.of_bytes([data]), np.array([language]), compiled=compiled)


def sketch_texts(texts: Ragged, languages: Array, *, compiled: bool) -> Sketches:
    slots = np.full(len(languages) * SLOTS, EMPTY, np.uint32)
    sampled = np.empty(len(texts.values) + len(languages), np.int64)
    versions, moulds = np.empty((2, len(languages)), np.int64)
    given = (texts.values, texts.offsets.astype(np.int64), languages.astype(np.int64))
    tokens = Tokens.room_for(texts.lengths.max(initial=0))
    count = run_lexer(_sketch, (*given, slots, sampled, versions, moulds), tokens, compiled)
    keys = np.sort(sampled[:count])
    keys = keys[np.diff(keys, prepend=-1) != 0]
    offsets = np.searchsorted(keys, np.arange(len(languages) + 1) << 32)
    passages = Ragged(keys.astype(np.uint32), offsets)
    return Sketches(slots.reshape(-1, SLOTS), passages, versions, moulds)


def pack(slots: Array) -> Ragged:
    """Rows of SLOTS fingerprints without their empty slots, as they are stored."""
    filled = slots != EMPTY
    return Ragged(slots[filled], offsets_of(filled.sum(axis=1)))


def spread(stored: Ragged) -> Array:
    """Stored sketches as rows of SLOTS fingerprints."""
    sketches = np.full((len(stored.offsets) - 1, SLOTS), EMPTY, np.uint32)
    places = np.repeat(np.arange(0, sketches.size, SLOTS), stored.lengths)
    sketches.ravel()[places + stored.values.astype(np.uint8)] = stored.values
    return sketches


@kernel
def _sketch(
    data: Array,
    offsets: Array,
    languages: Array,
    sketches: Array,
    sampled: Array,
    versions: Array,
    moulds: Array,
    syntaxes: Array,
    classes: Array,
    roles: Array,
    tokens: Tokens,
) -> int:
    literal, blind, _, strings, _ = tokens
    kept = 0
    for text in range(len(languages)):
        syntax = syntaxes[languages[text] * SYNTAX_WIDTH :]
        start, end = offsets[text], offsets[text + 1]
        count, lines, imports = read_tokens(data, start, end, syntax, classes, roles, tokens)
        # All imports count as one string, so a file of nothing else still finds its copies.
        strings[lines] = imports
        extra = lines + (imports != 0)
        sketch = sketches[text * SLOTS :]
        # Prose has no names to change, and without its words it is all alike.
        runs = _hash_runs(blind, count, BLIND_RUN, strings, extra) if languages[text] else 0
        for place in range(runs):
            _keep_least(sketch, blind[place], LITERAL_SLOTS, BLIND_SLOTS)
        runs = _hash_runs(literal, count, LITERAL_RUN, strings, extra)
        for place in range(runs):
            _keep_least(sketch, literal[place], 0, LITERAL_SLOTS)
        code, filling = _in_order(literal, 0, count), _in_order(literal, count, count + lines)
        versions[text] = scramble(scramble(code) ^ filling) ^ imports
        moulds[text] = code >> FILLING_BITS << FILLING_BITS | filling >> 60 - FILLING_BITS
        for place in range(runs):
            fingerprint = _fingerprint(literal[place], 0, LITERAL_SLOTS)
            if fingerprint < PASSAGE_LIMIT and fingerprint != sketch[fingerprint & 0xFF]:
                sampled[kept] = text << 32 | fingerprint
                kept += 1
    return kept


@step
def _hash_runs(tokens: Array, count: int, length: int, strings: Array, extra: int) -> int:
    """Overwrite tokens with the hash of the run that each ends, then add the strings'."""
    run = 0
    for place in range(count):
        run = ((run << 60 // length) + tokens[place] * 0x2545F491) & MASK
        tokens[place] = scramble(run)
    for place in range(extra):
        tokens[count + place] = scramble(scramble(strings[place]))
    return count + extra


@step
def _in_order(hashes: Array, start: int, stop: int) -> int:
    total = 0
    for place in range(start, stop):
        total = (total * 3 + hashes[place]) & MASK
    return total


@step
def _fingerprint(value: int, first_slot: int, slots: int) -> int:
    return (value >> 36 << 8) | (first_slot + (value & (slots - 1)))


@step
def _keep_least(sketch: Array, value: int, first_slot: int, slots: int) -> None:
    fingerprint = _fingerprint(value, first_slot, slots)
    sketch[fingerprint & 0xFF] = min(sketch[fingerprint & 0xFF], fingerprint)
