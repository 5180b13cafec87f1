"""The one bot that plays every game."""

from collections.abc import Sequence
from typing import TypeVar

from rpsls._engine.chance import Chance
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
