"""``rpsls rules``."""

import click

from rpsls_cli.lookup import catalogue, complete_game
from rpsls_cli.output import say


@click.command()
@click.argument("game", default="rpsls", shell_complete=complete_game)
def rules(game: str) -> None:
    """Show the rules of GAME."""
    for line in catalogue().load(game).describe():
        say(line)
