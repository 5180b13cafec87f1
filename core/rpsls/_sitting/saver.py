"""When to save a match: after every move, unless they come faster than it can be written."""

import threading
import time
from typing import NamedTuple

from rpsls._engine.errors import FileError
from rpsls._engine.game import Outcome
from rpsls._engine.match import Match
from rpsls._plugins.loading import Warn

# Saving rewrites the file. When moves pour in from a pipe, saving a long match after each would
# take quadratic time, so it gets a bounded share of the time. A person is never that quick.
_ALWAYS_SAVE_BELOW = 1000
_PLAY_TIME_PER_SAVE_TIME = 10


class Progress(NamedTuple):
    """How far a match had got. Its moves only grow, so another thread can write that much."""

    match: Match
    made: tuple[int, int]
    outcome: Outcome | None

    @classmethod
    def of(cls, match: Match) -> "Progress":
        return cls(match, (match.moves_made(0), match.moves_made(1)), match.outcome)

    def to_json(self) -> str:
        return self.match._record_up_to(self.made, self.outcome).to_json()


class Saver:
    def __init__(self) -> None:
        #: Oldest first. There are several only while saving fails.
        self._unsaved: dict[Match, Progress] = {}
        self._next_save = 0.0
        self._lock = threading.RLock()
        self._timer: threading.Timer | None = None
        self.failing = False

    def write(self, progress: Progress, tell: Warn) -> None:
        raise NotImplementedError

    def trouble(self, error: FileError) -> str | None:
        """What to tell the player when saving fails."""
        return f"{error} Play goes on, and saving will be tried again."

    def moved(self, match: Match, tell: Warn) -> None:
        with self._lock:
            self._unsaved[match] = Progress.of(match)
            # A move that waits for the other's is written on closing, not while it is a secret.
            if match._locked:
                return
            wait = self._next_save - time.monotonic()
            if wait <= 0 or match.moves_made(0) < _ALWAYS_SAVE_BELOW:
                self.try_saving(tell)
            elif self._timer is None:
                # No other move may come, so the batch cannot wait for one.
                self._timer = threading.Timer(wait, self.try_saving, [lambda message: None])
                self._timer.daemon = True
                self._timer.start()

    def try_saving(self, tell: Warn) -> None:
        try:
            self.save(tell)
        except FileError as error:
            if message := self.trouble(error):
                tell(message)

    def save(self, tell: Warn) -> None:
        with self._lock:
            if self._timer:
                self._timer.cancel()
            self._timer, self.failing, started = None, True, time.monotonic()
            for match, progress in list(self._unsaved.items()):
                self.write(progress, tell)
                del self._unsaved[match]
            self.failing, finished = False, time.monotonic()
            self._next_save = finished + (finished - started) * _PLAY_TIME_PER_SAVE_TIME
