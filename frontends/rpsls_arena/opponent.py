"""Lets a person play against a bot's file, as in ``rpsls play --against bot.py``."""

from collections.abc import Sequence
from typing import Any

from rpsls._engine.chance import Chance
from rpsls._engine.errors import BotError, InvalidArgument
from rpsls._engine.game import AnyGame, Length
from rpsls._plugins.hooks import BotSpec
from rpsls_arena.entering.admission import try_loading
from rpsls_arena.entering.entrants import from_files
from rpsls_arena.running.entrant import Entrant
from rpsls_arena.running.file_bot import RELAXED_LIMITS, FileBot
from rpsls_arena.running.gesture_formats import seat_and_length
from rpsls_arena.running.process import SEVERAL, BotFailed, several_bots_message


def file_opponent(text: str, game: AnyGame) -> BotSpec:
    """Return a bot for the file. It is loaded once here, so that a broken one fails before play."""
    entrant, *others = from_files(text)
    if others or entrant.in_folder:
        raise InvalidArgument(f"{text} is a folder. To play against a bot, give that bot's file.")
    result = try_loading(entrant, game, Length(), RELAXED_LIMITS)
    if result.error_kind == SEVERAL:
        raise InvalidArgument(several_bots_message(text, result.message))
    if result.error_kind:
        raise BotError(f"The bot cannot play. {result.message}")
    return BotSpec(
        entrant.name,
        f"From a file, in the {result.format} format.",
        lambda game, chance: _Opponent(entrant, game, chance),
    )


class _Opponent:
    """Starts the bot's process at its first move, whose view shows the seat and the length."""

    def __init__(self, entrant: Entrant, game: AnyGame, chance: Chance) -> None:
        self._entrant = entrant
        self._game = game
        self._seed = chance.below(2**53)
        self._bot: FileBot | None = None

    def choose(self, view: Any, moves: Sequence[Any]) -> str:
        try:
            if self._bot is None:
                seat, length = seat_and_length(view)
                self._bot = FileBot(
                    self._entrant, self._game, length, seat, self._seed, RELAXED_LIMITS
                )
                self._bot.wait_until_ready()
            return self._bot.choose(view, moves)
        except BotFailed as error:
            raise BotError(f"The bot {self._entrant.name} failed. {error}") from None
