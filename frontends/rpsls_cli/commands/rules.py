"""``rpsls rules``."""

from hashlib import sha256
from pathlib import Path

import click

from rpsls._engine.errors import InvalidArgument
from rpsls._engine.writing import encoded, write_text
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
    drawing = encoded(diagram)
    # Earlier releases wrote no checksum, so theirs is known only if it is this very drawing.
    write_text(svg, diagram + _checksum(drawing), lambda old: old == drawing or _is_untouched(old))
    note(f"Wrote {svg}.")


def _checksum(drawing: bytes) -> str:
    """Return the comment that ends a diagram's file, and shows whether it has been edited."""
    return f"<!-- rpsls {sha256(drawing).hexdigest()[:16]} -->\n"


def _is_untouched(contents: bytes) -> bool:
    drawing = contents.rpartition(b"<!--")[0]
    return contents == drawing + encoded(_checksum(drawing))
