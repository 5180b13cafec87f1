"""``rpsls add``."""

import click

import rpsls
from rpsls.present.text import one_line
from rpsls_cli.lookup import catalogue, find_game, transpose_option
from rpsls_cli.output import say, show_elapsed_time


@click.command()
@click.argument("file", type=click.Path(dir_okay=False))
@transpose_option
def add(file: str, transpose: bool) -> None:
    """Check a ruleset, and keep it among your games.

    FILE is copied to your folder of rulesets as TOML, with small copies of its pictures. You can
    then play it by its name, and the window lists it. You are asked before another game is
    replaced.
    """
    from rpsls import editing

    game = find_game(file, transpose)
    with show_elapsed_time(f"Checking {file}"):
        report = rpsls.check(game, catalogue())
    say(str(report), "\n")
    kept = report.valid and editing.add(game, _confirm, catalogue())
    if not kept:
        raise rpsls.RpslsError(f"{file} was not added.")
    say(f"Kept as {kept}")
    say(f"To play it, run: rpsls play {catalogue().load(kept).source.name}")


def _confirm(question: str) -> bool:
    return click.confirm(one_line(question), err=True)
