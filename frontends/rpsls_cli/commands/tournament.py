"""``rpsls tournament``."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import rpsls
from rpsls_cli.lookup import catalogue, complete_bot, complete_game, load_game, transpose_option
from rpsls_cli.output import note, say, say_json

if TYPE_CHECKING:
    from rpsls.arena.results import Results

_WORDY_COLUMNS = ("Bot", "Format")


@click.command(context_settings={"show_default": True})
@click.argument(
    "entrants", metavar="ENTRANT...", nargs=-1, required=True, shell_complete=complete_bot
)
@click.option("--game", default="rpsls", metavar="GAME", shell_complete=complete_game)
@click.option("--rounds", type=int, metavar="N", help="In a match of gestures.  [default: 1000]")
@click.option("--repeats", default=5, metavar="N", help="Matches for each pair.")
@click.option("--seed", type=int, metavar="N", help="The same seed gives the same results.")
@click.option("--jobs", type=int, metavar="N", help="Matches at once.  [default: one to a core]")
@click.option("--move-seconds", default=1.0, metavar="S", help="A file's limit for one move.")
@click.option("--load-seconds", default=10.0, metavar="S", help="A file's limit for loading.")
@click.option("--megabytes", default=1024, metavar="N", help="A file's limit on memory.")
@click.option(
    "--out", type=click.Path(path_type=Path), metavar="DIR", help="Save, report and resume here."
)
@click.option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@transpose_option
def tournament(
    entrants: tuple[str, ...], game: str, as_json: bool, transpose: bool, **settings: Any
) -> None:
    """Play every pair of bots. An ENTRANT is a bot's name, a file, FILE:FUNCTION or a folder."""
    out, loaded = settings["out"], load_game(game, transpose)
    try:
        with _progress_bar() as progress, redirect_stdout(sys.stderr):
            results = rpsls.tournament(
                entrants,
                game=loaded,
                catalogue=catalogue(),
                progress=progress,
                tell=note,
                **settings,
            )
    except KeyboardInterrupt:
        if out:
            note(f"The finished matches are in {out}. The same command goes on from there.")
        raise
    if as_json:
        say_json(results.to_dict())
    else:
        _show(results)
    if out:
        note(f"The report is {out / 'report.html'}.")


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    terminal = Console(stderr=True, markup=False, highlight=False, emoji=False)
    hidden = not sys.stderr.isatty()
    with Progress(*columns, console=terminal, transient=True, disable=hidden) as bar:
        task = bar.add_task("Loading", total=None)
        yield lambda done, total: bar.update(
            task, description="Playing", completed=done, total=total
        )


def _show(results: Results) -> None:
    from rich.cells import cell_len

    from rpsls.arena.results import CLOSE_KEY, COLUMNS, table_rows

    rows = [COLUMNS, *table_rows(results)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    say((results._heading, "bold"), "\n")
    for row in rows:
        cells = []
        for title, text, width in zip(COLUMNS, row, widths, strict=True):
            gap = " " * (width - cell_len(text))
            cells.append(text + gap if title in _WORDY_COLUMNS else gap + text)
        say(("  ".join(cells).rstrip(), "bold" if row is COLUMNS else ""))
    if results.within_chance:
        say("\n", (f"{CLOSE_KEY} More --repeats may settle it.", "dim"))
    if results.faults:
        say("\n", ("Faults", "bold"))
    for fault in results.faults:
        say(
            ("load, so left out" if fault.kind == "load" else fault.kind, "yellow"),
            ": ",
            fault.message,
        )
