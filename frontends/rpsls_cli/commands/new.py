"""``rpsls new``."""

import os
from pathlib import Path

import click

from rpsls import Ruleset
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
    Do both for a file that has its rules among other text, such as a README.
    For example: rpsls new mine.toml fire water grass
    """
    from rpsls_importers.prose import Unsettled
    from rpsls_importers.writing import as_toml, starter, with_pairs_to_fill_in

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
    unsettled = None
    if not origin:
        text = starter(file.stem, names)
    else:
        try:
            rules = load_game(origin, transpose, names)
        except Unsettled as error:
            unsettled = error.problems[0].message
            text = with_pairs_to_fill_in(error.source, error.pairs, file.stem)
        else:
            if not isinstance(rules, Ruleset):
                raise click.UsageError(f"--from takes a gesture game, and {origin} is not one.")
            text = as_toml(rules, file.stem)
    write_text(file, text)
    if unsettled:
        say(f"Wrote {file}, but it is not whole yet. {unsettled}")
        say("Fill those in, then run `rpsls check` and `rpsls play` on it.")
    else:
        say(f"Wrote {file}. Edit it, then run `rpsls check` and `rpsls play` on it.")
