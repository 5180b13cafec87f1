"""Rebuilds views inside a bot's process. It imports rpsls, so it is loaded only when needed."""

import io
import json
import pickle
import random
import sys
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from rpsls._engine.chance import Chance
from rpsls._engine.game import Length
from rpsls._engine.history import History
from rpsls._engine.source import Source
from rpsls.gestures.reading.reader import read_ruleset
from rpsls.gestures.ruleset import Ruleset

if TYPE_CHECKING:
    from .setup import Setup


# The fork server calls this first, so that no bot's process has to.
@cache
def ruleset_from(text: str) -> Ruleset:
    return read_ruleset(Source(json.loads(text)))


class GestureViews:
    """Builds a gesture game's views by replaying each finished round, so it holds no secrets."""

    def __init__(self, setup: "Setup") -> None:
        self.ruleset = ruleset_from(setup["ruleset"])
        self._seat = setup["seat"]
        self._chance = Chance(0)
        length = Length(setup["best_of"], setup["rounds"])
        self._state = self.ruleset.start_rounds(self._chance, length)

    def update(self, rounds: list[tuple[int, int]]) -> tuple[Any, Sequence[Any]]:
        """Play the new rounds, and return the bot's view and its legal moves."""
        ruleset = self.ruleset
        seat = self._seat
        moves = ruleset.gestures
        for mine, theirs in rounds:
            step = {seat: moves[mine], 1 - seat: moves[theirs]}
            self._state = ruleset.step(self._state, step, self._chance)
        return ruleset.view(self._state, seat), moves

    def text_of(self, move: object, moves: Sequence[Any]) -> str | None:
        """Return the name of the gesture that the bot chose, or None if it chose none."""
        if not isinstance(move, str):
            return None
        # People may type just the start of a name, but from a bot that is probably a mistake.
        gesture = self.ruleset.lexicon.exact(move)
        return gesture.name if gesture else None


class PickledViews:
    """Unpickles the views of any other game. Only the new items of each history are sent."""

    def __init__(self) -> None:
        self._logs: dict[int, list[Any]] = {}

    def update(self, request: bytes) -> tuple[Any, Sequence[Any]]:
        view, moves = _Unpickler(request, self._logs).load()
        return view, moves

    def text_of(self, move: object, moves: Sequence[Any]) -> str | None:
        """Return the move as text, or None if it is neither text nor of a move's type."""
        if isinstance(move, str) or type(move) in map(type, moves):
            return str(move)
        return None


class _Unpickler(pickle.Unpickler):
    def __init__(self, data: bytes, logs: dict[int, list[Any]]) -> None:
        super().__init__(io.BytesIO(data))
        self._logs = logs

    def persistent_load(self, pid: Any) -> Any:
        log_id, new_items, length = pid
        log = self._logs.setdefault(log_id, [])
        log += new_items
        return History(log, length)


def unpickle_function(data: bytes, import_path: Sequence[str]) -> Any:
    """Undo ``pickle_function``, so that the bot uses this process's seeded ``random``."""

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, pid: Any) -> Any:
            return vars(random)["_inst"]

    sys.path += import_path
    return Unpickler(io.BytesIO(data)).load()
