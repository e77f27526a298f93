import json
import random
from itertools import combinations

import numpy as np
import pytest
from modules import jaccard, lua_records, module, reformatted, renamed, runs, translated

from ilk import Index, UsageError
from ilk.families.candidates import NEIGHBOURS, candidate_pairs
from ilk.families.grouping import DEFAULT_THRESHOLD, group_copies
from ilk.store.filters import Filters, select
from ilk.store.lookup import ids_of
from ilk.store.workers import Workers


def grouped(index, threshold=DEFAULT_THRESHOLD, map=None, **filters):
    snapshot = index.snapshot()
    groups = group_copies(snapshot, select(snapshot, Filters.of(**filters)), threshold, map=map)
    return groups, [id.removeprefix("records:") for id in ids_of(snapshot, groups.units.rows)]


def families(index, **options):
    groups, ids = grouped(index, **options)
    return sorted([ids[unit] for unit in groups.members.row(n)] for n in range(groups.count))


@pytest.fixture(scope="module")
def drifting():
    """Twenty modules in six versions each, from lightly edited to rewritten."""
    return {
        f"{seed}-{copy}": module(seed, 40, edits=6 * copy, edit_seed=seed * 10 + copy)
        for seed in range(20)
        for copy in range(6)
    }


def test_edited_reformatted_renamed_and_translated_copies_are_one_family(index_of):
    text = module(1)
    copies = {
        "all": renamed(translated(reformatted(module(1, edits=4)))),
        "edited": module(1, edits=10),
        "original": text,
        "reformatted": reformatted(text),
        "renamed": renamed(text),
        "translated": translated(text),
    }
    others = {f"other{seed}": module(seed) for seed in range(2, 12)}
    assert families(index_of(lua_records(copies | others))) == [list(copies)]


def test_licences_and_imports_join_nothing(index_of):
    head = "".join(f"-- Clause {n}: permission is granted.\n" for n in range(50))
    head += "".join(f"local lib{n} = require('Module:Lib{n}')\n" for n in range(30))
    texts = {f"m{seed}": head + module(seed, 4) for seed in range(5)}
    assert families(index_of(lua_records(texts | {"a": head[:700], "b": head[:700]}))) == []


def test_boilerplate_that_an_origin_repeats_joins_nothing(index_of):
    texts = {f"m{seed}": module("frame", 14) + module(seed, 20) for seed in range(12)}
    assert jaccard(runs(texts["m0"]), runs(texts["m1"])) > DEFAULT_THRESHOLD
    texts["m0 edited"] = module("frame", 14) + module(0, 20, edits=3)
    assert families(index_of(lua_records(texts))) == [["m0", "m0 edited"]]


def test_one_call_with_other_arguments_is_no_copy(index_of):
    texts = {name: f"return require('Module:{name}')" for name in ("A", "B")}
    texts |= {name: f"load({{kind = 'script', pages = {{'{name}/code.js'}}}})" for name in "CD"}
    assert families(index_of(lua_records(texts | {"A2": texts["A"]}))) == [["A", "A2"]]


def test_siblings_that_lie_side_by_side_in_several_origins_stay_apart(index_of_folders):
    files = {
        "left.lua": module(1),
        "right.lua": module(1, edits=8),
        "en.lua": module(2) + "name = 'English'",
        "fr.lua": module(2) + "name = 'French'",
    }
    index = index_of_folders(dict.fromkeys("abc", files))
    assert families(index) == sorted([f"{o}:{name}" for o in "abc"] for name in files)


def test_a_vendored_copy_joins_its_original_in_every_origin(index_of_folders):
    text = module(1, 80)
    files = {"lib.lua": f"require 'a'\n{text}", "third/lib.lua": f"require 'third.a'\n{text}"}
    assert [len(found) for found in families(index_of_folders(dict.fromkeys("abc", files)))] == [6]


