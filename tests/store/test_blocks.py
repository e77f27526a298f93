import random

import pytest
from projects import WORDS

from ilk.store.arrayfile import ArrayFile
from ilk.store.blocks import Blocks, block_columns


@pytest.mark.parametrize(
    ("lengths", "has_dictionary"),
    [([0, 5, 0, 40_000, 1, 0], False), ([0, 300] * 2000, True), ([700_000], False)],
    ids=["few", "many", "one long"],
)
def test_every_value_reads_back_in_any_order(lengths, has_dictionary):
    rng = random.Random(0)
    values = [" ".join(rng.choices(WORDS, k=length)).encode() for length in lengths]
    file = ArrayFile.of(block_columns("values", values, with_dictionary=True))
    assert ("values.dictionary" in file) == has_dictionary
    blocks, numbers = Blocks(file, "values"), rng.sample(range(len(values)), len(values))
    assert [blocks[number] for number in numbers] == [values[number] for number in numbers]
