"""Unpacks a class's download one student at a time, within limits on its size."""

import io
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from rpsls._engine.errors import FileError
from rpsls_arena.entering.archives import Item, archive_items, folder_items, is_archive
from rpsls_arena.entering.bundle import MAX_BOT_MEGABYTES, is_code

# The limits for one student.
MAX_FILES = 2000
MAX_NESTING = 3
# The limits for a whole class.
MAX_STUDENTS = 1000
MAX_CLASS_MEGABYTES = 500
# A student's tar.gz is expanded whole, with any virtual environment, before its files are counted.
_MAX_TAR_MEGABYTES = 5 * MAX_BOT_MEGABYTES


class Submission(NamedTuple):
    """One student's work, unpacked."""

    student: str
    #: A scratch folder, which is removed when the next submission is unpacked.
    folder: Path
    #: The uppermost come first, and of those the latest.
    files: list[Path]
    #: Why it cannot be unpacked.
    problem: str | None = None


@contextmanager
def items_of(download: Path) -> Iterator[list[Item]]:
    """List the files in a folder or an archive. They can be opened until the context ends."""
    if download.is_dir():
        yield folder_items(download)
    else:
        with archive_items(download, str(download), MAX_CLASS_MEGABYTES) as items:
            yield items


def unpack_submissions(download: Path, students: Mapping[str, list[Item]]) -> Iterator[Submission]:
    """Yield each student's work. Raise FileError if the whole class is over a limit."""
    _check_count(len(students))
    size = 0
    for student, items in students.items():
        with tempfile.TemporaryDirectory(prefix="rpsls-class-") as scratch:
            folder = Path(scratch)
            unpacker = _Unpacker(folder)
            try:
                unpacker.unpack(items)
                yield Submission(student, folder, unpacker.files())
            except FileError as error:
                yield Submission(student, folder, [], str(error))
        size += unpacker.size
        _check_size(download, size)


@contextmanager
def on_disk(download: Path, items: list[Item]) -> Iterator[tuple[Path, dict[Path, str]]]:
    """Provide the download as one folder, with the reason for each file that failed to unpack."""
    if download.is_dir():
        yield download, {}
        return
    scripts_by_folder = Counter(item.parts[:-1] for item in items if is_code(item.parts[-1]))
    _check_count(max(scripts_by_folder.values(), default=0))
    with tempfile.TemporaryDirectory(prefix="rpsls-class-") as scratch:
        folder = Path(scratch)
        problems = {}
        size = 0
        for parts, opener, _ in items:
            if opener:
                unpacker = _Unpacker(folder)
                path = folder.joinpath(*parts)
                try:
                    unpacker.write(path, unpacker.read(path.name, opener))
                except FileError as error:
                    problems[path] = str(error)
                size += unpacker.size
                _check_size(download, size)
        yield folder, problems


def _check_count(count: int) -> None:
    if count > MAX_STUDENTS:
        raise FileError(
            f"There are {count:,} submissions, and the limit for a class is {MAX_STUDENTS:,}."
        )


def _check_size(download: Path, size: int) -> None:
    if size > MAX_CLASS_MEGABYTES << 20:
        raise FileError(f"{download} is over the limit of {MAX_CLASS_MEGABYTES} MB when unpacked.")


class _Unpacker:
    """Writes one student's files into a folder. It raises FileError if they are over a limit."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        #: Each file's time, after those of the archives that hold it.
        self._files: dict[Path, tuple[float, ...]] = {}
        #: How many bytes have been read so far.
        self.size = 0

    def unpack(
        self, items: list[Item], under: tuple[str, ...] = (), times: tuple[float, ...] = ()
    ) -> None:
        """Write the items. Each archive among them becomes a folder of the same name."""
        if len(self._files) + len(items) > MAX_FILES:
            raise FileError(f"The submission is over the limit of {MAX_FILES:,} files.")
        # A file that is here under two names counts once towards the limit.
        contents = {}
        for parts, opener, time in items:
            if opener is None:
                continue
            path = self._folder.joinpath(*under, *parts)
            if opener not in contents:
                contents[opener] = self.read(path.name, opener)
            data = contents[opener]
            if not is_archive(path.name):
                self.write(path, data)
                self._files[path] = (*times, time)
                continue
            if len(times) == MAX_NESTING:
                raise FileError(
                    f"The submission has zips inside zips, more than {MAX_NESTING} deep."
                )
            with archive_items(io.BytesIO(data), path.name, _MAX_TAR_MEGABYTES) as inner:
                self.unpack(inner, (*under, *parts), (*times, time))

    def write(self, path: Path, data: bytes) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        except OSError as error:
            raise FileError(f"{path.name} cannot be unpacked. {error.strerror}.") from None

    def files(self) -> list[Path]:
        return sorted(self._files, key=self._preference, reverse=True)

    def _preference(self, script: Path) -> tuple[object, ...]:
        depth = len(script.parts) - (script.name == "__init__.py")
        # Files of the same time go by their names: bot.py is best, and v2.py is better than v1.py.
        return -depth, self._files[script], script.stem.lower() == "bot", script

    def read(self, name: str, opener: Callable[[], IO[bytes]]) -> bytes:
        bytes_left = (MAX_BOT_MEGABYTES << 20) - self.size
        try:
            with opener() as file:
                data = file.read(bytes_left + 1)
        except Exception:
            raise FileError(
                f"{name} cannot be read. It may be damaged, or have a password."
            ) from None
        self.size += len(data)
        if len(data) > bytes_left:
            raise FileError(f"The submission is over the limit of {MAX_BOT_MEGABYTES} MB.")
        return data
