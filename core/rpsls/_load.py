"""``rpsls.load`` and ``rpsls.bot``, which look things up among the installed plugins."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, overload

from rpsls._engine.game import AnyGame, Bot
from rpsls._plugins.catalogue import Catalogue, Loadable, installed

if TYPE_CHECKING:
    from rpsls.gestures.ruleset import Ruleset

#: The names for which a type checker can know the game, and so its views.
GestureGame = Literal[
    "rpsls", "classic", "well", "glico", "mushi-ken",
    "rps-7", "rps-9", "rps-11", "rps-15", "rps-25", "rps-101",
]  # fmt: skip


@overload
def load(game: GestureGame, *, transpose: bool = False) -> Ruleset: ...
@overload
def load(game: Loadable | AnyGame, *, transpose: bool = False) -> Any: ...
def load(game: Loadable | AnyGame, *, transpose: bool = False) -> Any:
    """Load a game, ready to be played in a ``Match`` or a ``Sitting``.

    >>> import rpsls
    >>> rpsls.load("classic").gestures
    ('rock', 'paper', 'scissors')

    Args:
        game: The name of an installed game, the path of a ruleset file, or a dict with the same
            keys as a TOML ruleset. A game that is already loaded is returned as it is.
        transpose: Set this for a grid whose columns, rather than its rows, are the player's
            gestures.

    Returns:
        A ``Ruleset`` for a game of gestures. Other families return their own ``Game``.

    Raises:
        RulesetError: If the file cannot be read, or the ruleset has mistakes.
        RpslsError: If there is no game with that name.
    """
    # A game needs no plugins, which are slow to load.
    return game if hasattr(game, "to_move") else installed().load(game, transpose=transpose)


def bot(name: str, game: Loadable | AnyGame, seed: int | None = None) -> Bot:
    """Make a bot for one match of a game.

    >>> import rpsls
    >>> match = rpsls.Match("classic")
    >>> bot = rpsls.bot("random", "classic", seed=1)
    >>> match.submit(1, bot.choose(match.view(1), match.moves(1)))

    Args:
        name: The bot's name, such as "random". ``Catalogue().bots(game)`` lists the choices.
        game: A game, or a name, path or dict that ``rpsls.load`` takes.
        seed: The same seed gives the same moves. By default a random one is chosen.

    Raises:
        RpslsError: If there is no such bot, it cannot play the game, or it fails to start.
    """
    return Catalogue.for_game(game).bot(name, game, seed)
