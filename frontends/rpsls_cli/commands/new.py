"""``rpsls new``."""

from pathlib import Path

import click

from rpsls._engine.files import create_text
from rpsls.present.text import quoted
from rpsls_cli.output import say


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.argument("gestures", metavar="GESTURE...", nargs=-1, required=True)
def new(file: Path, gestures: tuple[str, ...]) -> None:
    """Write a commented ruleset to start from."""
    from rpsls.gestures.reading.starter import starter

    if file.suffix.lower() != ".toml":
        raise click.UsageError(
            f"The file comes first and ends in .toml, unlike {quoted(str(file))}. "
            "For example: rpsls new mine.toml fire water grass"
        )
    # People separate a list with commas out of habit.
    names = [name for typed in gestures for name in typed.split(",") if name.strip()]
    create_text(file, starter(file.stem, names))
    say(f"Wrote {file}. Edit it, then run `rpsls check` and `rpsls play` on it.")
