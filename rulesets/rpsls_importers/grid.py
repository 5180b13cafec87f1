"""Reads a grid, which has the gestures down its side and along its top.

A row's *label* is the name at its side, and a column's *heading* is the name at its top.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rpsls import Source
from rpsls._engine.text import nearest
from rpsls.present.text import quoted
from rpsls_importers.cells import is_value, parse_number, parse_result
from rpsls_importers.draft import Draft, name_key
from rpsls_importers.headings import Role, role_of
from rpsls_importers.pairs import TYPE_CHART, Pairs
from rpsls_importers.sheet import MAX_ROWS_ABOVE, NOTE_ADVICE, Row
from rpsls_importers.sides import corner_side, is_usual, side_of

_MAX_COLUMNS_BEFORE = 10
# "total", "sum:", "wins so far", but not "summoner"
_TOTALS = re.compile(r"(totals?|sum|wins|losses|average)( .*)?:?")
_SETTLE = (
    'Write "Player \\ Opponent" in the corner if each cell is what the gesture at its side '
    'wins or deals, or "Opponent \\ Player" if it is what the gesture at its top does.'
)


class Frame(NamedTuple):
    """Where a grid is, among the rows of a sheet."""

    above: Sequence[Row]
    header: Row
    body: Sequence[Row]
    label_column: int


def find_grid(rows: Sequence[Row]) -> Frame | None:
    """Return the first row that repeats most of the names in one of the columns below it."""
    # A square of values can only have its columns in the order of its rows.
    if len(rows) > 2 and all(_is_label_and_values(row, len(rows)) for row in rows):
        return Frame([], Row(0, ["", *(row.cells[0] for row in rows)]), rows, 0)
    columns = [
        [name_key(row.cell(column)) for row in rows[:1100]] for column in range(_MAX_COLUMNS_BEFORE)
    ]
    for index, row in enumerate(rows[:MAX_ROWS_ABOVE]):
        for column, keys in enumerate(columns):
            labels = [*filter(None, keys[index + 1 :])]
            header = _with_full_headings(row, column, labels)
            headings = {*_headings(header, column)} - {""}
            shared = len(headings.intersection(labels))
            repeats_most = shared >= 2 and 3 * shared >= len(headings) + len(labels)
            if repeats_most and not _has_results(header, column, labels):
                return Frame(rows[:index], header, rows[index + 1 :], column)
    return None


def _is_label_and_values(row: Row, count: int) -> bool:
    label, *cells = row.cells
    return len(cells) == count and bool(label) and not is_value(label) and all(map(is_value, cells))


def _has_results(header: Row, column: int, labels: list[str]) -> bool:
    """Whether a column repeats the header only because both have numbers or results in them."""
    corner = header.cell(column)
    names_winners = column > 0 and role_of(corner) in (Role.WINNER, Role.RESULT)
    return names_winners or parse_number(corner) is not None or all(map(parse_result, labels))


def _headings(header: Row, label_column: int) -> list[str]:
    """Return the key of each column's heading. The corner is not one."""
    return [name_key(cell) if n != label_column else "" for n, cell in enumerate(header.cells)]


def _with_full_headings(row: Row, column: int, labels: list[str]) -> Row:
    """Give a header the corner that it lacks, or the names for which "NOR, FIR" are short."""
    keys = [name_key(cell).rstrip(".") for cell in row.cells]
    if column == 0 and sorted(keys) == sorted(labels):
        return Row(row.number, ["", *row.cells])
    short = keys[column + 1 :]
    if len(short) == len(labels) > 2 and all(short) and all(map(str.startswith, labels, short)):
        return Row(row.number, [*row.cells[: column + 1], *labels])
    return row


