"""From a plugin's BotSpec to a bot that plays."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

from rpsls._engine.chance import Chance, seed_or_fresh
from rpsls._engine.errors import BotError
from rpsls._engine.game import AnyGame, Bot
from rpsls._plugins.hooks import BotSpec
from rpsls._plugins.joining_bot import JoiningBot


class UnmadeBot:
    """Making a bot can be slow, so that waits for its first move, and for the thread that asks."""

    def __init__(self, make: Callable[[], Bot]) -> None:
        self._bot = cache(make)

    def choose(self, view: Any, moves: Sequence[Any]) -> Any:
        return self._bot().choose(view, moves)


def make_bot(spec: BotSpec, game: AnyGame, seed: int) -> Bot:
    try:
        return spec.make(game, Chance(seed))
    except Exception as error:
        raise BotError(f"The bot {spec.name} could not start: {error!r}") from error


def fresh_bot(spec: BotSpec, game: AnyGame, seed: int | None) -> Bot:
    """For a caller who may hand it a match under way."""
    make = partial(make_bot, spec, game)
    return JoiningBot(make, seed_or_fresh(seed), in_rounds=hasattr(game, "start_rounds"))
