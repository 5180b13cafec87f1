"""A small JSON file that several windows may change at once."""

import json
import os
from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from typing import Any

from rpsls._engine.errors import FileError
from rpsls._engine.files import decode, read_bytes
from rpsls._engine.writing import cannot_write, make_folder, write_text
from rpsls._plugins.loading import Warn

FORMAT = 1
_MAX_MEGABYTES = 50
_LOCK_TIMEOUT_SECONDS = 2

Data = dict[str, Any]


class JsonFile:
    """A dict in a file, or in memory if there is no path. A failed change is tried again."""

    def __init__(self, path: Path | None, tell: Warn) -> None:
        self._path = path
        self._tell = tell
        self._stored: Data = {}
        self._unsaved: list[Callable[[Data], object]] = []
        self._is_failing = False

    def read(self) -> Data:
        """Return a copy of the latest data, with any changes that are not saved yet."""
        try:
            self._refresh()
        except FileError as error:
            self._fail(error)
        return self._edited()

    def change(self, edit: Callable[[Data], object]) -> None:
        """Call ``edit`` on the latest data, and save the result."""
        self._unsaved.append(edit)
        self.save()

    def save(self) -> None:
        """Save the changes, holding a lock against other windows."""
        path = self._path
        if not (path and self._unsaved):
            return
        from filelock import FileLock

        try:
            make_folder(path.parent)
            with FileLock(f"{path}.lock", timeout=_LOCK_TIMEOUT_SECONDS):
                self._refresh()
                data = self._edited()
                text = json.dumps({"format": FORMAT, **data}, indent=1)
                write_text(path, text, lambda contents: _parse(contents) is not None, self._tell)
        except (FileError, OSError) as error:
            self._fail(error if isinstance(error, FileError) else cannot_write(path, error))
        else:
            self._stored = data
            self._unsaved = []
            self._is_failing = False

    def _edited(self) -> Data:
        data = deepcopy(self._stored)
        for edit in self._unsaved:
            edit(data)
        return data

    def _refresh(self) -> None:
        path = self._path
        if path is None or not os.path.isfile(path):  # noqa: PTH113
            return
        try:
            data = _parse(bytes(read_bytes(path, _MAX_MEGABYTES)))
        except FileError as error:
            raise FileError(f"{path}: {error}") from None
        if data is not None:
            if data.pop("format") > FORMAT:
                raise FileError(f"{path} is from a newer rpsls, and is left alone.")
            self._stored = data

    def _fail(self, error: FileError) -> None:
        if not self._is_failing:
            self._tell(f"{error} Changes to it are not being saved.")
        self._is_failing = True


def _parse(contents: bytes) -> Data | None:
    """Return the file's data, or None if it is damaged."""
    try:
        data: Data = json.loads(decode(contents))
        return data if isinstance(data["format"], int) else None
    except (FileError, ValueError, LookupError, TypeError, RecursionError):
        return None
