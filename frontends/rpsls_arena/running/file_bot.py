"""Makes a bot's file, which runs in another process, look like an ordinary bot."""

import io
import json
import os
import shlex
import time
import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

import cloudpickle

from rpsls._engine.errors import InvalidArgument
from rpsls._engine.game import AnyGame, Length
from rpsls._engine.history import History
from rpsls._engine.text import fold
from rpsls_arena import FOREIGN_FORMATS
from rpsls_arena.running.bot_host.setup import Setup
from rpsls_arena.running.confinement import can_confine, readable_paths
from rpsls_arena.running.entrant import Entrant
from rpsls_arena.running.gesture_formats import gesture_names, rounds_since, standard_order
from rpsls_arena.running.languages import PROGRAM_FORMATS, language_of
from rpsls_arena.running.process import BotProcess, Keyboard, encode_request
from rpsls_arena.running.starting import Preparation

#: A bot that answers within this time may think at the same time as its opponent.
QUICK_SECONDS = 0.005
_MAX_SECONDS = 86_400
_MIN_MEGABYTES = 64


@dataclass(frozen=True)
class BotLimits:
    """The limits on a bot's process. The fields' names are keys in ``tournament.json``."""

    move_seconds: float = 1
    load_seconds: float = 10
    megabytes: int = 1024
    overage_seconds: float = 5
    unconfined: bool = False

    def __post_init__(self) -> None:
        # This is the only way to say so for an opponent, which is given as just a file's name.
        if os.environ.get("RPSLS_UNCONFINED") == "1":
            object.__setattr__(self, "unconfined", True)
        for seconds in (self.move_seconds, self.load_seconds):
            if not isinstance(seconds, int | float) or not 0 < seconds <= _MAX_SECONDS:
                raise InvalidArgument(
                    f"A time limit must be more than 0 seconds and at most a day, not {seconds!r}."
                )
        overage = self.overage_seconds
        if not isinstance(overage, int | float) or not 0 <= overage <= _MAX_SECONDS:
            raise InvalidArgument(
                f"The overage time must be from 0 seconds to a day, not {overage!r}."
            )
        if not isinstance(self.megabytes, int) or self.megabytes < _MIN_MEGABYTES:
            raise InvalidArgument(
                f"The memory limit must be a whole number, at least {_MIN_MEGABYTES} MB, "
                f"not {self.megabytes!r}."
            )


#: For a bot that its author may stop in a debugger.
NO_LIMITS = BotLimits(_MAX_SECONDS, _MAX_SECONDS, megabytes=1 << 30)


def setup_for(
    entrant: Entrant, game: AnyGame, length: Length, seat: int, seed: int, limits: BotLimits
) -> Setup:
    """Return the settings that the bot's process is started with."""
    assert entrant.path
    language = language_of(entrant.file)
    run, compile_ = (
        shlex.split(command.replace("=MB", f"={limits.megabytes}"))
        if entrant.format in PROGRAM_FORMATS
        else []
        for command in (language.run, language.compile)
    )
    game_module = type(game).__module__
    # A function is part of the program that runs the tournament, and may need what that does.
    is_confined = not (limits.unconfined or entrant.pickled) and can_confine()
    return {
        "file": entrant.path.name,
        "package": entrant.path.parent.name if entrant.path.name == "__init__.py" else None,
        "folder": str(PurePosixPath(entrant.file).parent),
        "source": entrant.source,
        "build": entrant.build,
        "compile": compile_,
        "run": run,
        "flush": language.flush and f", as with {language.flush}",
        "pickled": entrant.pickled,
        "format": entrant.format if entrant.format in FOREIGN_FORMATS else None,
        "function": entrant.function,
        "in_folder": entrant.in_folder,
        "is_whole": bool(entrant.student),
        "readable": readable_paths(entrant.private, game_module) if is_confined else (),
        "watched": False,
        "game_module": game_module,
        "game": game.source.name,
        "ruleset": json.dumps(game.source.named_table) if gesture_names(game) else "",
        "gestures": [fold(name) for name in gesture_names(game)],
        "spellings": [str(name) for name in gesture_names(game)],
        "standard": standard_order(game),
        "best_of": length.best_of,
        "rounds": length.rounds,
        "seat": seat,
        "seed": seed,
        "move_seconds": limits.move_seconds,
        "load_seconds": limits.load_seconds,
        "overage_seconds": limits.overage_seconds,
        "megabytes": limits.megabytes,
    }


