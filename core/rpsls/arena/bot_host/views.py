"""Views for a bot in the project's own format. Only such a bot pays for importing rpsls."""

import io
import pickle
from collections.abc import Sequence
from typing import Any

from rpsls._engine.history import History
from rpsls._engine.match import Match
from rpsls._engine.source import Source
from rpsls.gestures.reading.reader import read_ruleset


class GestureViews:
    """Replays each new round into a match of its own, which holds nothing hidden."""

    def __init__(self, setup: dict[str, Any]) -> None:
        self._rules, self._seat = read_ruleset(Source(setup["ruleset"])), setup["seat"]
        self._match = Match(self._rules, best_of=setup["best_of"], rounds=setup["rounds"], seed=0)

    def update(self, rounds: list[tuple[int, int]]) -> tuple[Any, Sequence[Any]]:
        moves = self._rules.gestures
        for mine, theirs in rounds:
            self._match.submit(self._seat, moves[mine])
            self._match.submit(1 - self._seat, moves[theirs])
        return self._match.view(self._seat), moves

    def text_of(self, move: object, moves: Sequence[Any]) -> str | None:
        # A prefix is a courtesy to people. From a bot it is more likely a slip.
        gesture = self._rules._lexicon.exact(move) if isinstance(move, str) else None
        return gesture and gesture.name


class PickledViews:
    """For any other game. A history arrives as only its new items."""

    def __init__(self) -> None:
        self._logs: dict[int, list[Any]] = {}

    def update(self, request: bytes) -> tuple[Any, Sequence[Any]]:
        view, moves = _Unpickler(request, self._logs).load()
        return view, moves

    def text_of(self, move: object, moves: Sequence[Any]) -> str | None:
        return str(move) if isinstance(move, str) or type(move) in map(type, moves) else None


class _Unpickler(pickle.Unpickler):
    def __init__(self, data: bytes, logs: dict[int, list[Any]]) -> None:
        super().__init__(io.BytesIO(data))
        self._logs = logs

    def persistent_load(self, pid: Any) -> Any:
        number, new_items, length = pid
        log = self._logs.setdefault(number, [])
        log += new_items
        return History(log, length)
