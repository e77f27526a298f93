import csv
import io
import random

import pytest

from ilk import IlkError, Index

SUBJECTS = (
    "k8s kubernetes pod cluster helm ingress".split(),
    "hops malt yeast barley lager brewing".split(),
    "pawn rook bishop gambit castling endgame".split(),
)
NOTES = {
    "pets.md": "My puppy will not stop barking at night.",
    "money.md": "Interest on the mortgage went up again.",
    "space.md": "The rocket reached orbit after launch.",
}


@pytest.fixture
def subjects(index_of):
    chance = random.Random(0)
    return index_of({str(n): " ".join(chance.sample(SUBJECTS[n % 3], 4)) for n in range(90)})


def test_each_strong_concept_is_one_subject(subjects):
    leading = [{term.term for term in concept.terms[:3]} for concept in subjects.concepts(n=3)]
    assert sorted(n for n, words in enumerate(SUBJECTS) for own in leading if own < {*words}) == [
        0,
        1,
        2,
    ]


def test_related_terms_share_the_subject_and_export_as_csv(subjects, ilk):
    printed = ilk("concepts", "k8s", "-n", 5, "--csv", "--index", subjects.path).stdout
    assert {row["term"] for row in csv.DictReader(io.StringIO(printed))} == set(SUBJECTS[0][1:])


def test_vectors_find_what_shares_no_word_and_are_made_once(index_of_folders, encoder, write_files):
    index = index_of_folders({"notes": NOTES})
    assert index.search("noisy dog", correct=False) == []
    assert index.embed(str(encoder)).embedded == 3
    assert index.search("noisy dog", correct=False)[0].key == "pets.md"
    write_files("notes", {"money.md": "The bank refused the loan."})
    index.index()
    done = index.embed()
    assert (done.embedded, done.kept) == (1, 2)
    index.remove("notes")
    assert list(index.path.glob("models/*")) == []


def test_a_graph_finds_the_same_nearest_item_as_a_scan(index_of_folders, encoder, monkeypatch):
    monkeypatch.setattr("ilk.meaning.vectors.MOST_SCANNED", 1)
    monkeypatch.setattr("ilk.meaning.embedding.BATCH", 1)
    monkeypatch.setattr("ilk.meaning.embedding.BATCHES_PER_SHARD", 1)
    index = index_of_folders({"notes": NOTES})
    index.embed(str(encoder), workers=1)
    assert [b"graph" in path.read_bytes()[:500] for path in index.path.glob("models/*")] == [True]
    assert index.search("spacecraft", correct=False)[0].key == "space.md"


def test_a_model_that_cannot_be_had_says_how_to_supply_it(index_of_folders, ilk, tmp_path):
    index_of_folders({"notes": NOTES})
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    assert "Put tokenizer.json and" in ilk("embed", status=1, env=offline).stderr
    with pytest.raises(IlkError, match="no tokenizer"):
        Index().embed(str(tmp_path))
