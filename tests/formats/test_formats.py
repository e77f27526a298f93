import shutil
from pathlib import Path

import pytest
from formats import sample

from ilk import Index
from ilk.store.manifest import FORMAT


@pytest.fixture(params=range(1, FORMAT + 1))
def kept(request, tmp_path):
    return Index(shutil.copytree(Path(__file__).with_name(str(request.param)), tmp_path / "kept"))


def test_an_index_of_every_released_format_opens_whole(kept):
    assert not kept.check().problems
    counts = {origin.name: origin.items for origin in kept.status().origins}
    assert counts == {"aawiki": 1, "app": 2, "bbwiki": 1, "faq": 1, "site": 1}
    assert kept.show("aawiki:Module:Sum").text == sample.MODULE
    assert kept.show("aawiki:Module:Sum").figures["editors"] == 2
    assert [post.accepted for post in kept.show("site:1").posts] == [False, True]
    assert kept.search("superseded", correct=False) == []


def test_it_answers_as_a_new_index_of_the_same_sources_does(kept, tmp_path):
    def answers(index):
        queries = ("rolling back deployments", "http response", "συντεταγμενες cafe", "c++")
        rankings = [*map(index.search, queries), index.similar_to_text(sample.MODULE)]
        rankings += [family.members for family in index.families()]
        return [[(hit.id, round(hit.score, 3)) for hit in hits] for hits in rankings]

    assert answers(kept) == answers(sample.build(tmp_path / "new"))
    assert all(answers(kept))


def test_it_can_be_changed_without_its_sources(kept, write_files):
    kept.index(write_files("third", {"sum.lua": sample.MODULE}))
    kept.remove("bbwiki")
    (family,) = kept.families()
    assert sorted(family.origins) == ["aawiki", "third"]
