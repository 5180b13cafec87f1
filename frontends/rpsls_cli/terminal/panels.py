"""A scene's panels, as grids of text side by side."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from rpsls.present import Line, Panel
from rpsls_cli.output import console, lay_out, rich_text, say_rows, symbol

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.table import Table
    from rich.text import Text

STYLES = {
    "win": "bold green", "lose": "bold red", "tie": "bold yellow", "accent": "magenta",
    "muted": "dim", "red": "red", "blue": "bright_blue", "green": "green",
}  # fmt: skip
_GAP = 3
_INDENT = "   "
_MIN_PANEL_WIDTH = 34
_MIN_CELL_WIDTH = 8


def styled(line: Line) -> tuple[str, str]:
    return line.text, STYLES.get(line.tone, "")


def draw_panels(panels: Sequence[Panel], max_rows: int | None = None) -> None:
    """Print the panels, side by side if they fit.

    If they would take more than ``max_rows``, their frames and captions are left out.
    """
    rows = _rows(panels, framed=True)
    if max_rows is not None and len(rows) > max_rows:
        rows = _rows(panels, framed=False)
    say_rows(rows)


def _rows(panels: Sequence[Panel], *, framed: bool) -> list[Text]:
    from rich.console import Group
    from rich.table import Table

    if not panels:
        return []
    screen_width = min(console().width, 120) if sys.stdout.isatty() else 100
    width = (screen_width + _GAP) // len(panels) - _GAP
    widest_grid = max(panel.columns * (_cell_width(panel) + 1) + 1 for panel in panels)
    if width < max(_MIN_PANEL_WIDTH, widest_grid):
        # A grid that is wider than the screen must not lose its last columns.
        parts = (part for panel in panels for part in _parts(panel, screen_width, framed))
        return lay_out(Group(*parts), max(screen_width, widest_grid))
    side_by_side = Table.grid(padding=(0, _GAP, 0, 0))
    for _ in panels:
        side_by_side.add_column(min_width=width, max_width=width, overflow="fold")
    side_by_side.add_row(*(Group(*_parts(panel, width, framed)) for panel in panels))
    return lay_out(side_by_side, screen_width)


def _parts(panel: Panel, width: int, framed: bool) -> Iterator[RenderableType]:
    if panel.title:
        yield rich_text((symbol(panel.title), f"bold {STYLES.get(panel.tone, '')}"))
    if panel.cells:
        yield _grid(panel, framed)
    if panel.caption and framed:
        yield rich_text((panel.caption, "dim"))
    for note in panel.notes:
        yield from _hanging(rich_text((note.brief or note.text, STYLES.get(note.tone, ""))), width)


def _hanging(text: Text, width: int) -> Iterator[Text]:
    """Wrap a note and indent all but its first line, so that each note's start stands out."""
    lines = [text] if text.cell_len <= width else text.wrap(console(), width - len(_INDENT))
    for index, line in enumerate(lines):
        yield rich_text(_INDENT if index else "") + line


def _cell_width(panel: Panel) -> int:
    widths = (rich_text(cell.text or cell.label).cell_len for cell in panel.cells)
    return max([_MIN_CELL_WIDTH, *widths])


def _grid(panel: Panel, framed: bool) -> Table:
    from rich import box
    from rich.table import Table

    texts = [
        rich_text((symbol(cell.text or cell.label), STYLES.get(cell.tone, "")))
        for cell in panel.cells
    ]
    width = _cell_width(panel)
    lines = box.SQUARE if symbol("│") == "│" else box.ASCII2
    grid = Table(box=lines, border_style="dim", padding=0, show_header=False, show_edge=framed)
    for _ in range(panel.columns):
        grid.add_column(width=width)
    for start in range(0, len(texts), panel.columns):
        grid.add_row(*texts[start : start + panel.columns])
    return grid
