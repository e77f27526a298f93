import random

import numpy as np
import pytest

from ilk import IlkError, Index
from ilk.topics.fitting import weighted

WORDS = {
    "Billing": "invoice payment refund ledger tax receipt".split(),
    "Shipping": "parcel courier warehouse freight pallet route".split(),
}


def project(topic, seed):
    chance = random.Random(f"{topic} {seed}")
    a, b, c, d = chance.sample(WORDS[topic], 4)
    return {
        "README.md": f"Handles each {a} and {b}.",
        "main.py": f"def {c}({d}):\n    return {seed}",
    }


@pytest.fixture
def labels(write_files, tmp_path):
    """As a spreadsheet saves it, with a topic too rare to learn and an empty repository."""
    rows = ["Our services", "", "Folder;Topics", "Billing0;legacy", "hollow;Billing"]
    write_files("hollow", {})
    for topic in WORDS:
        for seed in range(8):
            write_files(f"{topic}{seed}", project(topic, seed))
            rows.append(f"{topic}{seed};{topic.lower() if seed == 7 else topic}")
    (tmp_path / "labels.csv").write_text("\r\n".join(rows), "utf-8-sig")
    return tmp_path / "labels.csv"


def test_an_own_taxonomy_is_learned_reported_and_then_used(ilk, labels, write_files):
    trained = ilk("train", "topics", labels, "--json").json
    assert [(t["topic"], t["support"]) for t in trained["topics"]] == [
        ("Billing", 8),
        ("Shipping", 8),
    ]
    assert trained["f1"] > 0.9
    assert (trained["too_rare"], len(trained["empty"])) == (["legacy"], 1)
    (found,) = Index().topics(write_files("new", project("Shipping", 99)))
    assert [named.topic for named in found.topics] == ["Shipping"]


def test_labels_that_say_nothing_score_no_better_than_chance(labels):
    rows = [f"{topic}{n},{'odd' if n % 2 else 'even'}" for topic in WORDS for n in range(8)]
    labels.write_text("\n".join(["folder,topics", *rows]))
    assert Index().train_topics(labels).precision < 0.75


def test_a_bad_table_or_model_names_the_cause(labels, projects):
    with pytest.raises(IlkError, match="is no topic model"):
        Index().topics(projects["shop"], model=labels)
    labels.write_text("folder,topics\nBilling0,a\nnowhere,a\n")
    with pytest.raises(IlkError, match="line 3: 'nowhere' is not a folder"):
        Index().train_topics(labels)
    labels.write_text("folder,topics\nBilling0,a\n")
    with pytest.raises(IlkError, match="too little to learn from"):
        Index().train_topics(labels)


def test_figures_are_weighted_by_support():
    named, true = np.array([[1, 1], [1, 0], [0, 1]]), np.array([[1, 1], [1, 0], [1, 0]])
    # The first topic has P 1, R 2/3, F1 0.8 and 3 examples; the second 1/2, 1, 2/3 and one.
    assert weighted(named, true) == pytest.approx([3.5 / 4, 3 / 4, (2.4 + 2 / 3) / 4])


@pytest.mark.parametrize("method", ["gru", "mean"])
def test_topicals_network_trains_and_predicts_without_torch(
    ilk, labels, write_files, encoder, method
):
    pytest.importorskip("torch", reason="needs the train extra")
    output = labels.with_name("model")
    assert Index().train_topics(labels, method=method, encoder=str(encoder), output=output).f1 > 0.7
    folder = write_files("new", project("Billing", 99))
    done = ilk("topics", folder, "--model", output, "--json", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.json[0]["topics"][0]["topic"] == "Billing"
    assert "onnxruntime" in done.stderr
    assert "torch" not in done.stderr
