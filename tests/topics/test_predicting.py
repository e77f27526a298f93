import json

import pytest
from checkouts import commit, git
from matplotlib.image import imread

from ilk import IlkError, Index, UsageError


def names(found):
    return [named.topic for named in found.topics]


def test_topics_come_with_their_evidence_and_need_no_index(ilk, projects, tmp_path):
    shop, agent = ilk("topics", projects["shop"], projects["agent"], "--json").json
    assert (shop["repo"], shop["calibrated"]) == ("shop", True)
    assert agent["topics"][0]["topic"] == "reinforcement-learning"
    best = shop["topics"][0]
    assert (best["topic"], best["evidence"]["imports"]) == ("django", ["django"])
    assert "django" in best["evidence"]["words"]
    assert set(best["evidence"]["files"]) == {"README.md", "shop/models.py"}
    assert not (tmp_path / "index").exists()


def test_among_narrows_the_topics_and_takes_aliases(projects):
    (found,) = Index().topics(projects["shop"], "bitcoin,natural-language-processing")
    assert found.topics == []
    assert found.note.startswith("No topic fits")
    with pytest.raises(UsageError, match="no topic 'knitting'"):
        Index().topics(projects["shop"], ["knitting"])


def test_notebooks_count_and_vendored_files_do_not(write_files):
    code = "import gym\n# reinforcement learning with a policy gradient\nreward = gym.make('a')\n"
    notebook = json.dumps({"nbformat": 4, "cells": [{"cell_type": "code", "source": code}]})
    own = write_files("own", {"a.ipynb": notebook})
    borrowed = write_files("borrowed", {"main.py": "x = 1", "vendor/rl/a.py": code})
    assert ["reinforcement-learning" in names(r) for r in Index().topics([own, borrowed])] == [
        True,
        False,
    ]


def test_other_languages_are_marked_uncalibrated(write_files):
    files = {"README.md": "A Bitcoin wallet with BIP39 seeds.", "main.go": "package main\n"}
    (found,) = Index().topics(write_files("wallet", files))
    assert (found.language, found.calibrated, names(found)[0]) == ("go", False, "bitcoin")


def test_empty_broken_and_hostile_repositories_get_an_answer_and_are_never_run(
    write_files, tmp_path
):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    broken = write_files("broken", {"setup.py": trap, "a.py": "import flask\ndef (:\n" * 5000})
    empty, answered = Index().topics([write_files("empty", {}), broken])
    assert (empty.topics, "no code" in empty.note) == ([], True)
    assert "flask" in names(answered)
    assert not (tmp_path / "ran").exists()
    with pytest.raises(IlkError, match="absent does not exist"):
        Index().topics(tmp_path / "absent")


def test_a_survey_passes_over_stray_files_and_repositories_without_commits(projects, write_files):
    git(fresh := write_files("fresh", {}), "init")
    unborn, shop = Index().topics([fresh, projects["shop"] / "README.md", projects["shop"]])
    assert ("no git history" in unborn.note, names(shop)[0]) == (True, "django")


def test_indexed_repositories_are_listed_searched_and_compared(projects):
    index = Index()
    index.index(each=projects["shop"].parent)
    shelf = index.repositories("django")
    assert {hit.origin for hit in shelf.repositories} == {"shop", "blog"}
    assert (shelf.total, shelf.topics[0].topic, shelf.topics[0].count) == (3, "django", 2)
    assert index.indexed_topics("shop").topics == index.topics(projects["shop"])[0].topics
    assert [hit.origin for hit in index.similar("shop")] == ["blog", "agent"]
    assert index.search("plays atari", kind="repo")[0].origin == "agent"


def test_the_list_follows_a_refresh(projects):
    index = Index()
    index.index(each=projects["shop"].parent)
    assert index.repositories("django").matching == 2
    (projects["blog"] / "blog/views.py").write_text("import flask\n")
    (projects["blog"] / "README.md").write_text("A blog engine built on Flask.")
    index.index()
    assert [hit.origin for hit in index.repositories("flask").repositories] == ["blog"]
    assert index.repositories("django").matching == 1


def test_history_shows_drift_and_leaves_the_work_tree_alone(ilk, projects, tmp_path):
    folder = projects["shop"]
    commit(folder, {}, day=1)
    commit(folder, {"notes.txt": "soon"}, day=2)
    (folder / "shop/models.py").unlink()
    commit(folder, {"README.md": "A Bitcoin wallet.", "a.py": "import bitcoinlib\n"}, day=3)
    (folder / "README.md").write_text("unsaved work")
    (found,) = ilk("topics", folder, "--history", "--plot", "drift.png", "--json").json
    moments = found["history"]
    assert [moment["topics"][0]["topic"] for moment in moments] == ["django", "django", "bitcoin"]
    assert moments[0]["drift"] == 0 <= moments[1]["drift"] < 0.05 < 0.5 < moments[2]["drift"]
    assert (folder / "README.md").read_text() == "unsaved work"
    assert imread(tmp_path / "drift.png").std() > 0
    assert "no git history" in ilk("topics", projects["blog"], "--history", status=1).stderr
