"""Saving matches as they are played: to a file that the user names, and to the data folder."""

import os
import threading
import time
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from weakref import WeakKeyDictionary

from rpsls._engine.chance import derive_seed
from rpsls._engine.errors import FileError, RecordError
from rpsls._engine.files import (
    cannot_write,
    check_writable,
    exclusive_lock,
    make_folder,
    write_text,
)
from rpsls._engine.source import Source
from rpsls._match.match import Match
from rpsls._match.record import Record, read_record
from rpsls._plugins.loading import Warn

# Each save rewrites the whole file, so saving after every move of a long, piped match would take
# quadratic time. Past this many moves, saving is limited to a share of the time.
_ALWAYS_SAVE_BELOW = 1000
_PLAY_TIME_PER_SAVE_TIME = 10
#: How many unfinished matches are kept for each game, and how many finished ones.
_MAX_KEPT = 50


class Saver:
    """Decides when to save, and tries again after a failure. A subclass writes the files."""

    def __init__(self) -> None:
        #: Oldest first. There are several only while saving fails.
        self._unsaved: dict[Match, Record] = {}
        self._next_save = 0.0
        self._lock = threading.RLock()
        self._timer: threading.Timer | None = None
        self.failing = False

    def write(self, match: Match, record: Record, warn: Warn) -> None:
        raise NotImplementedError

    def failure_message(self, error: FileError) -> str | None:
        """Return the warning to show when saving fails, or None to show nothing."""
        return f"{error} Play goes on, and saving will be tried again."

    def moved(self, match: Match, warn: Warn) -> None:
        """Save the match after a move, either now or soon."""
        with self._lock:
            self._unsaved[match] = match.record()
            # A locked move is a secret, so it is written only when the sitting is closed.
            if match.has_locked_move:
                return
            wait = self._next_save - time.monotonic()
            if wait <= 0 or match.moves_made(0) < _ALWAYS_SAVE_BELOW:
                self.try_saving(warn)
            elif self._timer is None:
                # This may be the last move for a while, so a timer makes sure that it is saved.
                self._timer = threading.Timer(wait, self.try_saving, [lambda message: None])
                self._timer.daemon = True
                self._timer.start()

    def try_saving(self, warn: Warn) -> None:
        """Save now, and warn if that fails."""
        try:
            self.save(warn)
        except FileError as error:
            if message := self.failure_message(error):
                warn(message)

    def save(self, warn: Warn) -> None:
        """Save now, or raise FileError."""
        with self._lock:
            if self._timer:
                self._timer.cancel()
            self._timer = None
            # This stays set if a write raises.
            self.failing = True
            started = time.monotonic()
            for match, record in list(self._unsaved.items()):
                self.write(match, record, warn)
                del self._unsaved[match]
            self.failing = False
            finished = time.monotonic()
            self._next_save = finished + (finished - started) * _PLAY_TIME_PER_SAVE_TIME


class Recorder(Saver):
    """Saves the latest match to the user's file, moving earlier ones to NAME.1.json and so on."""

    def __init__(self, path: Path, match: Match, *, holds_match: bool = False) -> None:
        super().__init__()
        self._path = path
        self._numbers = count(1)
        with ExitStack() as stack:
            if path.is_file() or not path.exists():
                stack.enter_context(exclusive_lock(path, f"Another game is recording to {path}."))
            self._open(match, holds_match)
            #: Releases the lock, so that another game can record to the file.
            self.release = stack.pop_all().close

    def _open(self, match: Match, holds_match: bool) -> None:
        path = self._path
        #: What the file holds: a match of this sitting, the path if it has a record from before,
        #: or None if there is nothing worth keeping.
        self._contents: Match | Path | None = match if holds_match else self._earlier_record()
        # Writing now finds a bad path before anyone has played.
        if self._contents is None:
            write_text(path, match.to_json())
            self._contents = match if match.has_begun else None
        else:
            check_writable(path)

    def write(self, match: Match, record: Record, warn: Warn) -> None:
        moved_to = None if self._contents in (None, match) else self._move_earlier_record()
        write_text(self._path, record.to_json())
        self._contents = match
        if moved_to:
            warn(f"The earlier match is kept in {moved_to}.")

    def _earlier_record(self) -> Path | None:
        path = self._path
        try:
            has_moves = path.is_file() and path.stat().st_size and any(read_record(path).moves)
        except RecordError:
            raise FileError(
                f"{path} exists and is not a record that this rpsls can read, so it was left "
                "alone. Record to another file."
            ) from None
        except OSError as error:
            raise cannot_write(path, error) from None
        return path if has_moves else None

    def _move_earlier_record(self) -> Path | None:
        path = self._path
        names = (path.with_name(f"{path.stem}.{number}{path.suffix}") for number in self._numbers)
        try:
            if not path.is_file():
                return None
            return path.rename(next(name for name in names if not name.exists()))
        except OSError as error:
            raise cannot_write(path, error) from None


