"""Keeping a file up to date with the match being played."""

from contextlib import ExitStack
from itertools import count
from pathlib import Path

from rpsls._engine.errors import FileError, RecordError
from rpsls._engine.files import cannot_write, check_writable, write_text
from rpsls._engine.match import Match
from rpsls._engine.record import read_record
from rpsls._plugins.loading import Warn
from rpsls._sitting.saver import Progress, Saver


class Recorder(Saver):
    """The file holds the latest match with a move. An earlier one goes to FILE.1.json and so on."""

    def __init__(self, path: Path, match: Match, *, holds_match: bool = False) -> None:
        super().__init__()
        from rpsls._engine.locks import sole_use

        self._path = path
        with ExitStack() as holding:
            if path.is_file() or not path.exists():
                holding.enter_context(sole_use(path, f"Another game is recording to {path}."))
            self._open(match, holds_match)
            #: Lets another game record to the file.
            self.let_go = holding.pop_all().close

    def _open(self, match: Match, holds_match: bool) -> None:
        path = self._path
        #: What the file holds that is worth keeping, if anything.
        self._occupant: object = match if holds_match else self._earlier_record()
        # Writing now finds a bad path before anyone has played.
        if self._occupant is None:
            write_text(path, match.to_json())
            self._occupant = match if match.has_begun else None
        else:
            check_writable(path)

    def write(self, progress: Progress, tell: Warn) -> None:
        kept = None if self._occupant in (None, progress.match) else self._set_aside()
        write_text(self._path, progress.to_json())
        self._occupant = progress.match
        if kept:
            tell(f"The earlier match is kept in {kept}.")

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

    def _set_aside(self) -> Path | None:
        path = self._path
        names = (path.with_name(f"{path.stem}.{number}{path.suffix}") for number in count(1))
        try:
            if not path.is_file():
                return None
            return path.rename(next(name for name in names if not name.exists()))
        except OSError as error:
            raise cannot_write(path, error) from None
