"""``rpsls tournament``."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import rpsls
from rpsls._engine.text import listed
from rpsls_cli.lookup import catalogue, complete_bot, complete_game, load_game, transpose_option
from rpsls_cli.output import console, note, say, say_json, say_table

if TYPE_CHECKING:
    from rpsls_arena.scoring.results import Results

_TEXT_COLUMNS = ("Bot", "Format", "Lead")
_MAX_BOT_COLUMNS = 8


@click.command(context_settings={"show_default": True})
@click.argument(
    "entrants", metavar="ENTRANT...", nargs=-1, required=True, shell_complete=complete_bot
)
@click.option(
    "--against",
    multiple=True,
    metavar="ENTRANT",
    shell_complete=complete_bot,
    help="Play the entrants against this bot instead of each other. You can give it several times.",
)
@click.option(
    "--check",
    is_flag=True,
    help="Only check that each bot loads and plays two matches, of 20 rounds or --rounds.",
)
@click.option(
    "--game",
    default="rpsls",
    metavar="GAME",
    shell_complete=complete_game,
    help="The game to play: a name or a file of rules.",
)
@click.option(
    "--rounds",
    type=int,
    metavar="N",
    help="Rounds in each match, if the game has rounds.  [default: 1000]",
)
@click.option("--repeats", default=5, metavar="N", help="How many matches each pair plays.")
@click.option("--seed", type=int, metavar="N", help="The same seed gives the same results.")
@click.option(
    "--jobs",
    type=int,
    metavar="N",
    help="How many matches run at once.  [default: one for each core]",
)
@click.option(
    "--move-seconds", default=1.0, metavar="S", help="Time limit for each move by a bot's file."
)
@click.option(
    "--load-seconds", default=10.0, metavar="S", help="Time limit for loading a bot's file."
)
@click.option(
    "--overage-seconds",
    default=5.0,
    metavar="S",
    help="Extra time that a Kaggle bot may spend on slow moves in each match.",
)
@click.option("--megabytes", default=1024, metavar="N", help="Memory limit for a bot's file.")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Save the results and a report in this folder. Run the same command again to resume.",
)
@click.option(
    "--cluster", metavar="ADDRESS", help="Run the matches on the Dask cluster at this address."
)
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
@transpose_option
def tournament(
    entrants: tuple[str, ...], game: str, as_json: bool, transpose: bool, **settings: Any
) -> None:
    """Run a tournament in which every bot plays every other.

    Each ENTRANT is a bot's name, a bot's file, FILE:FUNCTION, or a folder or zip of bots.
    """
    out = settings["out"]
    loaded = load_game(game, transpose)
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
        if out and not settings["check"]:
            note(f"The finished matches are in {out}. Run the same command to resume.")
        raise
    if as_json:
        say_json(results.to_dict())
    elif settings["check"]:
        _show_check(
            results, is_short=settings["rounds"] is None and hasattr(loaded, "start_rounds")
        )
    else:
        _show_results(results)
    if out and not settings["check"]:
        note(f"The report is {out / 'report.html'}.")
        if left_out := [fault.bot for fault in results.faults if fault.kind == "load"]:
            note(
                f"standings.csv has no row for work that did not load: {listed(left_out)}. "
                "See Faults in the report."
            )
    if out:
        from rpsls_arena.scoring.folder import feedback_folder

        pages = feedback_folder(out, check=settings["check"])
        note(f"Each entrant has a feedback page in {pages}.")


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    """Yield a callback that takes the matches done and their total. Only a terminal shows a bar."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console(stderr=True), transient=True) as bar:
        task = bar.add_task("Loading", total=None)
        yield lambda done, total: bar.update(
            task, description="Playing", completed=done, total=total
        )


def _show_results(results: Results) -> None:
    """Print the standings, and then whatever else there is to say about the tournament."""
    say((results.heading, "bold"), "\n")
    headings, *rows = results.table_rows()
    numbers = [index for index, heading in enumerate(headings) if heading not in _TEXT_COLUMNS]
    say_table(rows, headings, numbers)
    if results.caution:
        say("\n", (f"{results.caution} More --repeats may settle it.", "dim"))
    _show_means_by_opponent(results)
    if lines := list(results.explanations()):
        say("\n", "\n".join(lines))
    _show_faults(results)


def _show_means_by_opponent(results: Results) -> None:
    """Print each bot's mean score against each ``--against`` opponent, if such a table fits."""
    means = results.means()
    if len(results.against) < 2 or len(means) > _MAX_BOT_COLUMNS:
        return
    rows = []
    for opponent in results.against:
        scores = [results.format_mean(by_opponent[opponent]) for by_opponent in means.values()]
        rows.append((opponent, *scores))
    say()
    say_table(rows, ("Against", *means), numbers=range(1, len(means) + 1))


def _show_check(results: Results, *, is_short: bool) -> None:
    faulty = {fault.bot for fault in results.faults}
    working = [row for row in results.standings if row.name not in faulty]
    for row in sorted(working, key=lambda row: row.name):
        say(("plays", "green"), f": {row.name} ({row.format})")
    _show_faults(results)
    say("\n", results.heading)
    if is_short:
        say("This short check misses faults in later rounds. For full matches, add --rounds 1000.")
    if len(working) + len(faulty) > 1:
        say("The count is of entries, so a student with two bots counts twice.")
    say((f"Without a fault: {len(working)} of {len(working) + len(faulty)}.", "bold"))


def _show_faults(results: Results) -> None:
    if results.faults:
        say("\n", ("Faults", "bold"))
    for fault in results.faults:
        kind = "did not load, so left out" if fault.kind == "load" else fault.kind
        say((kind, "yellow"), ": ", fault.message)
    if results.tips:
        say("\n", ("Worth a look", "bold"))
    for name, tips in results.tips.items():
        for tip in tips:
            say(f"{name}: {tip}")
