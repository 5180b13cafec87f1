"""Finding games, bots and frontends for the subcommands and for shell completion."""

import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from functools import cache
from typing import Any

import click
from click.shell_completion import CompletionItem

from rpsls import Catalogue, Source
from rpsls._engine.errors import InvalidArgument
from rpsls._plugins.paths import looks_like_path
from rpsls.present.text import fold
from rpsls_cli.output import note, show_elapsed_time, warn


@cache
def catalogue() -> Catalogue:
    """Return the command's one catalogue, and load the plugins on the first call."""
    completing = "_RPSLS_COMPLETE" in os.environ
    # A plugin that prints as it loads must not mix its text with the command's output.
    with redirect_stdout(sys.stderr):
        return Catalogue(warn=(lambda message: None) if completing else warn)


transpose_option = click.option(
    "--transpose",
    is_flag=True,
    help="Swap winners and losers in a grid whose columns, not its rows, are the player.",
)


def load_game(game: str, transpose: bool, gestures: Sequence[str] = ()) -> Any:
    """Load a game by name or path, and report how its file was read and any warnings."""
    loaded = find_game(game, transpose, gestures)
    report_how_it_was_read(loaded.source)
    return loaded


def find_game(game: str, transpose: bool, gestures: Sequence[str] = ()) -> Any:
    """Load a game by name or path. For an unknown name, the error says where rulesets go."""
    try:
        with show_elapsed_time(f"Reading {game}"):
            return catalogue().load(game, transpose=transpose, gestures=gestures)
    except InvalidArgument as error:
        # The library leaves the folder out, because a server may show its error to strangers.
        if is_unknown_name(game):
            raise InvalidArgument(f"{error} {rulesets_folder_advice()}") from None
        raise


def is_unknown_name(game: str) -> bool:
    """Whether this is meant as a name, and no game has it."""
    is_path = "." in game or looks_like_path(game, ".toml") or os.path.exists(game)  # noqa: PTH110
    return not is_path and fold(game) not in catalogue().files_by_name()


def rulesets_folder_advice() -> str:
    folder = catalogue().folders[0]
    return f"To play your own ruleset by name, run: rpsls add FILE. It is kept in {folder}"


def report_how_it_was_read(source: Source) -> None:
    """Say how a file was read, and give its first warning. ``rpsls check`` gives them all."""
    if source.read_as:
        note(f"{source.read_as} {source.command_hint}".strip())
    if source.warnings:
        first, *others = source.warnings
        more = f' For {len(others)} more, run: rpsls check "{source.file}"' if others else ""
        warn(first.located(source.file) + more)


def complete_game(context: click.Context, param: object, typed: str) -> list[CompletionItem]:
    return _names_or_files((game.source.name for game in catalogue().games()), typed)


def complete_bot(context: click.Context, param: object, typed: str) -> list[CompletionItem]:
    names = [spec.name for spec in catalogue().bots() if not spec.group]
    return _names_or_files([*names, "human"], typed)


def complete_frontend(context: click.Context, param: object, typed: str) -> list[str]:
    return [item.name for item in catalogue().frontends() if item.name.startswith(typed)]


def _names_or_files(names: Iterable[str], typed: str) -> list[CompletionItem]:
    """Complete from the names. If none fits, let the shell complete a file name."""
    matches = [CompletionItem(name) for name in names if name.startswith(typed)]
    return matches or [CompletionItem(typed, type="file")]
