"""The compiled pass that counts words, and the loops that turn its counts into postings."""

import numpy as np

from ilk.arrays import Array
from ilk.compiled import kernel, step
from ilk.text.fields import BODY, FIELDS, LABELS, MOST_COUNTED, PACKED
from ilk.text.regions import next_region
from ilk.text.words import next_word

PROSE = -1
# A word is counted as its text's own field, as a comment or string, or as a defined name.
_OWN, _ASIDE, _DEFINED = range(3)
_FNV_BASIS, _FNV_PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)
_FIELD_COUNT = len(FIELDS)
_NEWLINE, _SPACE, _DOT, _COLON = b"\n .:"


@step
def _slot_of(data: Array, start: int, stop: int, hashes: Array) -> int:
    """The word's slot in an open-addressed table, claimed for it if it was free."""
    mixed = _FNV_BASIS
    for at in range(np.uint64(start), np.uint64(stop)):
        mixed = (mixed ^ data[at]) * _FNV_PRIME
    mixed |= np.uint64(1)
    mask = np.uint64(len(hashes) - 1)
    slot = (mixed ^ (mixed >> np.uint64(29))) >> np.uint64(1) & mask
    while hashes[slot] != mixed:
        if hashes[slot] == 0:
            hashes[slot] = mixed
            break
        slot = (slot + np.uint64(1)) & mask
    return slot  # type: ignore[return-value]


@kernel
def count_words(
    data: Array, offsets: Array, languages: Array, syntax: Array, keywords: int, slots: int
) -> tuple[Array, Array, Array, Array]:
    """Count each distinct word in each text. Words are numbered as they are first met.

    The first `keywords` words are those that introduce a definition. Returns the distinct words
    with a newline after each, then for every (text, word) the word and its three counts, then
    each text's offsets in those. The offsets are empty if `slots` proved too few.
    """
    hashes = np.zeros(slots, np.uint64)
    # For each slot: 1 + the word's number, and the word's latest entry.
    found = np.zeros((slots, 2), np.uint32)
    spelled = np.empty(2 * len(data) + 1, np.uint8)
    words = np.empty(len(data) + 1, np.uint32)
    counts = np.empty((len(words), 3), np.uint32)
    firsts = np.zeros(len(offsets), np.int64)
    distinct = letters = entries = 0
    for text in range(len(languages)):
        start, end, first = offsets[text], offsets[text + 1], entries
        at = start
        while at < end:
            aside, stop = end, end
            if languages[text] != PROSE:
                aside, stop, _ = next_region(data, at, start, end, syntax[languages[text]])
            for way in (_OWN, _ASIDE):
                limit = aside if way == _OWN else stop
                defined_at = -1
                while True:
                    begin, at = next_word(data, at, limit)
                    if begin == at:
                        break
                    slot = _slot_of(data, begin, at, hashes)
                    if found[slot, 0] == 0 or found[slot, 1] < first:
                        if found[slot, 0] == 0:
                            distinct += 1
                            if 3 * distinct > 2 * slots:
                                return spelled, words, counts, firsts[:0]
                            found[slot, 0] = distinct
                            for place in range(begin, at):
                                spelled[letters] = data[place]
                                letters += 1
                            spelled[letters] = _NEWLINE
                            letters += 1
                        found[slot, 1] = entries
                        words[entries] = found[slot, 0] - 1
                        counts[entries, 0] = counts[entries, 1] = counts[entries, 2] = 0
                        entries += 1
                    counts[found[slot, 1], way] += 1
                    if begin == defined_at:
                        counts[found[slot, 1], _DEFINED] += 1
                        if at + 1 < limit and data[at] in (_DOT, _COLON):
                            defined_at = at + 1
                    is_keyword = found[slot, 0] <= keywords and languages[text] != PROSE
                    if is_keyword and way == _OWN and at < limit and data[at] == _SPACE:
                        defined_at = at + 1
        firsts[text + 1] = entries
    return spelled[:letters], words[:entries], counts[:entries], firsts


@kernel
def count_terms(
    texts_of_items: Array,
    firsts: Array,
    words: Array,
    counts: Array,
    word_terms: Array,
    word_offsets: Array,
    term_count: int,
    room: int,
) -> tuple[Array, Array, Array, Array]:
    """Add words' counts up by item and term. `texts_of_items` is (items, fields).

    Returns each item's terms, their packed counts, the items' offsets in those, and the length
    of each item's fields.
    """
    terms, codes = np.empty(room, np.uint32), np.empty(room, np.uint16)
    offsets = np.zeros(len(texts_of_items) + 1, np.int64)
    lengths = np.zeros((len(texts_of_items), _FIELD_COUNT), np.uint32)
    place_of = np.full(term_count, -1, np.int32)
    totals = np.zeros((term_count, _FIELD_COUNT), np.uint32)
    size = 0
    for item in range(len(texts_of_items)):
        first = size
        for field in range(_FIELD_COUNT):
            text = texts_of_items[item, field]
            for entry in range(firsts[text], firsts[text + 1]):
                word = words[entry]
                for at in range(word_offsets[word], word_offsets[word + 1]):
                    term = word_terms[at]
                    if place_of[term] < first:
                        place_of[term], terms[size] = size, term
                        size += 1
                    place = place_of[term] - first
                    totals[place, field] += counts[entry, _OWN]
                    totals[place, BODY] += counts[entry, _ASIDE]
                    totals[place, LABELS] += counts[entry, _DEFINED]
        for place in range(size - first):
            code = 0
            for field in range(_FIELD_COUNT):
                code |= PACKED[field, min(totals[place, field], MOST_COUNTED)]
                lengths[item, field] += totals[place, field]
                totals[place, field] = 0
            codes[first + place] = code
        offsets[item + 1] = size
    return terms[:size], codes[:size], offsets, lengths


@kernel
def invert(terms: Array, codes: Array, offsets: Array, term_offsets: Array) -> tuple[Array, Array]:
    """Reorder by term, and by item within a term: the items and their codes."""
    items, moved = np.empty(len(terms), np.uint16), np.empty(len(terms), np.uint16)
    places = term_offsets.copy()
    for item in range(len(offsets) - 1):
        for entry in range(offsets[item], offsets[item + 1]):
            place = places[terms[entry]]
            items[place], moved[place] = item, codes[entry]
            places[terms[entry]] += 1
    return items, moved
