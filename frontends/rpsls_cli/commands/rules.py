"""``rpsls rules``."""

from pathlib import Path

import click

from rpsls._engine.errors import FileError, InvalidArgument
from rpsls._engine.writing import write_text
from rpsls_cli.lookup import catalogue, complete_game, load_game, transpose_option
from rpsls_cli.output import note


@click.command()
@click.argument("game", default="rpsls", shell_complete=complete_game)
@click.option(
    "--svg",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Save a diagram of the rules in this file.",
)
@click.option(
    "--all", "every", is_flag=True, help="Show every rule on its own line, even for a large game."
)
@transpose_option
def rules(game: str, svg: Path | None, every: bool, transpose: bool) -> None:
    """Show a game's rules, in words or as a diagram.

    GAME is a name from `rpsls list`, or a file of rules. The default is rpsls.
    """
    from rpsls_cli.terminal.commands import show_cells
    from rpsls_cli.terminal.layouts import MAX_LISTED

    loaded = load_game(game, transpose)
    presenter = catalogue().presenter(loaded)
    if svg is None:
        show_cells(presenter.rules_in_full() if every else presenter.rules())
        if len(presenter.topics) > MAX_LISTED and not every:
            note("Add --all to see every rule on its own line.")
        return
    diagram = presenter.diagram()
    if diagram is None:
        raise InvalidArgument(
            f"{loaded.source.name} has no diagram. Leave out --svg to read its rules."
        )
    if svg.suffix.lower() == ".toml":
        raise InvalidArgument(
            f"--svg takes the file to write, but {svg} looks like a ruleset. "
            f"Try: rpsls rules {svg} --svg diagram.svg"
        )
    if _is_another_kind_of_file(svg):
        raise FileError(
            f"{svg} exists and is not a diagram, so it was left alone. Choose another file name."
        )
    write_text(svg, diagram, lambda contents: True)
    note(f"Wrote {svg}.")


def _is_another_kind_of_file(path: Path) -> bool:
    """Whether the file exists and holds something other than SVG."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(1000).strip()
    return bool(start) and not (start.startswith(b"<") and b"<svg" in start)
