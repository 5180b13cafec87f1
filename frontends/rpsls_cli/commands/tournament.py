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
from rpsls_cli.output import console, note, say, say_json, say_table

if TYPE_CHECKING:
    from rpsls_arena.scoring.results import Results

_TEXT_COLUMNS = ("Bot", "Format", "Lead")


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
@click.option(
    "--repeats",
    type=int,
    metavar="N",
    help="How many matches each pair plays.  [default: 5 in a game of gestures, or else 6]",
)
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
    help="Spare time that each bot may spend on slow moves in each match.",
)
@click.option("--megabytes", default=1024, metavar="N", help="Memory limit for a bot's file.")
@click.option(
    "--unconfined",
    is_flag=True,
    help="Let bots reach your files and the network. Use it only for code that you trust.",
)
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
        results = _play_or_ask(entrants, game=loaded, **settings)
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
        note(f"The marks are in {out / 'students.csv'}, and the report is {out / 'report.html'}.")
    if out:
        from rpsls_arena.scoring.folder import feedback_folder

        pages = feedback_folder(out, check=settings["check"])
        note(f"Each entrant has a feedback page in {pages}.")


def _play_or_ask(entrants: tuple[str, ...], **settings: Any) -> Results:
    """Run the tournament. If its bots cannot be confined, a person at a terminal may allow that."""
    from rpsls_arena.running.confinement import CannotConfine

    try:
        with _progress_bar() as progress, redirect_stdout(sys.stderr):
            return rpsls.tournament(
                entrants, catalogue=catalogue(), progress=progress, tell=note, **settings
            )
    except CannotConfine as error:
        if not (sys.stdin.isatty() and sys.stderr.isatty()):
            raise
        note(str(error))
        click.confirm("Run these bots unconfined?", abort=True, err=True)
        return _play_or_ask(entrants, **settings | {"unconfined": True})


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
    say((f"{results.heading}, with seed {results.seed}.", "bold"), "\n")
    columns = {column[0]: column[1:] for column in zip(*results.table_rows(), strict=True)}
    # A narrow terminal shows fewer columns, rather than rows that wrap.
    for spare in (["Format"], ["Won", "Tied", "Lost"], ["Exploitability"]):
        width = sum(max(map(len, (name, *cells))) + 2 for name, cells in columns.items()) - 2
        if sys.stdout.isatty() and width > console().width:
            columns = {name: cells for name, cells in columns.items() if name not in spare}
    numbers = [index for index, name in enumerate(columns) if name not in _TEXT_COLUMNS]
    say_table(zip(*columns.values(), strict=True), list(columns), numbers)
    if results.remarks:
        say("\n", "\n".join(results.remarks))
    _show_faults(results)


def _show_check(results: Results, *, is_short: bool) -> None:
    faulty = {fault.bot for fault in results.faults}
    working = [row for row in results.standings if row.name not in faulty]
    for row in sorted(working, key=lambda row: row.name):
        seconds = results.seconds[row.name]
        time = f", in {seconds:.1f} s a match" if seconds >= 1 else ""
        say(("plays", "green"), f": {row.name} ({row.format}){time}")
    _show_faults(results)
    say(f"\n{results.heading}, with seed {results.seed}.")
    if is_short:
        say("This short check misses faults in later rounds. For full matches, add --rounds 1000.")
    say((f"Without a fault: {len(working)} of {len(working) + len(faulty)}.", "bold"))


def _show_faults(results: Results) -> None:
    if results.faults:
        say("\n", ("Faults", "bold"))
    for fault in results.faults:
        kind = "did not load, so left out" if fault.kind == "load" else fault.kind
        say(("not run" if fault.not_run else kind, "yellow"), ": ", fault.message)
    if results.tips:
        say("\n", ("Worth a look", "bold"))
    for name, tips in results.tips.items():
        for tip in tips:
            say(f"{name}: {tip}")
