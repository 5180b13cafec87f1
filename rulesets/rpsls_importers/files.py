"""Decides what kind of file this is, and passes it to the reader of that kind."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from rpsls import RulesetError, Source
from rpsls._engine.errors import FileError, InvalidArgument
from rpsls._engine.files import decode
from rpsls_importers.data import read_data
from rpsls_importers.draft import Draft
from rpsls_importers.json_yaml import parse_json, parse_yaml, strings_in
from rpsls_importers.lists import NotAList, read_list
from rpsls_importers.pages import Line, Page, read_html, read_markdown
from rpsls_importers.prose import read_prose
from rpsls_importers.sheet import Row, split_delimited
from rpsls_importers.tables import read_table
from rpsls_importers.workbook import is_workbook, read_workbook

#: Reads a whole file, or one table in it, into a new draft.
Reader = Callable[[Draft], Source]

_JSON_OPENING = re.compile(r'\s*(\[\s*)?[{\[]\s*["{\[]')
_HTML_OPENING = re.compile(r"(?i)\s*<(!doctype|html)")


def read_file(
    file: str, data: bytes, *, transpose: bool = False, gestures: Sequence[str] = ()
) -> Source:
    """Read the ruleset in a file that is not TOML.

    Args:
        file: The file's name. Its suffix decides how it is read.
        data: The file's contents.
        transpose: Whether to swap every winner and loser.
        gestures: The gestures' names. With them, the rules may stand among other text.

    Raises:
        FileError: The file cannot be parsed.
        RulesetError: Some part of the file cannot be accounted for, or its rules have mistakes.
    """
    new_draft = partial(Draft, file, transpose=transpose)
    whole, parts, lines = _readers(Path(file).suffix.lower(), data)
    if gestures:
        return read_prose(gestures, parts or [whole], lines, new_draft, is_whole_file=not parts)
    try:
        return whole(new_draft())
    except NotAList as error:
        # Double quotes work in every shell, including those of Windows.
        origin = file if re.fullmatch(r"[\w./\\:-]+", file) else f'"{file}"'
        raise FileError(
            f"The file has more than rules in it, or not a whole game. {error} To read the rules "
            f"that it has, name your gestures in: rpsls new mine.toml GESTURE... --from {origin}",
            error.line,
        ) from None


def _readers(suffix: str, data: bytes) -> tuple[Reader, list[Reader], Iterable[Line]]:
    """Return the reader of the whole file, those of any tables inside it, and its lines of text."""
    if is_workbook(data):
        return partial(read_workbook, data), [], []
    text = decode(data)
    if not text.strip():
        raise FileError("The file is empty.")
    if suffix in (".csv", ".tsv", ".tab"):
        rows = split_delimited(text)
        return partial(read_table, rows), [], _cells(rows)
    if suffix in (".json", ".yaml", ".yml") or (suffix != ".md" and _JSON_OPENING.match(text)):
        content = parse_yaml(text) if suffix.startswith(".y") else parse_json(text)
        return partial(read_data, content), [], (Line(None, each) for each in strings_in(content))
    is_html = suffix in (".html", ".htm") or _HTML_OPENING.match(text)
    page = read_html(text) if is_html else read_markdown(text)
    tables: list[Reader] = [partial(read_table, _with_title(rows, page)) for rows in page.tables]
    lines = [*page.lines, *(line for rows in page.tables for line in _cells(rows))]
    whole = partial(_read_page, page, tables)
    if is_html or suffix in (".md", ".markdown") or tables:
        return whole, tables, lines
    return partial(_read_plain_text, text, whole), [], lines


def _read_page(page: Page, tables: list[Reader], draft: Draft) -> Source:
    if not tables:
        source = read_list(page.lines, draft)
        if draft.transpose:
            raise InvalidArgument("Sentences say who wins, so they cannot be transposed.")
        return source
    if len(tables) > 1:
        raise NotAList("It has more than one table.", page.tables[1][0].number)
    for line in page.lines:
        if not line.is_heading:
            raise NotAList("There is text beside its table.", line.number)
    return tables[0](draft)


def _read_plain_text(text: str, read_as_page: Reader, draft: Draft) -> Source:
    try:
        return read_as_page(draft)
    except NotAList:
        # Excel's "Text" and "Unicode Text" are tables, in files that are named .txt.
        with suppress(RulesetError, FileError):
            return read_table(split_delimited(text), Draft(draft.file, transpose=draft.transpose))
        raise


def _with_title(rows: list[Row], page: Page) -> list[Row]:
    """Put the line above a table on top of it, since that may say which side is the player."""
    above = [line for line in page.lines if (line.number or 0) <= rows[0].number][-1:]
    return [*(Row(line.number or 0, [line.text]) for line in above), *rows]


def _cells(rows: Sequence[Row]) -> Iterable[Line]:
    return (Line(row.number, cell, row.cells[0]) for row in rows for cell in row.cells if cell)
