import json
import random

import numpy as np
import pytest
from modules import jaccard, lua_records, module, reformatted, renamed, runs

from ilk import Index, NotFoundError

OTHERS = {f"other{seed}": module(seed) for seed in range(100, 120)}
PROSE = {
    "brew": "Brewing beer at home: let the yeast ferment the wort for two weeks, then bottle it.",
    "ale": "My ale stopped fermenting after three days. Should I pitch more yeast?",
    "chess": "In the endgame a rook and king force checkmate in two dozen moves.",
    "disk": "The server ran out of disk space, so the database refuses to start.",
}


def keys(hits):
    return [hit.key for hit in hits]


def test_copies_come_closest_first_without_the_item_itself(index_of):
    text = module(1)
    copies = {"same": reformatted(text), "renamed": renamed(text), "edited": module(1, edits=9)}
    hits = index_of(lua_records(OTHERS | copies | {"a": text})).similar("records:a", 0)
    assert keys(hits[:3]) == list(copies)
    assert "a" not in keys(hits)
    assert hits[0].score == 1
    assert hits[2].score == pytest.approx(jaccard(runs(text), runs(copies["edited"])), abs=0.1)
    assert all(0 < hit.score < 0.1 for hit in hits[3:])


def test_a_small_module_is_found_in_a_large_one_with_its_line_and_back(index_of):
    small = {f"small{seed}": module(seed, 10) for seed in range(10)}
    large = {
        f"large{seed}": module(seed + 50, 300 + seed) + text + module(seed + 70, 300)
        for seed, text in enumerate(small.values())
    }
    index = index_of(lua_records(OTHERS | small | large))
    for seed in range(10):
        (hit,) = index.similar(f"records:small{seed}", 1)
        assert (hit.key, hit.line) == (f"large{seed}", 301 + seed)
        assert hit.score > 0.6
        (hit,) = index.similar(f"records:large{seed}", 1)
        assert (hit.key, hit.line) == (f"small{seed}", None)


def test_recall_against_exact_jaccard_on_every_pair(index_of):
    texts = {f"{s}-{n}": module(s, edits=5 * n, edit_seed=n) for s in range(30) for n in range(5)}
    index, sets, found = index_of(lua_records(texts)), {k: runs(t) for k, t in texts.items()}, []
    for key in texts:
        close = [
            other for other in texts if other != key and jaccard(sets[key], sets[other]) > 0.15
        ]
        hits = keys(index.similar(f"records:{key}", 4))
        found += [other in hits for other in close]
    assert len(found) > 300
    assert np.mean(found) >= 0.99


def test_the_order_of_indexing_changes_nothing(index_of):
    texts = {f"{n:03}": module(1, 12, edits=n % 4, edit_seed=n % 290) for n in range(400)}
    records = lua_records(texts)
    expected = [(hit.id, hit.score) for hit in index_of(records).similar("records:001")]
    random.Random(0).shuffle(records)
    assert [(hit.id, hit.score) for hit in index_of(records).similar("records:001")] == expected


def test_filters_and_refreshes_apply_across_segments(index_of_folders, one_segment_each):
    index = index_of_folders({origin: {"m.lua": module(1)} for origin in "abc"})
    assert [hit.id for hit in index.similar("a:m.lua")] == ["b:m.lua", "c:m.lua"]
    assert [hit.id for hit in index.similar("a:m.lua", origin="c")] == ["c:m.lua"]
    index_of_folders({"b": {"m.lua": "-- emptied"}})
    assert [hit.id for hit in Index(read_only=True).similar("a:m.lua")] == ["c:m.lua"]
    assert index.similar("b:m.lua") == []


def test_an_indexed_file_is_left_out_and_an_outside_file_finds_it(index_of_folders, tmp_path):
    index = index_of_folders({"a": {"lib/m.lua": module(1), "n.lua": module(1, edits=3)}})
    assert keys(index.similar(tmp_path / "a/lib/m.lua")) == ["n.lua"]
    for name in ("outside.lua", "outside.txt"):
        (tmp_path / name).write_text(reformatted(module(1)), encoding="utf-16")
        hits = index.similar(tmp_path / name)
        assert (keys(hits), hits[0].score) == (["lib/m.lua", "n.lua"], 1)


def test_no_path_is_read_without_files(index_of_folders, tmp_path):
    index = index_of_folders({"a": {"m.lua": module(1)}})
    with pytest.raises(NotFoundError, match="the index has no item"):
        index.similar(tmp_path / "a/m.lua", files=False)


def test_prose_is_ranked_by_meaning(index_of):
    index = index_of(PROSE)
    assert keys(index.similar("records:brew", 1)) == ["ale"]
    assert keys(index.similar_to_text("database server with a full disk", 1)) == ["disk"]


def test_standard_input_gives_one_answer_a_line(index_of_folders, ilk):
    index_of_folders({"a": {"m.lua": module(1), "n.lua": module(1)}})
    done = ilk("similar", "-", "--json", stdin="a:m.lua\nnothing\na/n.lua\n", status=1)
    first, failed, last = map(json.loads, done.stdout.splitlines())
    assert [hit["id"] for hit in first + last] == ["a:n.lua", "a:m.lua"]
    assert "neither a file nor an item" in failed["error"]
