"""Count the terms of a batch of items.

Compiled code finds and counts words. Python then analyses each distinct word once, and
compiled code adds the words' counts up by term.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from xxhash import xxh3_64_intdigest

from ilk.arrays import Array, Ragged
from ilk.text.counting_kernels import PROSE, count_terms, count_words
from ilk.text.fields import CODE, FIELDS
from ilk.text.known_words import analyse
from ilk.text.regions import SYNTAX

_DEFINERS = b"class def enum fn fun func function interface module struct sub trait type"
# Real text has a new word every 200 bytes or more, so the table seldom has to grow.
_BYTES_PER_SLOT = 64


@dataclass(frozen=True)
class Counted:
    """Terms are numbered in the order of their hashes."""

    hashes: Array
    # Each item's terms, as they first occur (its title's first), and their packed counts.
    terms: Ragged
    codes: Array
    lengths: Array  # (items, fields)
    # Every folded, unstemmed form, with its term and about how many texts hold it.
    forms: list[str]
    form_terms: Array
    form_counts: Array


def count_batch(fields: Sequence[Sequence[bytes]], languages: Sequence[int]) -> Counted:
    """Count items given as UTF-8 by field, with the SYNTAX row (or PROSE) of their code."""
    texts, text_languages, texts_of_items = _distinct_texts(fields, languages)
    spelled, words, counts, firsts = _count_words(texts, text_languages)
    forms, form_hashes, word_forms = analyse(spelled.tobytes().decode().split("\n")[:-1])
    hashes, form_terms = np.unique(form_hashes, return_inverse=True)

    uses = np.bincount(texts_of_items.ravel(), minlength=len(text_languages))
    word_counts = np.bincount(words, np.repeat(uses, np.diff(firsts)), len(word_forms.lengths))
    form_counts = np.bincount(word_forms.values, word_counts[word_forms.owners], len(forms))
    word_terms = form_terms[word_forms.values].astype(np.uint32)
    room = int(form_counts.sum())
    terms, codes, offsets, lengths = count_terms(
        texts_of_items, firsts, words, counts, word_terms, word_forms.offsets, len(hashes), room
    )
    return Counted(hashes, Ragged(terms, offsets), codes, lengths, forms, form_terms, form_counts)


def _distinct_texts(
    fields: Sequence[Sequence[bytes]], languages: Sequence[int]
) -> tuple[Ragged, Array, Array]:
    """Each different text once, its language, and the (items, fields) numbers of the texts."""
    texts, text_languages = [_DEFINERS, b""], [PROSE, PROSE]
    numbers: dict[int, int] = {}
    chosen = []
    for item, code_language in zip(fields, languages, strict=True):
        for field, text in enumerate(item):
            number = 1
            if text:
                language = code_language if field == CODE else PROSE
                number = numbers.setdefault(xxh3_64_intdigest(text, language + 1), len(texts))
                if number == len(texts):
                    texts.append(text)
                    text_languages.append(language)
            chosen.append(number)
    shaped = np.array(chosen, np.int64).reshape(-1, len(FIELDS))
    return Ragged.of_bytes(texts), np.array(text_languages, np.int64), shaped


def _count_words(texts: Ragged, languages: Array) -> tuple[Array, Array, Array, Array]:
    slots = 1 << max(12, (len(texts.values) // _BYTES_PER_SLOT).bit_length())
    while True:
        counted = count_words(*texts, languages, SYNTAX, len(_DEFINERS.split()), slots)
        if len(counted[-1]):
            return counted
        slots *= 4
