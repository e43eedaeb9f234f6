"""CSV as people and spreadsheets save it: any separator, decimal mark, letter case, title rows and blank rows."""

import csv
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from ball_motion.errors import BallError, UnknownNameError
from ball_motion.files import read_text
from ball_motion.formats.numbers import LARGEST, parse_number
from ball_motion.rotations import Array

LONGEST_PREAMBLE = 60
"""The lines in which the header is looked for."""
_COMMENT = re.compile(r"#(?!#|N/A|[\w/]+[!?]$)")  # Not a spreadsheet's error, such as #VALUE!


class Sheet:
    """A CSV file. `columns` are the header's names, trimmed and in lower case, and `preamble` the lines above it.

    `titles` are the names in their own case. `rows` has the cells of each row of data, and `lines` their line numbers.
    """

    def __init__(self, path: Path, is_header: Callable[[list[str]], bool], wanted: str) -> None:
        """`wanted` describes the header, for when no line has one."""
        self.path = path
        self.rows: list[list[str]] = []
        self.lines: list[int] = []
        text = read_text(path).split("\n")
        try:
            header_index, separator, self.columns = self._find_header(text, is_header, wanted)
            header = next(csv.reader([text[header_index]], delimiter=separator, skipinitialspace=True))
            self.titles = [cell.strip() for cell in header]
            self.preamble = text[:header_index]
            reader = csv.reader(text[header_index + 1 :], delimiter=separator, skipinitialspace=True)
            for row in reader:
                if self._is_data(row):
                    self.rows.append(row)
                    self.lines.append(header_index + 1 + reader.line_num)
        except csv.Error as error:
            raise BallError(f"{path}: not readable as CSV ({error}); save it again as CSV") from None
        if not self.rows:
            raise BallError(f"{path}: there are no rows under the header; export the file again")
        for line, row in zip(self.lines, self.rows):
            if not _is_blank(row[len(self.columns) :]):
                raise BallError(
                    f"{path}: line {line}: the row has {len(row)} cells under a header of {len(self.columns)}; "
                    "if commas are decimal marks, save it with semicolons between the cells"
                )

    def _is_data(self, row: list[str]) -> bool:
        """Whether a row is neither blank, nor a comment, nor the header again."""
        return not (_is_blank(row) or _COMMENT.match(row[0]) or _names(row) == self.columns)

    def _find_header(
        self, text: list[str], is_header: Callable[[list[str]], bool], wanted: str
    ) -> tuple[int, str, list[str]]:
        """Return the header's index among the lines, its separator and its names."""
        for index, line in enumerate(text[:LONGEST_PREAMBLE]):
            for separator in sorted(",;\t|", key=line.count, reverse=True):
                names = _names(next(csv.reader([line], delimiter=separator, skipinitialspace=True), []))
                if is_header(names):
                    return index, separator, names
        raise BallError(f"{self.path}: line 1: found no header with {wanted}; add or correct it")

    def _index(self, name: str) -> int:
        count = self.columns.count(name)
        if count != 1:
            raise BallError(f"{self.path}: the header has the column {name} {count} times; it needs it once")
        return self.columns.index(name)

    def text(self, name: str) -> list[str]:
        """Return a column's cells, trimmed."""
        index = self._index(name)
        return [row[index].strip() if index < len(row) else "" for row in self.rows]

    def known(self, name: str, choices: Sequence[str], what: str) -> list[str]:
        """Return a column's cells, each of which is empty or one of the `choices` in any letter case."""
        spellings = {"": ""}
        for choice in choices:
            spellings |= {choice.lower(): choice, as_text(choice).lower(): choice}
        cells = self.text(name)
        for line, cell in zip(self.lines, cells):
            if cell.lower() not in spellings:
                raise UnknownNameError(what, cell, choices, where=f"{self.path}: line {line}")
        return [cell if cell in choices else spellings[cell.lower()] for cell in cells]

    def numbers(self, names: Sequence[str]) -> Array:
        """Return some columns as finite numbers: (rows, names)."""
        indices = [self._index(name) for name in names]
        with suppress(ValueError, IndexError):
            values = np.array([[float(row[index].replace(",", ".")) for index in indices] for row in self.rows])
            if abs(values).max() < LARGEST:
                return values
        # The slower way takes other minus signs too, and says exactly where a fault is.
        columns = [self.text(name) for name in names]
        rows = []
        for line, cells in zip(self.lines, zip(*columns)):
            rows.append([parse_number(cell, f"{self.path}: line {line}, {name}") for cell, name in zip(cells, names)])
        return np.array(rows)


def _is_blank(cells: Sequence[str]) -> bool:
    return not any(map(str.strip, cells))


def _names(cells: Sequence[str]) -> list[str]:
    names = [re.sub(r"\s+", " ", cell).strip().lower() for cell in cells]
    while names and not names[-1]:
        names.pop()
    return names


def as_text(cell: str) -> str:
    """Return a cell that no spreadsheet will take for a formula."""
    starts_formula = re.match(r"[=+\-@\t\r]", cell)
    is_signed_number = re.fullmatch(r"[+-]\d[\d.,]*", cell)
    return f"'{cell}" if starts_formula and not is_signed_number else cell
