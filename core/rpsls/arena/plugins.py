"""Taking a game's family and bots to the workers, where their plugin may not be installed."""

import sys
from functools import cache
from typing import NamedTuple

from rpsls._engine.game import AnyGame
from rpsls._engine.text import fold
from rpsls._plugins.catalogue import Catalogue
from rpsls._plugins.hooks import BotSpec, Family


@cache
def installed_quietly() -> Catalogue:
    """Silent, since whoever loaded the game has already been told of any broken plugin."""
    return Catalogue(warn=lambda message: None)


class Extras(NamedTuple):
    """What a tournament uses beyond the installed plugins."""

    family: Family | None
    bots: tuple[BotSpec, ...]

    def catalogue(self) -> Catalogue:
        catalogue = installed_quietly()
        for spec in self.bots:
            catalogue = catalogue._with_bot(spec)
        return catalogue._with_family(self.family) if self.family else catalogue


def extras_for(game: AnyGame, bots: list[str], catalogue: Catalogue) -> Extras:
    usual, family = installed_quietly(), catalogue._family(game.source)
    specs = [catalogue._bot_spec(name, game) for name in bots]
    known = usual._families.get(fold(family.name))
    extras = Extras(
        None if known and _code(known.read) == _code(family.read) else family,
        tuple(
            spec
            for spec in specs
            if _code(getattr(usual._bots.get(fold(spec.name)), "make", None)) != _code(spec.make)
        ),
    )
    for maker in [spec.make for spec in extras.bots] + [family.read] * bool(extras.family):
        _send_by_value_if_not_importable(getattr(maker, "__module__", ""))
    return extras


def _code(maker: object) -> object:
    """A hook makes new closures each time that it is called, from the same code."""
    return getattr(maker, "__code__", maker)


def _send_by_value_if_not_importable(name: str) -> None:
    import cloudpickle

    top = name.partition(".")[0]
    module = sys.modules.get(top)
    if module and top != "__main__" and not any(f.find_spec(top, None) for f in sys.meta_path):
        cloudpickle.register_pickle_by_value(module)
