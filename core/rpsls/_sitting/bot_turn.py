"""A move that the computer owes."""

from dataclasses import dataclass, field
from typing import Any

from rpsls._engine.errors import BotError
from rpsls._engine.game import Bot

#: In a game of turns, how long each of a bot's moves waits, so that a person can follow it.
PAUSE_SECONDS = 1.1


@dataclass(frozen=True)
class BotTurn:
    """A move that a bot owes. It holds no part of the match, so any thread may call ``think``."""

    name: str
    seat: int
    bot: Bot = field(repr=False)
    view: Any
    moves: Any
    #: How long a screen should wait before it makes the move, in seconds.
    pause: float = 0

    def think(self) -> Any:
        try:
            return self.bot.choose(self.view, self.moves)
        except BotError:
            raise
        except Exception as error:
            raise BotError(f"The bot {self.name} failed: {error!r}") from error
