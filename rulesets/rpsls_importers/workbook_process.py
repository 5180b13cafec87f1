"""A script that reads a workbook from standard input, and writes its sheets as JSON.

Its one argument is the text to give for a formula that has no saved value. python-calamine reads
such a formula as an empty cell, and does the same with an error such as #REF!. An empty cell has a
meaning in a grid, so this script looks for those cells itself.
"""

import io
import json
import posixpath
import re
import sys
import zipfile
from collections import Counter
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

#: The text of each cell that is not empty, by row and column, counting from 0.
Cells = dict[tuple[int, int], str]

_MAX_MEMORY_BYTES = 512 * 1024 * 1024
_MAX_MERGED_CELLS = 10_000
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
# "B3", "AA10"
_CELL_ADDRESS = re.compile(r"(?P<letters>[A-Z]+)(?P<row>\d+)")


def main() -> None:
    """Write the numbered rows of each visible sheet that has any, by the sheet's name."""
    _limit_memory()
    data = sys.stdin.buffer.read()
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    errors = _find_errors(data, no_value=sys.argv[1])
    sheets = {}
    for metadata in book.sheets_metadata:
        if metadata.visible == SheetVisibleEnum.Visible:
            sheet = book.get_sheet_by_name(metadata.name)
            cells = _read_cells(sheet) | errors.get(metadata.name, {})
            _fill_merged(cells, sheet.merged_cell_ranges or [])
            sheets[metadata.name] = _numbered_rows(cells)
    sys.stdout.write(json.dumps({name: rows for name, rows in sheets.items() if rows}))


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MAX_MEMORY_BYTES, _MAX_MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _read_cells(sheet: CalamineSheet) -> Cells:
    cells = {}
    for row, values in enumerate(sheet.to_python(skip_empty_area=False)):
        for column, value in enumerate(values):
            if isinstance(value, float | bool):
                cells[row, column] = f"{value:.15g}"
            elif value != "":
                cells[row, column] = str(value)
    return cells


def _fill_merged(cells: Cells, ranges: list[Any]) -> None:
    """Copy the text of each merged range from its first cell to all the others."""
    cells_in_row = Counter(row for row, _ in cells)
    for (top, left), (bottom, right) in ranges:
        text = cells.get((top, left))
        # Text that is alone in its row is a title, and stays in one cell.
        is_title = cells_in_row[top] <= 1
        size = (bottom - top + 1) * (right - left + 1)
        if text and not is_title and size <= _MAX_MERGED_CELLS:
            for row in range(top, bottom + 1):
                for column in range(left, right + 1):
                    cells[row, column] = text


def _numbered_rows(cells: Cells) -> list[tuple[int, list[str]]]:
    rows: dict[int, list[str]] = {}
    for (row, column), text in sorted(cells.items()):
        values = rows.setdefault(row + 1, [])
        values += [""] * (column - len(values))
        values.append(text)
    return list(rows.items())


def _find_errors(data: bytes, no_value: str) -> dict[str, Cells]:
    """Return the cells whose formulas failed or have no value, by the name of their sheet."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" in archive.namelist():
            return _errors_in_xlsx(archive, no_value)
        return _errors_in_ods(archive, no_value)


def _errors_in_xlsx(archive: zipfile.ZipFile, no_value: str) -> dict[str, Cells]:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    paths = {link.get("Id"): posixpath.join("/xl", link.get("Target", "")) for link in links}
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    errors = {}
    for sheet in book.iterfind(".//{*}sheet"):
        link_id = next(value for key, value in sheet.items() if key.endswith("}id"))
        content = ElementTree.fromstring(archive.read(paths[link_id].removeprefix("/")))
        errors[sheet.get("name", "")] = _errors_in_xlsx_sheet(content, no_value)
    return errors


def _errors_in_xlsx_sheet(sheet: ElementTree.Element, no_value: str) -> Cells:
    # A cell is like <c r="B3" t="e"><f>formula</f><v>#REF!</v></c>, where "e" means error.
    errors = {}
    for cell in sheet.iterfind(".//{*}c"):
        value = cell.findtext("{*}v")
        cell_type = cell.get("t")
        has_formula = cell.find("{*}f") is not None
        # A formula whose result is text may rightly be empty.
        lacks_value = has_formula and not value and cell_type not in ("str", "inlineStr")
        address = _CELL_ADDRESS.fullmatch(cell.get("r", ""))
        if address and (cell_type == "e" or lacks_value):
            errors[int(address["row"]) - 1, _column_index(address["letters"])] = value or no_value
    return errors


def _column_index(letters: str) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1


def _errors_in_ods(archive: zipfile.ZipFile, no_value: str) -> dict[str, Cells]:
    content = ElementTree.fromstring(archive.read("content.xml"))
    return {
        sheet.get(f"{_ODS_TABLE}name", ""): _errors_in_ods_sheet(sheet, no_value)
        for sheet in content.iter(f"{_ODS_TABLE}table")
    }


def _errors_in_ods_sheet(sheet: ElementTree.Element, no_value: str) -> Cells:
    errors = {}
    row_index = 0
    for row in sheet.iter(f"{_ODS_TABLE}table-row"):
        column = 0
        for cell in row:
            value_types = [value for key, value in cell.items() if key.endswith("}value-type")]
            lacks_value = cell.get(f"{_ODS_TABLE}formula") and not value_types and len(cell) == 0
            if "error" in value_types or lacks_value:
                errors[row_index, column] = "".join(cell.itertext()) or no_value
            column += int(cell.get(f"{_ODS_TABLE}number-columns-repeated", 1))
        row_index += int(row.get(f"{_ODS_TABLE}number-rows-repeated", 1))
    return errors


if __name__ == "__main__":
    main()
