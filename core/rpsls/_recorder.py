"""Keeping a file up to date with the match being played."""

import time
from itertools import count
from pathlib import Path

from rpsls._errors import FileError, RecordError
from rpsls._files import cannot_write, check_writable, write_text
from rpsls._match import Match
from rpsls._plugins import Warn
from rpsls._record import read_record

# Saving rewrites the file. When moves pour in from a pipe, saving a long match after each would
# take quadratic time, so it gets a bounded share of the time. A person is never that quick.
_ALWAYS_SAVE_BELOW = 1000
_PLAY_TIME_PER_SAVE_TIME = 10


class Recorder:
    """The file holds the latest match. An earlier one moves to FILE.1.json and so on."""

    def __init__(self, path: Path, match: Match, *, holds_match: bool = False) -> None:
        self._path = path
        self._match = match
        self._unsaved = False
        self._next_save = 0.0
        self._holds_another = False
        if holds_match:
            return
        try:
            if path.is_file() and path.stat().st_size:
                self._holds_another = any(read_record(path).moves)
        except RecordError:
            raise FileError(
                f"{path} exists and is not a record that this rpsls can read, so it was left "
                "alone. Record to another file."
            ) from None
        except OSError as error:
            raise cannot_write(path, error) from None
        # Writing now finds a bad path before anyone has played.
        if self._holds_another:
            check_writable(path)
        else:
            write_text(path, match.to_json())

    def follow(self, match: Match, tell: Warn) -> None:
        """Go on to a new match. The last keeps the file until the new one has a move to save."""
        self.flush(tell)
        self._holds_another |= self._match._has_begun
        self._match, self._unsaved = match, False

    def moved(self, tell: Warn, *, save: bool) -> None:
        self._unsaved = True
        short = len(self._match._made[0]) < _ALWAYS_SAVE_BELOW
        if save and (short or time.monotonic() >= self._next_save):
            self.flush(tell)

    def flush(self, tell: Warn) -> None:
        try:
            self.save(tell)
        except FileError as error:
            tell(f"{error} Play goes on, and saving will be tried again.")

    def save(self, tell: Warn) -> None:
        if not self._unsaved:
            return
        started = time.monotonic()
        if self._holds_another:
            self._set_aside(tell)
        write_text(self._path, self._match.to_json())
        self._unsaved = False
        finished = time.monotonic()
        self._next_save = finished + (finished - started) * _PLAY_TIME_PER_SAVE_TIME

    def _set_aside(self, tell: Warn) -> None:
        path = self._path
        names = (path.with_name(f"{path.stem}.{number}{path.suffix}") for number in count(1))
        try:
            if path.is_file():
                kept = next(name for name in names if not name.exists())
                path.rename(kept)
                tell(f"The earlier match is kept in {kept}.")
        except OSError as error:
            raise cannot_write(path, error) from None
        self._holds_another = False
