"""One of OpenSpiel's RoShamBo bots, as an rpsls bot."""

import ctypes
import sys
import threading
from collections.abc import Sequence
from typing import Any

import pyspiel

import rpsls

_ACTIONS = ("rock", "paper", "scissors")
# The bots were written for matches of this length, so in a longer one they start afresh.
_ROUNDS = 1000
_GAME = pyspiel.load_game(f"repeated_game(stage_game=matrix_rps(),num_repetitions={_ROUNDS})")
# They all draw on the C library's one generator, so it is seeded for each move.
_seed = ctypes.cdll.ucrtbase.srand if sys.platform == "win32" else ctypes.CDLL(None).srandom
_generator = threading.Lock()


class Roshambo:
    def __init__(self, name: str, chance: rpsls.Chance) -> None:
        self._name, self._chance = name, chance
        self._seen, self._action = 0, self._start()

    def choose(self, view: Any, moves: Sequence[Any]) -> str:
        for pair in zip(view.mine[self._seen :], view.theirs[self._seen :], strict=True):
            self._state.apply_actions([_ACTIONS.index(gesture) for gesture in pair])
            self._action = self._start() if self._state.is_terminal() else self._step()
        self._seen = view.played
        return _ACTIONS[self._action]

    def _start(self) -> int:
        with _generator:
            _seed(self._chance.below(2**31))
            self._bot = pyspiel.make_roshambo_bot(0, self._name, _ROUNDS)
        self._state = _GAME.new_initial_state()
        return self._step()

    def _step(self) -> int:
        with _generator:
            _seed(self._chance.below(2**31))
            return int(self._bot.step(self._state))
