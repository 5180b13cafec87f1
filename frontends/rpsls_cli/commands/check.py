"""``rpsls check``."""

import click

import rpsls
from rpsls_cli.lookup import (
    catalogue,
    complete_game,
    is_unknown_name,
    rulesets_folder_advice,
    transpose_option,
)
from rpsls_cli.output import note, say, say_json, show_elapsed_time


@click.command()
@click.argument("games", metavar="GAME...", nargs=-1, required=True, shell_complete=complete_game)
@click.option("--json", "as_json", is_flag=True, help="Print the reports as JSON.")
@click.option("--suggest", is_flag=True, help="Suggest the fewest changes that balance the game.")
@transpose_option
@click.pass_context
def check(
    context: click.Context, /, games: tuple[str, ...], as_json: bool, **options: bool
) -> None:
    """Find the errors in a ruleset, or say how fair it is.

    Each GAME is a name from `rpsls list`, or a file of rules.
    """
    reports = []
    for game in games:
        with show_elapsed_time(f"Checking {game}"):
            reports.append(rpsls.check(game, catalogue(), **options))
    if as_json:
        say_json([report.to_dict() for report in reports])
    else:
        for number, report in enumerate(reports):
            heading, newline, rest = str(report).partition("\n")
            if number > 0:
                say()
            say((heading, _heading_style(report)), newline, rest)
    if not all(report.valid for report in reports):
        _advise_on_names(games)
        context.exit(1)


def _advise_on_names(games: tuple[str, ...]) -> None:
    for game in games:
        if game.lower().endswith((".py", ".ipynb")):
            note(f"{game} looks like a bot. To check a bot, run: rpsls tournament {game} --check")
    if any(map(is_unknown_name, games)):
        note(rulesets_folder_advice())


def _heading_style(report: rpsls.Report) -> str:
    if report.errors:
        return "bold red"
    if report.warnings:
        return "bold yellow"
    return "bold green"
