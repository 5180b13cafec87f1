"""Maps a line of the script that was made from a notebook back to the notebook's cell."""

from __future__ import annotations

#: The script has a line before each cell, made of this mark and the cell's number.
CELL_MARK = "#<notebook cell> "


def is_notebook(file: str) -> bool:
    return file.lower().endswith(".ipynb")


def line_name(file: str, source: bytes, line: int | None) -> str:
    """Describe a line as its author sees it: "line 7", or in a notebook "cell 3, line 2"."""
    if line and is_notebook(file):
        above = source.splitlines()[:line]
        for distance, text in enumerate(reversed(above)):
            if text.startswith(CELL_MARK.encode()):
                cell = text[len(CELL_MARK) :].decode("utf-8", "replace")
                return f"cell {cell}, line {distance}"
    return f"line {line}"
