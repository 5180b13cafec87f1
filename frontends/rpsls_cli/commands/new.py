"""``rpsls new``."""

import os
from pathlib import Path

import click

from rpsls._engine.writing import write_text
from rpsls.present.text import quoted
from rpsls_cli.lookup import load_game, transpose_option
from rpsls_cli.output import say


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.argument("gestures", metavar="[GESTURE]...", nargs=-1)
@click.option(
    "--from",
    "origin",
    metavar="SOURCE",
    help="Copy the rules from another game, or from a spreadsheet, a text file or JSON.",
)
@transpose_option
def new(file: Path, gestures: tuple[str, ...], origin: str | None, transpose: bool) -> None:
    """Write a new ruleset for you to edit.

    FILE must end in .toml. Name the gestures after it, or copy existing rules with --from.
    For example: rpsls new mine.toml fire water grass
    """
    from rpsls_importers.writing import starter

    if file.suffix.lower() != ".toml":
        example = "rpsls new mine.toml fire water grass"
        if os.path.isfile(file):  # noqa: PTH113
            example = f'rpsls new mine.toml --from "{file}"'
        raise click.UsageError(
            f"The file comes first and must end in .toml, but you gave {quoted(str(file))}. "
            f"For example: {example}"
        )
    # People separate a list with commas out of habit.
    names = [name for typed in gestures for name in typed.split(",") if name.strip()]
    if not (names or origin):
        raise click.UsageError("Name the gestures, or give a file of rules with --from.")
    if origin:
        text = _convert_to_toml(origin, names, transpose, default_title=file.stem)
    else:
        text = starter(file.stem, names)
    write_text(file, text)
    say(f"Wrote {file}. Edit it, then run `rpsls check` and `rpsls play` on it.")


def _convert_to_toml(origin: str, names: list[str], transpose: bool, default_title: str) -> str:
    from rpsls.gestures.ruleset import Ruleset
    from rpsls_importers.writing import as_toml

    rules = load_game(origin, transpose, names)
    if not isinstance(rules, Ruleset):
        raise click.UsageError(f"--from takes a gesture game, and {origin} is not one.")
    return as_toml(rules, default_title)
