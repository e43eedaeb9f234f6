"""Rows of numbers as text."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ball_motion.errors import BallError
from ball_motion.rotations import Array

LARGEST = 1e9


def parse_number(word: str, where: str) -> float:
    """A finite number, with either decimal mark. `where` opens the message if it is not one."""
    try:
        value = float(word.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        raise BallError(f"{where}: expected a number but found {word[:30]!r}; correct it or export again") from None
    if not abs(value) < LARGEST:
        raise BallError(f"{where}: {word[:30]} is not a finite, usable number; fill the gap or export again")
    return value


def parse_rows(lines: Sequence[str], columns: Sequence[str], path: Path, first_line: int) -> Array:
    """Lines of numbers apart by white space, as (rows, columns). Blank lines are passed over."""
    if not any(map(str.strip, lines)):
        return np.empty((0, len(columns)))
    try:
        rows = np.loadtxt(lines, ndmin=2, comments=None)
        if rows.shape[1] == len(columns) and abs(rows).max() < LARGEST:
            return rows
    except ValueError:
        pass
    slow = []  # Finds what is wrong, and takes decimal commas.
    for number, line in enumerate(lines, start=first_line):
        words = re.sub(r'[;"]', " ", line).split()
        if words and len(words) != len(columns):
            raise BallError(
                f"{path}: line {number}: the row has {len(words)} values where {len(columns)} are declared; "
                "the file is cut short or damaged, so export it again"
            )
        if words:
            slow.append([parse_number(word, f"{path}: line {number}, {name}") for word, name in zip(words, columns)])
    return np.array(slow).reshape(-1, len(columns))


def format_rows(values: Array, separator: str) -> Iterator[str]:
    """Each row with six decimals, and no line end."""
    pattern = separator.join(["%.6f"] * values.shape[1])
    for start in range(0, len(values), 1024):
        rounded = values[start : start + 1024].round(6) + 0.0  # Adding zero turns -0.0 into 0.0.
        yield from (pattern % tuple(row) for row in rounded.tolist())
