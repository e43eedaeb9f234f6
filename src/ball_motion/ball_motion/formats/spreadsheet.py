"""CSV as people and spreadsheets save it: any separator, decimal mark, letter case, title rows and blank rows."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

import numpy as np

from ball_motion.blocks import BLOCK_FRAMES, blocks
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.files import line_blocks, read_text
from ball_motion.formats.numbers import LARGEST, parse_number
from ball_motion.rotations import Array

LONGEST_PREAMBLE = 60
"""The lines in which the header is looked for."""
_COMMENT = re.compile(r"#(?!#|N/A|[\w/]+[!?]$)")  # Not a spreadsheet's error, such as #VALUE!


class Sheet:
    """A CSV file. `columns` are the header's names, trimmed and in lower case, and `preamble` the lines above it.

    `titles` are the names in their own case, and `lines` the line number of each row of data.
    """

    def __init__(self, path: Path, is_header: Callable[[list[str]], bool], wanted: str) -> None:
        """`wanted` describes the header, for when no line has one."""
        self.path = path
        self.lines: list[int] = []
        text = chain.from_iterable(line_blocks(read_text(path)))
        opening = list(islice(text, LONGEST_PREAMBLE))
        try:
            header_index, separator, self.columns = self._find_header(opening, is_header, wanted)
            header = next(csv.reader([opening[header_index]], delimiter=separator, skipinitialspace=True))
            self.titles = [cell.strip() for cell in header]
            self.preamble = opening[:header_index]
            rows = self._rows(chain(opening[header_index + 1 :], text), separator, header_index + 1)
            # A string for each cell would need six times the file's size, so a column's cells are joined by line ends.
            self._blocks: list[list[str]] = []
            while block := list(islice(rows, BLOCK_FRAMES)):
                self._blocks.append(["\n".join(cells) for cells in zip(*block)])
        except csv.Error as error:
            raise BallError(f"{path}: not readable as CSV ({error}); save it again as CSV") from None
        if not self.lines:
            raise BallError(f"{path}: there are no rows under the header; export the file again")

    def _rows(self, text: Iterable[str], separator: str, header_line: int) -> Iterator[list[str]]:
        """Yield each row of data with a cell for every column, and add its number to `lines`."""
        width = len(self.columns)
        reader = csv.reader(text, delimiter=separator, skipinitialspace=True)
        for row in filter(self._is_data, reader):
            line = header_line + reader.line_num
            if not _is_blank(row[width:]):
                raise BallError(
                    f"{self.path}: line {line}: the row has {len(row)} cells under a header of {width}; "
                    "if commas are decimal marks, save it with semicolons between the cells"
                )
            self.lines.append(line)
            yield row[:width] + [""] * (width - len(row))

    def _is_data(self, row: list[str]) -> bool:
        """Whether a row is neither blank, nor a comment, nor the header again."""
        if _is_blank(row) or _COMMENT.match(row[0]):
            return False
        return _names(row[:1]) != _names(self.columns[:1]) or _names(row) != self.columns  # The first test is quick.

    def _find_header(
        self, text: list[str], is_header: Callable[[list[str]], bool], wanted: str
    ) -> tuple[int, str, list[str]]:
        """Return the header's index among the lines, its separator and its names."""
        for index, line in enumerate(text):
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
        return [cell.strip() for block in self._blocks for cell in block[index].split("\n")]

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
        values = np.empty((len(self.lines), len(names)))
        for rows, block in zip(blocks(len(self.lines)), self._blocks):
            values[rows] = self._parsed([block[index] for index in indices], names, self.lines[rows])
        return values

    def _parsed(self, columns: list[str], names: Sequence[str], lines: list[int]) -> Array:
        """Return the numbers in some columns of one block."""
        with suppress(ValueError):
            values = np.array([list(map(float, column.replace(",", ".").split("\n"))) for column in columns]).T
            if abs(values).max() < LARGEST:
                return values
        # The slower way takes other minus signs too, and says exactly where a fault is.
        rows = []
        for line, cells in zip(lines, zip(*(column.split("\n") for column in columns))):
            where = f"{self.path}: line {line}"
            rows.append([parse_number(cell.strip(), f"{where}, {name}") for cell, name in zip(cells, names)])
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
