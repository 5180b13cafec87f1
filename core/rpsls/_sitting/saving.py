"""Saving matches as they are played: to a file that the user names, and to the data folder."""

import json
import os
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Protocol
from weakref import WeakKeyDictionary, WeakSet

from rpsls._engine.chance import derive_seed
from rpsls._engine.errors import FileError, RecordError
from rpsls._engine.files import decode
from rpsls._engine.writing import check_writable, encoded, exclusive_lock, make_folder, write_text
from rpsls._match.match import Match
from rpsls._match.record import Record, parse_record, read_record
from rpsls._plugins.loading import Warn

# Each save rewrites the whole file, so saving after every move of a long, piped match would take
# quadratic time. Past this many moves, saving is limited to a share of the time.
_ALWAYS_SAVE_BELOW = 1000
_PLAY_TIME_PER_SAVE_TIME = 10


class Place(Protocol):
    """Somewhere that matches are saved."""

    def write(self, match: Match, record: Record, tell: Warn) -> None:
        """Store the record, which is the match as it was at some point, or raise FileError."""


class Saver:
    """Saves each move in every place, and tries again after a failure."""

    def __init__(self, tell: Warn) -> None:
        self._tell = tell
        #: Oldest first. A place has several only while it is failing.
        self._unsaved: dict[tuple[Place, Match], Record] = {}
        self._next_save = 0.0
        self._lock = threading.RLock()
        self._timer: threading.Timer | None = None
        self._reported: set[Place] = set()
        #: The places whose latest write failed.
        self.failures: dict[Place, FileError] = {}

    def moved(self, match: Match, record: Record, places: list[Place]) -> None:
        """Save the match after a move, either now or soon."""
        with self._lock:
            self._unsaved.update({(place, match): record for place in places})
            # A locked move is a secret, so it is written only when the sitting is closed.
            if match.has_locked_move:
                return
            wait = self._next_save - time.monotonic()
            if wait <= 0 or match.steps < _ALWAYS_SAVE_BELOW or match.outcome:
                self.save()
            elif self._timer is None:
                # This may be the last move for a while, so a timer makes sure that it is saved.
                self._timer = threading.Timer(wait, self._write, [lambda message: None])
                self._timer.daemon = True
                self._timer.start()

    def save(self) -> None:
        """Save now. The player is told once when a place fails, and when all is well again."""
        with self._lock:
            self._write(self._tell)
            for place in self.failures.keys() - self._reported:
                self._tell(f"Your match is not being saved. {self.failures[place]}")
            if self._reported and not self.failures:
                self._tell("Your match is being saved again.")
            self._reported = set(self.failures)

    def _write(self, tell: Warn) -> None:
        with self._lock:
            if self._timer:
                self._timer.cancel()
            self._timer = None
            started = time.monotonic()
            failures: dict[Place, FileError] = {}
            for (place, match), record in list(self._unsaved.items()):
                try:
                    if place not in failures:
                        place.write(match, record, tell)
                        del self._unsaved[place, match]
                except FileError as error:
                    failures[place] = error
            self.failures = failures
            finished = time.monotonic()
            self._next_save = finished + (finished - started) * _PLAY_TIME_PER_SAVE_TIME


class RecordFile:
    """The user's own file, which holds the latest match. Whatever else was in it is kept beside."""

    def __init__(self, path: Path, match: Match) -> None:
        self._path = path
        self._written: _Written | None = None
        with ExitStack() as stack:
            if path.is_file() or not path.exists():
                stack.enter_context(exclusive_lock(path, f"Another game is recording to {path}."))
            # A bad path is found before anyone has played.
            if path.is_file() and path.stat().st_size:
                _require_record(path)
                check_writable(path)
            else:
                write_text(path, match.to_json())
            #: Releases the lock, so that another game can record to the file.
            self.release = stack.pop_all().close

    def write(self, match: Match, record: Record, tell: Warn) -> None:
        def is_ours(contents: bytes) -> bool:
            if self._written:
                return self._written == (match, hash(contents))
            return is_superseded(contents, record)

        text = record._replace(extras=None).to_json()
        write_text(self._path, text, is_ours, tell)
        self._written = match, hash(encoded(text))


#: A match, and the hash of what was last written for it.
_Written = tuple[Match, int]


def _require_record(path: Path) -> None:
    try:
        read_record(path)
    except RecordError:
        raise FileError(
            f"{path} exists and is not a record that this rpsls can read, so it was left alone. "
            "Record to another file."
        ) from None


class SavedMatches:
    """The matches in the data folder, with one file for each.

    A file's name has the time, the match and the game, so most questions need only the names.
    Each save gets a new name, so two windows with one match cannot overwrite each other's moves.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        #: The file that holds each match of this sitting.
        self.files: WeakKeyDictionary[Match, Path] = WeakKeyDictionary()
        #: The matches that came from a file, and so may have been saved here before.
        self.resumed: WeakSet[Match] = WeakSet()

    def newest_first(self, *states: str) -> list[Path]:
        """Return the files in these folders, which are "unfinished", "open-ended" or "finished"."""
        paths: list[Path] = []
        for state in states:
            with suppress(OSError):
                paths += (self._folder / state).glob("[0-9]*-*.json")
        return sorted(paths, key=lambda path: path.name, reverse=True)

    def write(self, match: Match, record: Record, tell: Warn) -> None:
        assert record.extras
        folder = self._folder / record.extras["sitting"]["state"]
        ending = f"{record.key % 16**6:06x}-{_tag(match.game.source.name)}.json"
        path = folder / f"{time.time_ns():020}-{os.urandom(3).hex()}-{ending}"
        make_folder(folder)
        write_text(path, record.to_json())
        if match in self.files:
            earlier = [self.files[match]]
        elif match in self.resumed:
            earlier = [*self._folder.glob(f"*/*{ending}")]
        else:
            earlier = []
        self.files[match] = path
        for other in earlier:
            with suppress(OSError):
                if other != path and is_superseded(other.read_bytes(), record):
                    other.unlink()


def may_be_of(game: str, path: Path) -> bool:
    """Return whether a saved match may be of this game, going by its file's name."""
    # The first files had no tag for their game.
    return _tag(game) in path.name or path.name.count("-") < 2


def may_be_misfiled(path: Path) -> bool:
    """Return whether a file is from before version 2.0, when open-ended play was "unfinished"."""
    return path.name.count("-") < 3


def _tag(name: str) -> str:
    """Return what stands for the game in the name of a saved match's file."""
    return f"{derive_seed(name) % 16**6:06x}"


def as_written(contents: bytes) -> Record | None:
    """Return the record in a file, unless there is none, or it has more than rpsls put in it."""
    with suppress(RecordError):
        record = parse_record(contents)
        if json.loads(record.to_json()) == json.loads(decode(contents)):
            return record
    return None


def is_superseded(contents: bytes, later: Record) -> bool:
    """Return whether a file holds nothing but the same match at an earlier point, or no match."""
    saved = as_written(contents)
    if saved is None or (saved.outcome and saved.outcome != later.outcome):
        return False
    if not (saved.outcome or any(saved.moves)):
        return True
    for seat, moves in enumerate(saved.moves):
        # A bot chooses again if its move was locked when the match was last saved.
        settled = moves[:-1] if saved.bots[seat] and not saved.outcome else moves
        if settled != [*map(str, later.moves[seat][: len(settled)])]:
            return False
    return saved.key == later.key