class SavedMatches(Saver):
    """Saves every match in the data folder, with one file for each."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._unfinished = folder / "unfinished"
        self._finished = folder / "finished"
        self._files: WeakKeyDictionary[Match, Path] = WeakKeyDictionary()
        self._has_warned = False

    def unfinished(self, excluding: Match) -> list[Path]:
        """Return the files of the unfinished matches, newest first."""
        return [
            path for path in _newest_first(self._unfinished) if path != self._files.get(excluding)
        ]

    def finished(self) -> list[Path]:
        """Return the files of the finished matches, newest first."""
        return _newest_first(self._finished)

    def take_over(self, path: Path, match: Match) -> None:
        """Note that the match came from this file, so that its next save removes the file."""
        self._files[match] = path

    def write(self, match: Match, record: Record, warn: Warn) -> None:
        # Each save gets a new name. That orders the files without relying on the disk's clock. It
        # also means that two windows with the same match cannot overwrite each other's moves.
        folder = self._finished if record.outcome else self._unfinished
        game_suffix = f"-{derive_seed(match.game.source.name) % 16**6:06x}.json"
        path = folder / f"{time.time_ns():020}-{os.urandom(3).hex()}{game_suffix}"
        record = record.as_text()
        make_folder(folder)
        write_text(path, record.to_json())
        previous = self._files.get(match)
        self._files[match] = path
        if previous:
            _remove(previous)
        is_first_save = previous is None
        if is_first_save or record.outcome:
            _remove_oldest(folder, game_suffix)
        was_resumed = is_first_save and min(map(len, record.moves)) > 1
        if was_resumed or record.outcome:
            for other in _newest_first(self._unfinished):
                if other != path and _is_earlier_copy(other, record):
                    _remove(other)

    def failure_message(self, error: FileError) -> str | None:
        if self._has_warned:
            return None
        self._has_warned = True
        return f"Your matches are not being saved. {error}"


def _is_earlier_copy(path: Path, later: Record) -> bool:
    """Return whether the file holds the same match at an earlier point.

    That happens when a match was also recorded to the user's own file, and resumed from there.
    """
    try:
        saved = read_record(path)
    except RecordError:
        return False
    if (saved.seed, saved.length, saved.bots) != (later.seed, later.length, later.bots):
        return False
    if Source(saved.ruleset).name != Source(later.ruleset).name:
        return False
    # Only people's moves are compared, since a resumed bot may have chosen its last move again.
    people = [seat for seat in (0, 1) if not saved.bots[seat]]
    return all(
        list(saved.moves[seat]) == list(later.moves[seat][: len(saved.moves[seat])])
        for seat in people
    )


def _newest_first(folder: Path) -> list[Path]:
    try:
        return sorted(folder.glob("[0-9]*-*.json"), reverse=True)
    except OSError:
        return []


def _remove_oldest(folder: Path, game_suffix: str) -> None:
    paths = [path for path in _newest_first(folder) if path.name.endswith(game_suffix)]
    for path in paths[_MAX_KEPT:]:
        _remove(path)


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
