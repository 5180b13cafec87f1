"""Writing to the terminal. Control characters and markup in users' text have no effect here.

rich is imported only where it is used, because that takes a noticeable part of start-up.
"""

from __future__ import annotations

import io
import os
import sys
import threading
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from itertools import chain, islice
from typing import TYPE_CHECKING

import click

from rpsls.present.text import one_line, printable

if TYPE_CHECKING:
    from rich.console import Console, RenderableType
    from rich.text import Text

#: Plain text, or text and its style.
Span = str | tuple[str, str]

_TO_ASCII = str.maketrans("●○░█│─┌┬┐├┼┤└┴┘×’", "Xo:#|-+++++++++x'")
_QUIET_SECONDS = 2
_MIN_COLUMN_WIDTH = 8
_UNLIMITED_WIDTH = 1_000_000
# Show colours, leave the text on the screen, end at the last line or on Ctrl-C, and name the keys.
_LESS_OPTIONS = "-RXEK -PsPress Space for more, or q to stop reading"


def prepare_streams() -> None:
    """Make the standard streams replace characters that they cannot handle, instead of failing."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if not isinstance(stream, io.TextIOWrapper):
            continue
        stream.reconfigure(errors="replace")
        # Windows gives a pipe a legacy code page, which cannot encode most scripts.
        is_windows_pipe = sys.platform == "win32" and not stream.isatty()
        if is_windows_pipe and "PYTHONIOENCODING" not in os.environ:
            stream.reconfigure(encoding="utf-8", errors="replace")


def say(*spans: Span) -> None:
    """Write a line to standard output: styled and wrapped at a terminal, and plain in a pipe."""
    if sys.stdout.isatty():
        console().print(rich_text(*spans))
    else:
        sys.stdout.write("".join(text for text, _ in _printable_parts(spans)) + "\n")


def rich_text(*spans: Span) -> Text:
    """Return the spans as text that rich shows as it is, whatever it holds."""
    from rich.text import Text

    return Text.assemble(*_printable_parts(spans))


def _printable_parts(spans: Iterable[Span]) -> list[tuple[str, str]]:
    parts = ((span, "") if isinstance(span, str) else span for span in spans)
    return [(printable(text), style) for text, style in parts]


def say_table(
    rows: Iterable[Sequence[Span]], headings: Sequence[str] = (), numbers: Container[int] = ()
) -> None:
    """Write the rows in columns. Long text wraps within its column at a terminal, never in a pipe.

    ``numbers`` has the indexes of the columns that are aligned to the right.
    """
    from rich.table import Table

    table = Table(box=None, pad_edge=False, show_header=bool(headings))
    for heading in headings:
        table.add_column(rich_text(heading))
    for row in rows:
        table.add_row(*map(rich_text, row))
    for index, column in enumerate(table.columns):
        column.overflow = "fold"
        if index in numbers:
            column.justify = "right"
    # Given too little room, rich would drop whole columns.
    width = max(console().width, _MIN_COLUMN_WIDTH * len(table.columns))
    say_rows(lay_out(table, width if sys.stdout.isatty() else _UNLIMITED_WIDTH))


def lay_out(renderable: RenderableType, width: int) -> list[Text]:
    """Return the lines that rich makes of this, in a space of the given width."""
    from rich.text import Text

    options = console().options.update_width(width)
    lines = console().render_lines(renderable, options, pad=False)
    return [Text.assemble(*((part.text, part.style or "") for part in line)) for line in lines]


def say_rows(rows: Iterable[Text]) -> None:
    """Write lines from ``lay_out``, without the spaces at their ends."""
    for row in rows:
        row.rstrip()
        if sys.stdout.isatty():
            console().print(row)
        else:
            say(row.plain)


def say_paged(lines: Iterable[Span]) -> None:
    """Show the lines at a terminal, through the user's pager if they do not fit on the screen."""

    def wrapped() -> Iterator[str]:
        for line in lines:
            with console().capture() as capture:
                say(line)
            yield from capture.get().splitlines(keepends=True)

    rows = wrapped()
    first_rows = list(islice(rows, console().height))
    if len(first_rows) < console().height:
        click.echo("".join(first_rows), nl=False)
        return
    os.environ.setdefault("LESS", _LESS_OPTIONS)
    click.echo_via_pager(chain(first_rows, rows))


def say_json(value: object) -> None:
    import json

    sys.stdout.write(json.dumps(value, indent=2, allow_nan=False) + "\n")


def note(message: str) -> None:
    """Write a line to standard error."""
    # The terminal may have closed.
    with suppress(OSError):
        sys.stderr.write(printable(message) + "\n")


def discard_unwritten_output() -> None:
    """Drop output that cannot be written, so that Python does not complain about it on exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def warn(message: str) -> None:
    note(f"Warning: {message}")


def symbol(fancy: str, plain: str = "") -> str:
    """Return ``fancy`` at a terminal that can show it, and otherwise ``plain``.

    By default, ``plain`` is ``fancy`` with its lines and shapes changed to ASCII.
    """
    plain = plain or fancy.translate(_TO_ASCII)
    try:
        fancy.encode(sys.stdout.encoding)
    except UnicodeEncodeError:
        return plain
    return fancy if sys.stdout.isatty() else plain


@cache
def console(*, stderr: bool = False) -> Console:
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


@contextmanager
def show_elapsed_time(task: str) -> Iterator[None]:
    """If the block takes over two seconds, say so on standard error."""
    message = f"{one_line(task)}..."

    def show() -> None:
        if sys.stderr.isatty():
            shown.enter_context(console(stderr=True).status(rich_text(message), spinner="line"))
        else:
            note(message)

    timer = threading.Timer(_QUIET_SECONDS, show)
    with ExitStack() as shown:
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()
