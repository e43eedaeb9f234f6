"""The quick reader of plain decimals gives just what `float` gives, or leaves the text to another reader."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest

from ball_motion.errors import BallError
from ball_motion.formats.decimals import parse_decimals
from ball_motion.formats.numbers import parse_rows


def test_plain_decimals_of_any_length_are_read_exactly():
    random = np.random.default_rng(0)
    rows = [[f"{value:.{random.integers(10)}f}" for value in row] for row in random.uniform(-999, 999, (50, 20))]
    lines = ["", *("  " + " \t".join(row) for row in rows), " "]
    assert parse_decimals(lines).tolist() == [[float(word) for word in row] for row in rows]


@pytest.mark.parametrize("word", ["1.5e-07", "+2.5", "7.", "0.12345678901234567890", "000000000000000000001"])
def test_other_ways_to_write_a_number_are_read_too(word):
    assert parse_rows([f"0.5 {word}"], ["a", "b"], Path("take.bvh"), 1).tolist() == [[0.5, float(word)]]


def test_a_word_of_digits_points_and_signs_is_a_number_only_if_it_is_one_to_python():
    for word in ("".join(letters) for length in range(1, 6) for letters in product("7.-", repeat=length)):
        arguments = [f"1.25 {word} -3"], ["a", "b", "c"], Path("take.bvh"), 1
        try:
            expected = float(word)
        except ValueError:
            with pytest.raises(BallError, match="line 1, b: expected a number"):
                parse_rows(*arguments)
        else:
            assert parse_rows(*arguments).tolist() == [[1.25, expected, -3]]
