"""Converts between a game's views and moves, and an agent's arrays and action numbers."""

import operator
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from rpsls import Catalogue, Game, IllegalMove, RpslsError

AnyGame = Game[Any, Any, Any]
#: A game, or anything that ``rpsls.load`` takes.
GameOrName = AnyGame | str | os.PathLike[str] | Mapping[str, Any]

MAX_HISTORY = 1000


class InvalidArgument(RpslsError, ValueError):
    """An environment was given an argument that it cannot use."""


class Coder:
    """One game's encoding, with the lookups that environments and trained policies need."""

    def __init__(self, game: GameOrName, history: int, catalogue: Catalogue | None) -> None:
        self.catalogue = catalogue or Catalogue.for_game(game)
        self.game: AnyGame = self.catalogue.load(game)

        family = self.catalogue.family(self.game)
        if family.encoding is None:
            raise InvalidArgument(
                f"Games of the {family.name} family cannot be used as environments, "
                "because its Family has no encoding."
            )
        rounds = _as_integer(history)
        if rounds is None or not 1 <= rounds <= MAX_HISTORY:
            raise InvalidArgument(
                f"history must be a whole number from 1 to {MAX_HISTORY:,}, not {history!r}."
            )

        self.has_own_points = family.scoring == "own"
        self.score = None if self.has_own_points else family.score
        self.encoding = family.encoding(self.game, rounds)
        self._history = rounds
        self._zeros = np.zeros(self.encoding.size, np.float32)
        self._move_of_action = dict(enumerate(self.encoding.actions))
        self._action_of_move = {move: action for action, move in self._move_of_action.items()}

    def __reduce__(self) -> tuple[Any, ...]:
        # An encoding is usually a closure, which does not pickle, so it is built again.
        # The default catalogue is left out, since loading finds the installed plugins anyway.
        is_default = self.catalogue is Catalogue.for_game("rpsls")
        return Coder, (self.game, self._history, None if is_default else self.catalogue)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Coder":
        # Nothing in it changes, so copies can share it.
        return self

    def observation(self, view: Any, moves: Sequence[Any]) -> NDArray[np.float32]:
        numbers = self._zeros.copy()
        self.encoding.observe(view, moves, numbers)
        return numbers

    def mask(self, moves: Sequence[Any]) -> NDArray[np.int8]:
        """An array with 1 for the action of each of these moves, and 0 for the rest."""
        mask = np.zeros(len(self._move_of_action), np.int8)
        mask[[self._action_of_move[move] for move in moves]] = 1
        return mask

    def move(self, action: Any) -> Any:
        """The move that an action number stands for."""
        number = action if type(action) is int else _as_integer(action)
        if number is None or number not in self._move_of_action:
            highest = len(self._move_of_action) - 1
            raise IllegalMove(f"An action is from 0 to {highest}, not {action!r}.")
        return self._move_of_action[number]

    def observation_space(self) -> Any:
        return spaces.Box(0, 1, (self.encoding.size,), np.float32)

    def action_space(self) -> Any:
        return spaces.Discrete(len(self._move_of_action))


def _as_integer(value: Any) -> int | None:
    """The value as an int, or None. Python's and numpy's integers count, but True does not."""
    if isinstance(value, bool):
        return None
    try:
        return operator.index(value)
    except TypeError:
        return None


class as_bot:
    """Turn a trained policy into a bot.

    The result has ``choose``, like any bot. It is also callable, so a bot's file can end with
    ``choose = as_bot(policy)``.

    Args:
        policy: Takes an observation and returns an action number. In a game with a mask, it
            takes the mask as a second argument.
        game: The game that the policy was trained on, or its name or path.
        history: The ``history`` that the policy was trained with.
        catalogue: Where to look up the game. By default, the installed plugins.

    Raises:
        RpslsError: The game cannot be loaded or has no encoding, or ``history`` is not a whole
            number from 1 to 1,000.
    """

    def __init__(
        self,
        policy: Callable[..., Any],
        game: GameOrName = "rpsls",
        *,
        history: int = 1,
        catalogue: Catalogue | None = None,
    ) -> None:
        self._policy = policy
        self._coder = Coder(game, history, catalogue)

    def choose(self, view: Any, moves: Sequence[Any]) -> Any:
        """Return the policy's move, given a seat's view and its legal moves.

        Raises:
            IllegalMove: The policy's action is out of range, or cannot be played now.
        """
        coder = self._coder
        observation = coder.observation(view, moves)
        if coder.encoding.masked:
            action = self._policy(observation, coder.mask(moves))
        else:
            action = self._policy(observation)
        move = coder.move(action)
        if move not in moves:
            raise IllegalMove(f"The policy chose {move}, which cannot be played now.")
        return move

    __call__ = choose
