"""A bot from a file, as an ordinary bot: it sends its process only what is new."""

import io
import math
import time
import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import cloudpickle

from rpsls._engine.errors import WrongCall
from rpsls._engine.game import AnyGame, Length
from rpsls._engine.history import History
from rpsls.arena.entrants import Entrant
from rpsls.arena.gesture_formats import gesture_setup, rounds_since
from rpsls.arena.process import BotProcess

_QUICK_SECONDS = 0.005
_MOST_SECONDS = 86_400


@dataclass(frozen=True)
class BotLimits:
    move_seconds: float = 1
    load_seconds: float = 10
    megabytes: int = 1024

    def __post_init__(self) -> None:
        for seconds in (self.move_seconds, self.load_seconds):
            if not isinstance(seconds, int | float) or not 0 < seconds <= _MOST_SECONDS:
                raise WrongCall(f"A time limit is above 0 and at most a day, not {seconds!r}.")
        if not isinstance(self.megabytes, int) or self.megabytes < 64:
            raise WrongCall(f"A bot needs at least 64 MB, not {self.megabytes!r}.")


class FileBot:
    """Making one starts its process, so that two can load side by side. ``ready`` waits for it."""

    def __init__(
        self,
        entrant: Entrant,
        game: AnyGame,
        length: Length,
        seat: int,
        seed: int,
        limits: BotLimits,
    ) -> None:
        assert entrant.path
        self._limits = limits
        self._process = BotProcess(entrant.path.name, entrant.helpers, seed % 2**32)
        self.close = weakref.finalize(self, self._process.close)
        self._seen = 0
        self._asked = (0.0, 0.0)
        self._last_took = math.inf
        self._logs: dict[int, tuple[list[Any], int]] = {}
        setup = {
            "file": entrant.path.name,
            "source": entrant.source,
            "format": entrant.format if entrant.format != "rpsls" else None,
            "function": entrant.function,
            "in_folder": entrant.in_folder,
            "ruleset": game.source._named_table,
            **gesture_setup(game),
            "best_of": length.best_of,
            "rounds": length.rounds,
            "seat": seat,
            "seed": seed,
            **vars(limits),
        }
        self._process.send(setup, limits.load_seconds)

    @property
    def printed(self) -> str:
        return self._process.printed

    def ready(self) -> str:
        """The bot's format."""
        return self._process.receive("ready", self._limits.load_seconds)

    @property
    def is_quick(self) -> bool:
        return self._last_took < _QUICK_SECONDS

    def ask(self, view: Any, moves: Sequence[Any]) -> None:
        """Set it thinking. ``answer`` then collects the answer."""
        seconds = self._limits.move_seconds
        if (rounds := rounds_since(view, self._seen)) is not None:
            self._seen, seconds = view.played, seconds * (len(rounds) or 1)
            request: object = rounds
        else:
            buffer = io.BytesIO()
            _ViewPickler(buffer, self._logs).dump((view, moves))
            request = buffer.getvalue()
        self._asked = time.monotonic(), seconds
        self._process.send((seconds, request), seconds)

    def choose(self, view: Any, moves: Sequence[Any]) -> str:
        self.ask(view, moves)
        return self.answer()

    def answer(self) -> str:
        since, seconds = self._asked
        move = self._process.receive("move", seconds)
        self._last_took = time.monotonic() - since
        return move


class _ViewPickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO, logs: dict[int, tuple[list[Any], int]]) -> None:
        super().__init__(file)
        self._logs = logs

    def persistent_id(self, value: object) -> Any:
        if not isinstance(value, History):
            return None
        # Holding the log keeps its id from being reused.
        log = value._log
        _, sent = self._logs.get(id(log), (log, 0))
        self._logs[id(log)] = log, max(sent, len(value))
        return id(log), log[sent : len(value)], len(value)
