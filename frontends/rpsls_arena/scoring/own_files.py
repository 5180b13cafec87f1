"""Tells the results that rpsls wrote from files that the user has added or changed."""

from collections import Counter
from collections.abc import Callable, Container
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path

from rpsls._engine.writing import cannot_write, encoded, write_text

# This file also marks a folder of feedback as results, so that the folder is not taken for a
# student's when it is inside a class's download.
_CHECKSUMS = ".rpsls"
_MAX_NOTES = 10


class OwnFiles:
    """Writes the files of one folder, and keeps a checksum of each.

    Checksums are only ever added, each before its file is written, so that after a kill both the
    old contents and the new are known. A checksum that is lost costs at most a needless copy.
    """

    def __init__(self, folder: Path, tell: Callable[[str], None]) -> None:
        self._folder = folder
        self._list = folder / _CHECKSUMS
        self._tell = tell
        self._copies: Counter[Path] = Counter()
        try:
            self._known = set(self._list.read_bytes().split() if self._list.exists() else ())
        except OSError as error:
            raise cannot_write(self._list, error) from None

    def knows(self, name: str, contents: bytes) -> bool:
        return _checksum(name, contents) in self._known

    def remember(self, name: str, contents: bytes) -> None:
        """Add a checksum to the list, for later runs."""
        if self.knows(name, contents):
            return
        try:
            with self._list.open("ab") as file:
                # The newline comes first, in case the last line was cut short.
                file.write(b"\n" + _checksum(name, contents))
        except OSError as error:
            raise cannot_write(self._list, error) from None

    def write(self, name: str, text: str, *, sync: bool = True) -> None:
        """Write a file. If it holds anything that rpsls did not write, keep that beside it."""
        self.remember(name, encoded(text))
        path = self._folder / name
        write_text(
            path,
            text,
            partial(self.knows, name),
            partial(self._tell_of_copy, path.parent),
            sync=sync,
        )

    def remove_pages_except(self, names: Container[str]) -> None:
        """Remove the other pages, if they are still as rpsls wrote them."""
        for path in self._folder.glob("*.html"):
            # A page that cannot be read or removed does no harm where it is.
            with suppress(OSError):
                is_spare = path.name not in names and path.is_file()
                if is_spare and self.knows(path.name, path.read_bytes()):
                    path.unlink()

    def _tell_of_copy(self, folder: Path, note: str) -> None:
        # A folder from an earlier release has no checksums, so it may need thousands of copies.
        self._copies[folder] += 1
        if self._copies[folder] <= _MAX_NOTES:
            self._tell(note)
        elif self._copies[folder] == _MAX_NOTES + 1:
            self._tell(
                f"More files in {folder} are kept like this, each with a number in its name."
            )


def _checksum(name: str, contents: bytes) -> bytes:
    # The name counts, because a copy under another name is the user's.
    return sha256(encoded(name) + b"\0" + contents).hexdigest()[:16].encode()
