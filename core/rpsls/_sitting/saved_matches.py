"""The latest matches, each as a record in a file of its own, so that two windows never clash."""

import os
import time
from contextlib import suppress
from pathlib import Path
from weakref import WeakKeyDictionary

from rpsls._engine.errors import FileError
from rpsls._engine.files import make_folder, write_text
from rpsls._engine.match import Match
from rpsls._plugins.loading import Warn
from rpsls._sitting.saver import Progress, Saver

#: Of unfinished matches, and as many again of finished ones.
MOST_KEPT = 50


class SavedMatches(Saver):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._unfinished, self._finished = folder / "unfinished", folder / "finished"
        self._files: WeakKeyDictionary[Match, Path] = WeakKeyDictionary()
        self._has_complained = False

    def unfinished(self, but: Match) -> list[Path]:
        """Newest first."""
        return [path for path in _newest_first(self._unfinished) if path != self._files.get(but)]

    def take_over(self, path: Path, match: Match) -> None:
        """The match was read from this file, which its next save makes needless."""
        self._files[match] = path

    def write(self, progress: Progress, tell: Warn) -> None:
        # Each save takes a new name. That orders the files whatever the disk's clock, and another
        # window that goes on with the same match then forks it, and does not write over it.
        folder = self._finished if progress.outcome else self._unfinished
        path = folder / f"{time.time_ns():020}-{os.urandom(3).hex()}.json"
        make_folder(folder)
        write_text(path, progress.to_json())
        earlier, self._files[progress.match] = self._files.get(progress.match), path
        _remove([earlier] if earlier else [])
        if not earlier or progress.outcome:
            _remove(_newest_first(folder)[MOST_KEPT:])

    def trouble(self, error: FileError) -> str | None:
        told, self._has_complained = self._has_complained, True
        return None if told else f"Your matches are not being saved. {error}"


def _newest_first(folder: Path) -> list[Path]:
    try:
        return sorted(folder.glob("[0-9]*-*.json"), reverse=True)
    except OSError:
        return []


def _remove(paths: list[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink()
