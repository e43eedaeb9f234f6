"""Rows of numbers as text."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ball_motion.errors import BallError
from ball_motion.formats.decimals import parse_decimals
from ball_motion.rotations import Array

LARGEST = 1e12
_ROWS_AT_ONCE = 256
_TRIPLES = (np.arange(1000)[:, None] // [100, 10, 1] % 10 + ord("0")).astype(np.uint8)
"""The three ASCII digits of each number under 1000."""


def parse_number(word: str, where: str) -> float:
    """Parse a finite number, with either decimal mark. `where` opens the message if it is not one."""
    try:
        value = float(word.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        raise BallError(f"{where}: expected a number but found {word[:30]!r}; correct it or export again") from None
    if not abs(value) < LARGEST:
        raise BallError(f"{where}: {word[:30]} is not a finite, usable number; fill the gap or export again")
    return value


def whole_rate(seconds: float) -> float:
    """Return the frames a second, from the seconds a frame. Exporters round the frame time, so 0.008333 means 120."""
    whole = round(1 / seconds)
    return float(whole) if abs(whole * seconds - 1) < 5e-4 else 1 / seconds


def parse_rows(lines: Sequence[str], columns: Sequence[str], path: Path, first_line: int) -> Array:
    """Parse lines of numbers with white space between them, as (rows, columns). Blank lines are passed over."""
    if not any(map(str.strip, lines)):
        return np.empty((0, len(columns)))
    try:
        rows = parse_decimals(lines)
        if rows is None:  # There are exponents, or very many digits.
            rows = np.loadtxt(lines, ndmin=2, comments=None)
        if rows.shape[1] == len(columns) and abs(rows).max() < LARGEST:
            return rows
    except ValueError:
        pass
    return _parse_rows_slowly(lines, columns, path, first_line)


def _parse_rows_slowly(lines: Sequence[str], columns: Sequence[str], path: Path, first_line: int) -> Array:
    """Unlike numpy, this takes decimal commas, semicolons and quotes, and says exactly where a fault is."""
    rows = []
    for number, line in enumerate(lines, start=first_line):
        words = re.sub(r'[;"]', " ", line).split()
        if not words:
            continue
        if len(words) != len(columns):
            raise BallError(
                f"{path}: line {number}: the row has {len(words)} values where {len(columns)} are declared; "
                "the file is cut short or damaged, so export it again"
            )
        rows.append([parse_number(word, f"{path}: line {number}, {name}") for word, name in zip(words, columns)])
    return np.array(rows).reshape(-1, len(columns))


def format_rows(values: Array, separator: str) -> Iterator[str]:
    """Yield each row with six decimals, and no line end."""
    for start in range(0, len(values), _ROWS_AT_ONCE):
        yield from _format_block(values[start : start + _ROWS_AT_ONCE], separator).splitlines()


def _format_block(values: Array, separator: str) -> str:
    """Lay the characters out as an array, which is five times faster than formatting each number.

    Each cell has a sign, the whole digits, a point, six decimals and a separator. Zeros are blanks, and are removed.
    """
    if not (abs(values) < LARGEST).all():  # As an integer, it would be written as some ordinary number.
        raise BallError("the result holds a number that is not finite, so nothing is written; check the inputs' values")
    millionths = np.rint(values * 1e6).astype(np.int64)
    whole, decimals = np.divmod(abs(millionths), 1_000_000)
    digit_count = len(str(whole.max()))
    cells = np.zeros((*whole.shape, digit_count + 9), dtype=np.uint8)
    cells[..., 0] = np.where(millionths < 0, ord("-"), 0)
    cells[..., digit_count] = whole % 10 + ord("0")
    for power in range(1, digit_count):
        leading = whole // 10**power
        cells[..., digit_count - power] = np.where(leading > 0, leading % 10 + ord("0"), 0)
    cells[..., digit_count + 1] = ord(".")
    cells[..., -7:-4] = _TRIPLES.take(decimals // 1000, axis=0)
    cells[..., -4:-1] = _TRIPLES.take(decimals % 1000, axis=0)
    cells[..., -1] = ord(separator)
    cells[:, -1, -1] = ord("\n")
    return cells.tobytes().translate(None, b"\0").decode()