class _Requests:
    """Builds the requests for one bot's moves. Each holds only what is new since the last one."""

    def __init__(self) -> None:
        self._rounds_sent = 0
        #: Each history's log, and how many of its items have been sent, by the log's id.
        self._logs: dict[int, tuple[Sequence[Any], int]] = {}

    def next(self, view: Any, moves: Sequence[Any]) -> list[tuple[int, int]] | bytes:
        rounds = rounds_since(view, self._rounds_sent)
        if rounds is not None:
            self._rounds_sent += len(rounds)
            return rounds
        buffer = io.BytesIO()
        _ViewPickler(buffer, self._logs).dump((view, moves))
        return buffer.getvalue()


class FileBot:
    """A bot that runs in a process of its own.

    Making one starts the process but does not wait for it, so that two bots can load side by side.
    Call ``wait_until_ready`` before asking for a move, and ``close`` at the end.
    """

    def __init__(
        self,
        entrant: Entrant,
        game: AnyGame,
        length: Length,
        seat: int,
        seed: int,
        limits: BotLimits,
        hash_seed: int = 0,
        keyboard: Keyboard | None = None,
    ) -> None:
        setup = setup_for(entrant, game, length, seat, seed, limits)
        setup["watched"] = keyboard is not None
        files = {} if entrant.pickled else {**entrant.helpers, entrant.file: entrant.source}
        preparation = Preparation(hash_seed, entrant.uses_numpy, setup["ruleset"])
        self.process = BotProcess(setup["file"], files, preparation, keyboard)
        self.close = weakref.finalize(self, self.process.close)
        self.log = self.process.log
        self.limits = limits
        #: Whether its last move took less than QUICK_SECONDS.
        self.is_quick = False
        self._requests = _Requests()
        self._asked_at = 0.0
        self._allowed_seconds = 0.0
        self.process.send(encode_request(setup), limits.load_seconds)

    def wait_until_ready(self) -> str:
        """Wait for the file to load, and return its format. Raise BotFailed if it does not load."""
        seconds = self.limits.load_seconds
        return self.process.parse_reply(self.process.receive(seconds), "ready", seconds)

    def choose(self, view: Any, moves: Sequence[Any]) -> str:
        self.ask(view, moves)
        return self.answer()

    def ask(self, view: Any, moves: Sequence[Any]) -> None:
        """Ask for a move without waiting for it. ``answer`` collects it."""
        request = self._requests.next(view, moves)
        seconds = self.limits.move_seconds
        if isinstance(request, list):
            # In a resumed match, the bot gets time for each round that it must catch up on.
            seconds *= max(len(request), 1)
        self._asked_at = time.monotonic()
        self._allowed_seconds = seconds
        self.process.send(encode_request((seconds, request)), seconds)

    def answer(self) -> str:
        """Wait for the move that was asked for. Raise BotFailed if the bot fails."""
        reply = self.process.receive(self._allowed_seconds + self.limits.overage_seconds)
        self.is_quick = time.monotonic() - self._asked_at < QUICK_SECONDS
        return self.process.parse_reply(reply, "move", self._allowed_seconds)


class _ViewPickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Pickles each History as just the items that the bot's process does not have yet."""

    def __init__(self, file: io.BytesIO, logs: dict[int, tuple[Sequence[Any], int]]) -> None:
        super().__init__(file)
        self._logs = logs

    def persistent_id(self, value: object) -> Any:
        if not isinstance(value, History):
            return None
        # The log is stored along with its count, so that its id cannot be reused.
        log = value.shared_log()
        _, sent = self._logs.get(id(log), (log, 0))
        self._logs[id(log)] = log, max(sent, len(value))
        return id(log), log[sent : len(value)], len(value)
