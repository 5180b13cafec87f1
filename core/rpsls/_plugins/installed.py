"""The catalogue to use when a caller brings none."""

import os
from collections.abc import Mapping
from functools import cache

from rpsls._engine.game import AnyGame, Bot, require_game
from rpsls._plugins.catalogue import Catalogue, Loadable


@cache
def installed() -> Catalogue:
    """One serves every caller, since plugins are imported only once in any case."""
    return Catalogue()


def catalogue_of(game: AnyGame) -> Catalogue:
    """The installed plugins, and those of the catalogue that the game came from."""
    require_game(game)
    origin: Catalogue | None = game.source._origin
    if origin is None or origin is installed():
        return installed()
    return origin._joined_with(installed())


def with_catalogue(
    game: Loadable | AnyGame, catalogue: Catalogue | None
) -> tuple[AnyGame, Catalogue]:
    """For the functions that take a game or whatever ``load`` does, and perhaps a catalogue."""
    if isinstance(game, str | os.PathLike | Mapping):
        catalogue = catalogue or installed()
        return catalogue.load(game), catalogue
    require_game(game)
    return game, catalogue or catalogue_of(game)


def bot(name: str, game: AnyGame, seed: int | None = None) -> Bot:
    """A fresh bot for one match of the game. Ask it with ``choose(view, moves)``."""
    return catalogue_of(game).bot(name, game, seed)
