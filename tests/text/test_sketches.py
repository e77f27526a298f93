import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from modules import jaccard, module, reformatted, renamed, runs

from ilk.arrays import Ragged
from ilk.text.languages import LANGUAGE_NUMBERS, LANGUAGES
from ilk.text.sketches import BLIND, EMPTY, LITERAL, pack, sketch_texts, spread


def sketched(*texts, language="lua"):
    languages = np.full(len(texts), LANGUAGE_NUMBERS[language])
    return sketch_texts(Ragged.of_bytes([t.encode() for t in texts]), languages, compiled=True)


def test_comments_layout_and_quotes_leave_the_version_alone_and_an_edit_does_not():
    versions = sketched(module(1), reformatted(module(1)), module(1, edits=1)).versions
    assert versions[0] == versions[1] != versions[2]


def test_renaming_changes_the_literal_view_only():
    before, after = sketched(module(1), renamed(module(1))).slots
    assert (before[BLIND] == after[BLIND]).all()
    assert (before[LITERAL] == after[LITERAL]).mean() < 0.3


@pytest.mark.parametrize(
    ("language", "imports"),
    [
        ("python", "import os, sys\nfrom a.b import (c,\n    d)\n"),
        ("lua", "local getArgs = require('Module:Arguments').getArgs\nrequire 'strict'\n"),
        ("lua", "local A = Lua.import('Module:A')\nlocal b = mw.loadData('Module:B')\n"),
        ("javascript", "import {a,\n b} from 'c';\nconst {d, e} = require('f');\n"),
        ("c", '#include <stdio.h>\n#include "own.h"\n'),
        ("go", 'package main\nimport (\n"fmt"\n"os"\n)\n'),
    ],
)
def test_all_imports_together_make_one_fingerprint(language, imports):
    (slots,) = sketched(imports, language=language).slots
    assert np.count_nonzero(slots[LITERAL] != EMPTY) == 1


def test_agreeing_slots_estimate_the_exact_jaccard_similarity():
    errors = []
    for seed in range(60):
        pair = module(seed, 60), module(seed, 60, edits=seed)
        ours, theirs = sketched(*pair).slots[:, LITERAL]
        errors.append((ours == theirs).mean() - jaccard(*map(runs, pair)))
    assert abs(np.mean(errors)) < 0.02
    assert np.abs(errors).max() < 0.15


def test_stored_sketches_spread_out_as_they_were():
    slots = sketched("x = 1", "", module(1)).slots
    assert (spread(pack(slots)) == slots).all()


PIECES = [*"\"'`[]=(){}/\\*#;.-\n a1é", '"""', "--[[", "import ", "require", "from ", "r'", "'a/b'"]
SOURCE = st.lists(st.sampled_from(PIECES), max_size=30).map("".join).map(str.encode)


@given(st.lists(SOURCE | st.binary(), min_size=1, max_size=4), st.integers(0, len(LANGUAGES) - 1))
@example([b"'", b"'a.", b"import"], 1)
def test_any_text_sketches_alike_compiled_in_a_batch_and_alone_with_bounds_checks(texts, language):
    batch = sketch_texts(Ragged.of_bytes(texts), np.full(len(texts), language), compiled=True)
    for number, text in enumerate(texts):
        alone = sketch_texts(Ragged.of_bytes([text]), np.array([language]), compiled=False)
        assert (alone.slots[0] == batch.slots[number]).all()
        assert alone.passages.values.tolist() == batch.passages.row(number).tolist()
        assert (alone.versions[0], alone.moulds[0]) == (
            batch.versions[number],
            batch.moulds[number],
        )
