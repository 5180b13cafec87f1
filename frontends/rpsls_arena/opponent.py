"""Lets a person play against a bot's file, as in ``rpsls play --against bot.py``."""

from collections.abc import Sequence
from typing import Any

from rpsls._engine.chance import Chance
from rpsls._engine.errors import BotError
from rpsls._engine.game import AnyGame, Length
from rpsls._plugins.hooks import BotSpec
from rpsls_arena.entering.admission import admit_one
from rpsls_arena.entering.entrants import from_files
from rpsls_arena.running.entrant import Entrant
from rpsls_arena.running.file_bot import BotLimits, FileBot
from rpsls_arena.running.gesture_formats import seat_and_length
from rpsls_arena.running.process import BotFailed


def file_opponent(text: str, game: AnyGame) -> BotSpec:
    """Return a bot for the file. It is loaded once here, so that a broken one fails before play."""
    # Outside a tournament, a slow machine need not cost the bot its match.
    limits = BotLimits(move_seconds=10, load_seconds=30)
    (entrant,) = from_files(text, as_one_bot=True)
    entrant, problem = admit_one(entrant, game, Length(), limits)
    if problem:
        raise BotError(f"The bot cannot play. {problem}")
    return BotSpec(
        entrant.name,
        f"From a file, in the {entrant.format} format.",
        lambda game, chance: _Opponent(entrant, game, chance, limits),
    )


class _Opponent:
    """Starts the bot's process at its first move, whose view shows the seat and the length."""

    def __init__(self, entrant: Entrant, game: AnyGame, chance: Chance, limits: BotLimits) -> None:
        self._limits = limits
        self._entrant = entrant
        self._game = game
        self._seed = chance.below(2**53)
        self._bot: FileBot | None = None

    def choose(self, view: Any, moves: Sequence[Any]) -> str:
        try:
            if self._bot is None:
                seat, length = seat_and_length(view)
                self._bot = FileBot(
                    self._entrant, self._game, length, seat, self._seed, self._limits
                )
                self._bot.wait_until_ready()
            return self._bot.choose(view, moves)
        except BotFailed as error:
            raise BotError(f"The bot {self._entrant.name} failed. {error}") from None
