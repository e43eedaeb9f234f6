"""Rows of numbers as text."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ball_motion.errors import BallError
from ball_motion.rotations import Array

LARGEST = 1e12
_TRIPLES = (np.arange(1000)[:, None] // [100, 10, 1] % 10 + ord("0")).astype(np.uint8)


def parse_number(word: str, where: str) -> float:
    """A finite number, with either decimal mark. `where` opens the message if it is not one."""
    try:
        value = float(word.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        raise BallError(f"{where}: expected a number but found {word[:30]!r}; correct it or export again") from None
    if not abs(value) < LARGEST:
        raise BallError(f"{where}: {word[:30]} is not a finite, usable number; fill the gap or export again")
    return value


def whole_rate(seconds: float) -> float:
    """Frames a second. Exporters round the frame time, so 0.008333 means 120."""
    whole = round(1 / seconds)
    return float(whole) if abs(whole * seconds - 1) < 5e-4 else 1 / seconds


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
    """Each row with six decimals, and no line end. Digits are laid out as arrays, five times faster than by `%`."""
    if not (abs(values) < LARGEST).all():  # As an integer, it would be written as some ordinary number.
        raise BallError("the result holds a number that is not finite, so nothing is written; check the inputs' values")
    for start in range(0, len(values), 256):
        millionths = np.rint(values[start : start + 256] * 1e6).astype(np.int64)
        whole, part = np.divmod(abs(millionths), 1_000_000)
        width = len(str(whole.max()))
        cells = np.zeros((*whole.shape, width + 9), dtype=np.uint8)  # Zeros are blanks, taken out below.
        cells[..., 0] = (millionths < 0) * ord("-")
        for place in range(width):
            cells[..., width - place] = (whole // 10**place % 10 + ord("0")) * ((whole >= 10**place) | (place == 0))
        cells[..., width + 1], cells[..., -1], cells[:, -1, -1] = ord("."), ord(separator), ord("\n")
        cells[..., -7:-4], cells[..., -4:-1] = _TRIPLES.take(part // 1000, axis=0), _TRIPLES.take(part % 1000, axis=0)
        yield from cells.tobytes().translate(None, b"\0").decode().splitlines()
