"""Rows of cells, and how CSV and TSV are split into them."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rpsls._engine.errors import FileError

#: How many rows of titles may stand above a table's headings.
MAX_ROWS_ABOVE = 30
NOTE_ADVICE = 'If the row is a note, start it with "# ".'

_MAX_COLUMNS = 2000
# The comma comes last, because a file with semicolons may have commas in its numbers.
_SEPARATORS = "\t;|,"
# "sep=;", which Excel accepts as a first line
_SEPARATOR_LINE = re.compile(r'"?sep=([^"\n])')


class Row(NamedTuple):
    """One row of a table."""

    #: Its line in the file, or its row in a workbook, counting from 1.
    number: int
    cells: Sequence[str]

    def cell(self, column: int) -> str:
        """Return the text in a column, counting from 0. Past the row's end, that is ""."""
        return self.cells[column] if column < len(self.cells) else ""

    def texts(self) -> list[str]:
        """Return the texts of its cells, each once. A title has only one."""
        return [*dict.fromkeys(filter(None, self.cells))]

    def address(self, column: int) -> str:
        """Return what a spreadsheet calls the cell in this column, such as C2."""
        letters = ""
        remaining = column + 1
        while remaining:
            remaining, letter = divmod(remaining - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{letters}{self.number}"


def make_rows(numbered_rows: Iterable[tuple[int, Sequence[str]]]) -> list[Row]:
    """Make rows, leaving out comments, empty rows, and the empty cells at the end of each."""
    rows = []
    for number, raw_cells in numbered_rows:
        cells = [cell.strip() for cell in raw_cells]
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > _MAX_COLUMNS:
            raise FileError(f"This row has more cells than the limit of {_MAX_COLUMNS:,}.", number)
        if cells and not cells[0].startswith("# "):
            rows.append(Row(number, cells))
    return rows


def split_delimited(text: str) -> list[Row]:
    """Return the rows of a CSV or TSV file."""
    lines = [line for line in text.split("\n", 200)[:200] if not line.startswith("# ")]
    declared = _SEPARATOR_LINE.match(text)
    separators = declared[1] if declared else _SEPARATORS
    separator = max(separators, key=lambda mark: sum(mark in line for line in lines))
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator > " ")
    try:
        rows = make_rows(enumerate(reader, 1))
    except csv.Error:
        message = "A cell is too long. A quotation mark may have been opened and not closed."
        raise FileError(message, reader.line_num) from None
    return rows[1:] if declared else rows