@pytest.mark.parametrize("subpage", ["sandbox", "песочница", "next version"])
def test_a_module_and_its_edited_sandboxes_on_five_wikis_are_one_family(write_files, subpage):
    index = Index()
    for wiki in range(5):
        pages = {"Module:A": module(1), f"Module:A/{subpage}": module(1, edits=8)}
        lines = "".join(f"{json.dumps(record)}\n" for record in lua_records(pages))
        index.index(write_files("wikis", {f"{wiki}.jsonl": lines}) / f"{wiki}.jsonl")
    assert [len(found) for found in families(index)] == [10]


def test_texts_that_combine_two_modules_do_not_chain_them_together(index_of):
    texts = {f"{s}-{n}": module(s, edits=2, edit_seed=n) for s in (1, 2) for n in range(4)}
    found = families(index_of(lua_records(texts | {"both": module(1) + module(2)})))
    kinds = [{id[0] for id in family if id != "both"} for family in found]
    assert sorted(kinds, key=min) == [{"1"}, {"2"}]


def test_recall_and_precision_against_exact_jaccard_on_every_pair(index_of, drifting):
    groups, ids = grouped(index_of(lua_records(drifting)))
    family, sets = dict(zip(ids, groups.family, strict=True)), {i: runs(drifting[i]) for i in ids}
    close, far = [], []
    for one, other in combinations(ids, 2):
        exact, together = jaccard(sets[one], sets[other]), family[one] == family[other] >= 0
        if exact >= 0.3:
            close.append(together)
        elif one.split("-")[0] != other.split("-")[0]:
            far.append(together)
    assert len(close) > 90
    assert np.mean(close) >= 0.98
    assert not any(far)


def test_order_and_workers_change_nothing(index_of, drifting):
    records = lua_records(drifting)
    expected = families(index_of(records))
    random.Random(0).shuffle(records)
    with Workers(2) as workers:
        assert families(index_of(records), map=workers.map) == expected


def test_a_higher_threshold_only_splits_families_and_rebuilds_nothing(index_of, drifting):
    def never(function, arguments):
        raise AssertionError("the candidates were sought again")

    index = index_of(lua_records(drifting))
    wide = families(index)
    narrow = families(Index(index.path), threshold=0.6, map=never)
    assert 0 < sum(map(len, narrow)) < sum(map(len, wide))
    assert all(any(set(part) <= set(whole) for whole in wide) for part in narrow)


def test_thousands_of_near_copies_are_one_family_found_from_few_pairs(index_of):
    text = module(1, 12)
    texts = {str(n): f"x = {n % 1500}\n{text}" for n in range(3000)}
    blocks = []

    def recording(function, arguments):
        blocks.extend(arguments := list(arguments))
        return map(function, arguments)

    assert [len(found) for found in families(index_of(lua_records(texts)), map=recording)] == [3000]
    slots = np.hstack(blocks[: len(blocks) // 2])
    assert len(slots) == 1500
    assert len(candidate_pairs(slots, map)[0]) <= NEIGHBOURS * 1500


def test_families_and_lone_items_have_their_nearest_families(index_of):
    texts = {"a": module(1), "b": module(1, edits=24), "c": module(2)}
    texts |= {f"{name}2": text for name, text in texts.items()} | {"lone": module(2, edits=24)}
    groups, ids = grouped(index_of(lua_records(texts)), threshold=0.5)
    family = dict(zip(ids, groups.family, strict=True))
    nearest, scores = groups.nearest(np.array([ids.index("a"), ids.index("lone")]), 1)
    assert nearest.ravel().tolist() == [family["b"], family["c"]]
    exact = [jaccard(runs(texts[x]), runs(texts[y])) for x, y in (("a", "b"), ("lone", "c"))]
    assert scores.ravel() == pytest.approx(exact, abs=0.07)


def test_nothing_to_group_gives_no_families(index_of):
    index = index_of(lua_records({"a": "-- only a comment"}))
    assert families(index) == families(index, kind="question") == []


def test_a_threshold_out_of_range_is_refused(index_of):
    with pytest.raises(UsageError, match=r"Give one from 0\.1 to 1"):
        families(index_of({"a": "text"}), threshold=80)
