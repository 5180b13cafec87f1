"""``rpsls rules``."""

from pathlib import Path

import click

from rpsls import Ruleset
from rpsls._engine.errors import WrongCall
from rpsls._engine.files import write_text
from rpsls_cli.lookup import catalogue, complete_game
from rpsls_cli.output import note, say


@click.command()
@click.argument("game", default="rpsls", shell_complete=complete_game)
@click.option("--svg", type=click.Path(path_type=Path), metavar="FILE", help="Draw a diagram.")
@click.option("--all", "every", is_flag=True, help="One rule a line, however many there are.")
def rules(game: str, svg: Path | None, every: bool) -> None:
    """Show the rules of GAME, in words or as a diagram."""
    from rpsls.gestures.presenting.diagram import diagram
    from rpsls.gestures.presenting.rules import is_large, rule_lines

    loaded = catalogue().load(game)
    if svg is None:
        for line in loaded.describe() if every else rule_lines(loaded):
            say(line)
        if is_large(loaded) and not every:
            note("Add --all for one rule a line.")
    elif not isinstance(loaded, Ruleset):
        raise WrongCall(f"{loaded.source.name} is not a gesture game, so it has no diagram.")
    elif svg.suffix.lower() == ".toml":
        raise WrongCall(f"--svg takes the file to write, and {svg} looks like a ruleset.")
    else:
        write_text(svg, diagram(loaded))
        note(f"Wrote {svg}.")
