"""A small JSON file that several windows may change at once."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rpsls._engine.errors import FileError
from rpsls._engine.files import cannot_write, make_folder, read_text, set_aside, write_text
from rpsls._plugins.loading import Warn

FORMAT = 1
_MOST_MEGABYTES = 5
_LOCK_SECONDS = 2

Data = dict[str, Any]


class JsonFile:
    """With no path, or once the file has failed, the data lives in memory. Trouble costs a note."""

    def __init__(self, path: Path | None, tell: Warn) -> None:
        self._path, self._tell = path, tell
        self._data: Data = {}

    def read(self) -> Data:
        try:
            self._refresh()
        except (FileError, OSError) as error:
            self._give_up(error)
        return self._data

    def change(self, edit: Callable[[Data], object]) -> None:
        if path := self._path:
            from filelock import FileLock

            try:
                make_folder(path.parent)
                with FileLock(f"{path}.lock", timeout=_LOCK_SECONDS):
                    self._refresh()
                    edited = json.loads(json.dumps(self._data))
                    edit(edited)
                    write_text(path, json.dumps({"format": FORMAT, **edited}, indent=1))
                self._data = edited
                return
            except (FileError, OSError) as error:
                self._give_up(error)
        edit(self._data)

    def _refresh(self) -> None:
        path = self._path
        if path is None or not path.is_file():
            return
        try:
            data = json.loads(read_text(path, _MOST_MEGABYTES))
            newer = data.pop("format") > FORMAT
        except (FileError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            self._tell(f"{path} is damaged, and is kept as {set_aside(path, 'damaged').name}.")
            return
        if newer:
            raise FileError(f"{path} is from a newer rpsls, and is left alone.")
        self._data = data

    def _give_up(self, error: Exception) -> None:
        if self._path and isinstance(error, OSError):
            error = cannot_write(self._path, error)
        self._path = None
        self._tell(f"{error} What it holds will last only until you leave.")
