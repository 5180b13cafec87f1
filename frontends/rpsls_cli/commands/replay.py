"""``rpsls replay``."""

from pathlib import Path

import click

from rpsls import RecordError
from rpsls._engine.record import read_record
from rpsls_cli.lookup import catalogue
from rpsls_cli.output import say


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
def replay(file: Path) -> None:
    """Check a record against its rules, and tell it move by move."""
    from rpsls._sitting.narration import narrate

    record = read_record(file)
    try:
        for line in narrate(record, catalogue()):
            say(line)
    except RecordError as error:
        raise RecordError(f"{file}: {error}") from None
