"""``rpsls replay``."""

from pathlib import Path

import click

from rpsls import RecordError
from rpsls._match.record import read_record
from rpsls_cli.lookup import catalogue
from rpsls_cli.output import say


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
def replay(file: Path) -> None:
    """Show a saved game move by move.

    FILE is a game saved with --record, or from the window. Its moves are checked against its rules.
    """
    from rpsls._sitting.narration import narrate

    record = read_record(file)
    try:
        for line in narrate(record, catalogue()):
            say(line)
    except RecordError as error:
        raise RecordError(f"{file}: {error}") from None