def read_grid(frame: Frame, draft: Draft) -> Source:
    is_settled = _read_sides(frame, draft)
    rows, columns = _match_rows_with_columns(frame, draft)
    cells = {a: {b: row.cell(columns[b]) for b in rows} for a, row in rows.items()}
    pairs = Pairs(cells, lambda a, b: (rows[a].address(columns[b]), rows[a].number), draft)
    kind = pairs.read(needs_every_pair=True)
    shape = kind if kind == TYPE_CHART else f"a grid of {kind}"
    shape += f". {'Columns' if draft.transpose else 'Rows'} are the player"
    if is_settled:
        return draft.to_source(shape)
    # Any notes come before the hint, which must then make sense alone.
    hint = f"If the columns are{' the player' if draft.notes else ''}, use --transpose."
    return draft.to_source(shape, settle=_SETTLE, hint=hint)


def _read_sides(frame: Frame, draft: Draft) -> bool:
    """Honour what the file says of the sides, and return whether that or the user settles them."""
    above, header, body, label_column = frame
    corner = header.cell(label_column)
    side = corner_side(corner)
    draft.transpose = draft.transpose or side == -1
    unknown = [] if side is not None else [(header, label_column)]
    for row in [*above, header, *body]:
        is_above = row.number < header.number
        if is_above and len(row.texts()) > 2:
            draft.error("This row is above the grid, and is more than a title.", row.number)
        for column, text in enumerate(row.cells if is_above else row.cells[:label_column]):
            if not is_value(text) and not is_usual(text, is_over_columns=column > label_column):
                unknown.append((row, column))
            elif is_above and not side_of(text):
                draft.title = draft.title or text
    # "P1 \ P2" does not say whose results they are, if a title does.
    is_settled = draft.transpose or (side == 1 and not re.search(r"\d", corner))
    if unknown and not is_settled:
        row, column = unknown[0]
        place = f"{quoted(row.cell(column))} in {row.address(column)}"
        raise draft.refusal(f"{place} may say which side is the player. {_SETTLE}", row.number)
    return is_settled


def _match_rows_with_columns(frame: Frame, draft: Draft) -> tuple[dict[str, Row], dict[str, int]]:
    """Return each gesture's row and column, and refuse whatever else has results in it."""
    _, header, body, label_column = frame
    headings = set(_headings(header, label_column))
    rows: dict[str, Row] = {}
    spare_labels = []
    for row in body:
        label = row.cell(label_column)
        place = f"{quoted(label or row.texts()[0])} in {row.address(label_column)}"
        if name_key(label) in rows:
            draft.error(f"{place} has a second row.", row.number)
        elif label and name_key(label) in headings:
            rows[draft.add_name(label)] = row
        elif _TOTALS.fullmatch(name_key(label)):
            draft.notes.append(f"The row {quoted(label)} was left out.")
        else:
            spare_labels.append(label)
            draft.error(f"{place} is not the heading of any column. {NOTE_ADVICE}", row.number)

    columns: dict[str, int] = {}
    for column in range(max(len(row.cells) for row in (header, *body))):
        heading = header.cell(column)
        key = name_key(heading)
        place = f"{quoted(heading)} in {header.address(column)}"
        cells = [row.cell(column) for row in rows.values() if row.cell(column)]
        is_note = role_of(heading) is Role.ABOUT or (cells and not any(map(is_value, cells)))
        # To the left of the labels there may be a band, such as "Attacker", or the rows' numbers.
        if column == label_column or (column < label_column and key not in rows):
            continue
        if key in columns:
            draft.error(f"{place} is the heading of a second column.", header.number)
        elif key in rows:
            columns[key] = column
        elif intended := heading and nearest(key, spare_labels[:100]):
            draft.error(f"{place} has no row. {quoted(heading)} may be {intended}.", header.number)
        elif heading and (is_note or _TOTALS.fullmatch(key)):
            draft.notes.append(f"The column {quoted(heading)} was left out.")
        elif heading:
            draft.error(f"{place} has no row.", header.number)
        elif cells:
            draft.error(f"{header.address(column)} is empty, but its column is not.", header.number)
    draft.raise_any()
    return rows, columns
