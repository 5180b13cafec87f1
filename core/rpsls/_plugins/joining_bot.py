"""A bot that does not repeat its opening when it joins a match under way."""

from collections.abc import Callable, Sequence
from typing import Any

from rpsls._engine.chance import derive_seed
from rpsls._engine.game import Bot
from rpsls._engine.match import NumberedMoves


class JoiningBot:
    """It stands for the bot made from the seed, unless its first move is not its seat's first.

    Then the bot is made again, from the seed and the number of that move. Otherwise a program that
    makes its bot afresh for each move would get the first throw of the same dice every time.
    """

    def __init__(self, make: Callable[[int], Bot], seed: int, in_rounds: bool) -> None:
        self._make, self._seed, self._in_rounds = make, seed, in_rounds
        self._bot = make(seed)

    def choose(self, view: Any, moves: Sequence[Any]) -> Any:
        if self._in_rounds:
            made = getattr(view, "played", 0)
        else:
            made = moves.made if isinstance(moves, NumberedMoves) else 0
        if made:
            self._bot = self._make(derive_seed(self._seed, "joined", made))
        # From now on the call goes straight to the bot.
        vars(self)["choose"] = self._bot.choose
        return self._bot.choose(view, moves)

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_bot"), name)
