"""Making a bot from its BotSpec, and the ``random`` bot, which can play any game."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, TypeVar

from rpsls._engine.chance import Chance, derive_seed, seed_or_fresh
from rpsls._engine.errors import BotError
from rpsls._engine.game import AnyGame, Bot, NumberedMoves
from rpsls._plugins.hooks import BotSpec, hookimpl

Move = TypeVar("Move")


class RandomBot:
    def __init__(self, game: object, chance: Chance) -> None:
        self._pick = chance.choice

    def choose(self, view: object, moves: Sequence[Move]) -> Move:
        return self._pick(moves)


@hookimpl
def rpsls_bots() -> list[BotSpec]:
    return [
        BotSpec(
            "random", "Picks any legal move, each as likely as the next.", RandomBot, strength=2
        )
    ]


class JoiningBot:
    """Wraps a bot, and gives it a different seed if it joins a match that is under way.

    A program that keeps no state makes its bot again for every move, often from one seed. Without
    this, the bot would draw the same first random number each time, and so repeat its move.
    """

    def __init__(self, make: Callable[[int], Bot], seed: int, in_rounds: bool) -> None:
        self._make = make
        self._seed = seed
        self._in_rounds = in_rounds
        self._bot = make(seed)

    def choose(self, view: Any, moves: Sequence[Any]) -> Any:
        if self._in_rounds:
            moves_made = getattr(view, "played", 0)
        elif isinstance(moves, NumberedMoves):
            moves_made = moves.made
        else:
            moves_made = 0
        if moves_made:
            self._bot = self._make(derive_seed(self._seed, "joined", moves_made))
        # This replaces the method, so that later calls go straight to the bot.
        vars(self)["choose"] = self._bot.choose
        return self._bot.choose(view, moves)

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_bot"), name)


class LazyBot:
    """Makes its bot at the first move, so that slow set-up runs on the thread that asks."""

    def __init__(self, spec: BotSpec, game: AnyGame, seed: int) -> None:
        self._bot = cache(partial(make_bot, spec, game, seed))

    def choose(self, view: Any, moves: Sequence[Any]) -> Any:
        return self._bot().choose(view, moves)


def make_bot(spec: BotSpec, game: AnyGame, seed: int) -> Bot:
    """Make the bot, or raise BotError if its own code fails."""
    try:
        return spec.make(game, Chance(seed))
    except Exception as error:
        raise BotError(f"The bot {spec.name} could not start: {error!r}") from error


def fresh_bot(spec: BotSpec, game: AnyGame, seed: int | None) -> Bot:
    """Make a bot for a program, which may ask it to join a match that is under way."""
    make = partial(make_bot, spec, game)
    return JoiningBot(make, seed_or_fresh(seed), in_rounds=hasattr(game, "start_rounds"))
