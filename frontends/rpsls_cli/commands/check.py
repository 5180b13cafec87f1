"""``rpsls check``."""

import click

import rpsls
from rpsls_cli.lookup import catalogue, complete_game
from rpsls_cli.output import say, say_json


@click.command()
@click.argument("games", metavar="GAME...", nargs=-1, required=True, shell_complete=complete_game)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.pass_context
def check(context: click.Context, games: tuple[str, ...], as_json: bool) -> None:
    """Find every error in a ruleset, or say how fair it is."""
    reports = [rpsls.check(game, catalogue()) for game in games]
    if as_json:
        say_json([report.to_dict() for report in reports])
    else:
        for number, report in enumerate(reports):
            heading, newline, rest = str(report).partition("\n")
            style = "bold green" if report.valid else "bold red"
            say("\n" * bool(number), (heading, style), newline, rest)
    if not all(report.valid for report in reports):
        context.exit(1)
