"""Plain decimals such as -12.345, read as whole numbers and then scaled.

numpy reads whole numbers over three times as fast as fractions, and reading numbers is most of loading a take.
"""

from collections.abc import Sequence

import numpy as np

from ball_motion.rotations import Array

MOST_CHARACTERS = 15
"""A float holds so many digits exactly, so the one division rounds just as `float` does."""
_PLAIN = b"0123456789.- \t\n"
_POWERS_OF_TEN = np.array([10**power for power in range(MOST_CHARACTERS)], dtype=float)


def parse_decimals(lines: Sequence[str]) -> Array | None:
    """Return the lines' numbers as (rows, columns), or None if any word is not a plain decimal.

    Words of the same characters that are no numbers, and rows of unequal length, may raise ValueError instead.
    """
    text = "\n".join(["", *lines, ""]).encode()
    if text.translate(None, _PLAIN):
        return None
    characters = np.frombuffer(text, np.uint8)
    is_space = characters <= ord(" ")
    edges = np.flatnonzero(is_space[1:] != is_space[:-1])
    spaces_before, lasts = edges[::2], edges[1::2]
    if (lasts - spaces_before).max() > MOST_CHARACTERS:
        return None

    points = np.flatnonzero(characters == ord("."))
    words = np.searchsorted(lasts, points)  # The word that each point is in.
    is_before_digit = characters[points + 1] >= ord("0")
    if not (is_before_digit.all() and np.diff(words).all()):  # Or "1.2.3" and ".-5" would pass for numbers.
        return None

    whole = np.loadtxt(text.translate(None, b".").decode().split("\n"), dtype=np.int64, ndmin=2, comments=None)
    divisors = np.ones(len(lasts))
    divisors[words] = _POWERS_OF_TEN[lasts[words] - points]
    return whole / divisors.reshape(whole.shape)
