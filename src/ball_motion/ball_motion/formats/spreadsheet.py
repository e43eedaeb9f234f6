"""CSV as people and spreadsheets save it: any separator, decimal mark, letter case, title rows and blank rows."""

import csv
import re
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from ball_motion.errors import BallError
from ball_motion.files import read_text
from ball_motion.formats.numbers import LARGEST, parse_number
from ball_motion.rotations import Array

LONGEST_PREAMBLE = 60
_COMMENT = re.compile(r"#(?!#|N/A|[\w/]+[!?]$)")  # Not a spreadsheet's error, such as #VALUE!


class Sheet:
    """`columns` are the header's names, trimmed and in lower case. `lines` has each row's line number."""

    def __init__(self, path: Path, is_header: Callable[[list[str]], bool], wanted: str) -> None:
        """`wanted` describes the header, for when no line has one."""
        self.path, text = path, read_text(path).split("\n")
        try:
            start, separator, self.columns = self._find_header(text, is_header, wanted)
            self.preamble = text[:start]
            reader = csv.reader(text[start + 1 :], delimiter=separator, skipinitialspace=True)
            numbered = [(start + 1 + reader.line_num, row) for row in reader if any(map(str.strip, row))]
        except csv.Error as error:
            raise BallError(f"{path}: not readable as CSV ({error}); save it again as CSV") from None
        numbered = [(line, row) for line, row in numbered if not _COMMENT.match(row[0]) and _names(row) != self.columns]
        if not numbered:
            raise BallError(f"{path}: there are no rows under the header; export the file again")
        self.lines, self.rows = [line for line, _ in numbered], [row for _, row in numbered]
        for line, row in numbered:
            if len(row) > len(self.columns) and any(map(str.strip, row[len(self.columns) :])):
                raise BallError(
                    f"{path}: line {line}: the row has {len(row)} cells under a header of {len(self.columns)}; "
                    "if commas are decimal marks, save it with semicolons between the cells"
                )

    def _find_header(
        self, text: list[str], is_header: Callable[[list[str]], bool], wanted: str
    ) -> tuple[int, str, list[str]]:
        for start, line in enumerate(text[:LONGEST_PREAMBLE]):
            for separator in sorted(",;\t|", key=line.count, reverse=True):
                names = _names(next(csv.reader([line], delimiter=separator, skipinitialspace=True), []))
                if is_header(names):
                    return start, separator, names
        raise BallError(f"{self.path}: line 1: found no header with {wanted}; add or correct it")

    def _place(self, name: str) -> int:
        if self.columns.count(name) != 1:
            raise BallError(
                f"{self.path}: the header has the column {name} {self.columns.count(name)} times; it needs it once"
            )
        return self.columns.index(name)

    def text(self, name: str) -> list[str]:
        place = self._place(name)
        return [row[place].strip() if place < len(row) else "" for row in self.rows]

    def numbers(self, names: Sequence[str]) -> Array:
        """Finite values: (rows, names)."""
        places = [self._place(name) for name in names]
        try:
            values = np.array([[float(row[place].replace(",", ".")) for place in places] for row in self.rows])
            if abs(values).max() < LARGEST:
                return values
        except (ValueError, IndexError):
            pass
        cells = zip(self.lines, zip(*map(self.text, names)))
        return np.array(
            [
                [parse_number(cell, f"{self.path}: line {line}, {name}") for cell, name in zip(row, names)]
                for line, row in cells
            ]
        )


def _names(cells: Sequence[str]) -> list[str]:
    names = [re.sub(r"\s+", " ", cell).strip().lower() for cell in cells]
    while names and not names[-1]:
        names.pop()
    return names


def as_text(cell: str) -> str:
    """A cell that no spreadsheet will take for a formula."""
    return f"'{cell}" if re.match(r"[=+\-@\t\r]", cell) and not re.fullmatch(r"[+-]\d[\d.,]*", cell) else cell
