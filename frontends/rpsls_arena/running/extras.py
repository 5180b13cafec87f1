"""Sends a game's family, bots and functions to workers that may not be able to import them."""

import io
import random
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from rpsls._engine.errors import InvalidArgument
from rpsls._engine.game import AnyGame
from rpsls._plugins.catalogue import Catalogue
from rpsls._plugins.hooks import BotSpec, Family


@cache
def _installed_plugins() -> Catalogue:
    # Whoever loaded the game has already been warned of any broken plugin.
    return Catalogue(warn=lambda message: None)


class Extras(NamedTuple):
    """What a tournament uses beyond the installed plugins."""

    families: tuple[Family, ...]
    bots: tuple[BotSpec, ...]

    def catalogue(self) -> Catalogue:
        return _installed_plugins().with_more(self.bots, self.families)


def extras_for(game: AnyGame, bots: list[BotSpec], catalogue: Catalogue) -> Extras:
    """Return the family and the bots to send to the workers, leaving out any that are installed."""
    installed = _installed_plugins()
    family = catalogue.family(game)

    def is_extra(item: Family | BotSpec, namesake: Family | BotSpec | None) -> bool:
        owner = catalogue.plugins.owner_of(item)
        return owner is None or owner is not installed.plugins.owner_of(namesake)

    family_is_extra = is_extra(family, installed.families.get(game.source.family))
    extra_bots = [
        # A family's own bot is preferred to an installed one of the same name.
        replace(bot, family=family.name)
        for bot in bots
        if is_extra(bot, installed.find_bot(bot.name, game.source.family))
    ]
    extras = Extras((family,) if family_is_extra else (), tuple(extra_bots))
    for item in (*extras.families, *extras.bots):
        for function in filter(callable, vars(item).values()):
            _send_by_value_if_not_importable(getattr(function, "__module__", None) or "")
    return extras


def pickle_function(function: Callable[..., Any]) -> bytes:
    """Pickle a function or a class that was entered as a bot, or raise InvalidArgument."""
    import cloudpickle

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def persistent_id(self, value: object) -> str | None:
            # "from random import choice" refers to the module's generator. If that were copied,
            # the bot would draw the same numbers in every match.
            return "random" if value is vars(random)["_inst"] else None

    _send_by_value_if_not_importable(getattr(function, "__module__", None) or "")
    buffer = io.BytesIO()
    try:
        Pickler(buffer).dump(function)
    except Exception as error:
        raise InvalidArgument(
            f"{function!r} cannot be sent to a process of its own: {error}. "
            "Put the bot in a file, and enter that instead."
        ) from None
    return buffer.getvalue()


def _send_by_value_if_not_importable(name: str) -> None:
    import cloudpickle

    top = name.partition(".")[0]
    module = sys.modules.get(top)
    if not module or top == "__main__":
        return
    if not any(finder.find_spec(top, None) for finder in sys.meta_path):
        cloudpickle.register_pickle_by_value(module)
