"""Making bots from what a plugin or a program gives, and ``random``, which can play any game."""

import inspect
from collections.abc import Callable, Sequence
from functools import cache, partial
from os import PathLike
from types import SimpleNamespace
from typing import Any, TypeVar

from rpsls._engine.chance import Chance, derive_seed, seed_or_fresh
from rpsls._engine.errors import InvalidArgument
from rpsls._engine.game import AnyGame, Bot, NumberedMoves
from rpsls._engine.text import quoted
from rpsls._plugins.hooks import BotSpec, hookimpl

#: A bot's name, its file, its ``BotSpec``, the bot itself, its class, or a function.
Opponent = str | PathLike[str] | BotSpec | Bot | Callable[..., Any]

# A bot that no plugin lists has one of these before its name, so that no record or statistics can
# mistake it for one that is listed.
FILE_PREFIX = "file:"
OWN_PREFIX = "own:"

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

    def __init__(self, spec: BotSpec, game: AnyGame, seed: int | None) -> None:
        self.spec = spec
        self._make = partial(spec.new_bot, game)
        self._seed = seed_or_fresh(seed)
        self._in_rounds = hasattr(game, "start_rounds")
        self._bot = self._make(self._seed)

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
        self._bot = cache(partial(spec.new_bot, game, seed))

    def choose(self, view: Any, moves: Sequence[Any]) -> Any:
        return self._bot().choose(view, moves)


def makes_bots(given: Any) -> bool:
    """Return whether this makes a bot for each match, and is not a bot or its plain class."""
    if not callable(given) or (hasattr(given, "choose") and not isinstance(given, type)):
        return False
    parameters = inspect.signature(given).parameters
    if isinstance(given, type):
        return not _takes(given) or bool(parameters.keys() & {"game", "chance"})
    if parameters.keys() & {"view", "moves"}:
        return False
    is_class_with_settings = isinstance(given, partial) and isinstance(given.func, type)
    return is_class_with_settings or not parameters or bool(parameters.keys() & {"game", "chance"})


def spec_for(given: Any) -> BotSpec:
    """Describe a program's own bot, which may be given in any of the usual forms."""
    if isinstance(given, BotSpec):
        return given
    _check_is_bot(given)
    named = given.func if isinstance(given, partial) else given
    name = getattr(named, "__name__", type(named).__name__)
    return BotSpec(name, "The program's own bot.", partial(_as_bot, given))


def _as_bot(given: Any, game: AnyGame, chance: Chance) -> Any:
    if isinstance(given, type) or makes_bots(given):
        # Its other parameters are its own settings, which keep their defaults.
        parameters = inspect.signature(given).parameters
        wanted = {k: v for k, v in [("game", game), ("chance", chance)] if k in parameters}
        given = given(**wanted) if _takes(given, **wanted) else given(game, chance)
        _check_is_bot(given)
    return given if hasattr(given, "choose") else SimpleNamespace(choose=given)


def _takes(function: Callable[..., Any], **keywords: object) -> bool:
    try:
        inspect.signature(function).bind(**keywords)
    except TypeError:
        return False
    return True


def _check_is_bot(given: object) -> None:
    if not (callable(given) or hasattr(given, "choose")):
        raise InvalidArgument(
            "An opponent must be a bot's name or file, an object with a method choose(view, moves) "
            f"or such a function, not {quoted(given)}."
        )
