"""Lists the files in a folder, a zip or a tar.gz in the same form, without unpacking them."""

import gzip
import io
import os
import re
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple, cast

from rpsls._engine.errors import FileError
from rpsls_arena.entering.bundle import is_junk, is_junk_folder, is_script

_ARCHIVE = re.compile(r"\.(zip|tar\.gz|tgz)$", re.IGNORECASE)
# A virtual environment can have any name, but venv and conda each leave one of these in it.
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_ENVIRONMENT_FOLDERS = ("bin", "include", "lib", "lib64", "scripts", "share")
_ZIP_UTF8_FLAG = 0x800


class Item(NamedTuple):
    """A file or a folder in a download."""

    parts: tuple[str, ...]
    #: Opens the file. It is None for a folder.
    open: Callable[[], IO[bytes]] | None

    @property
    def path(self) -> str:
        return "/".join(self.parts)


def is_archive(name: str) -> bool:
    return bool(_ARCHIVE.search(name))


def archive_stem(name: str) -> str:
    return _ARCHIVE.sub("", name)


def folder_items(top: Path) -> Iterator[Item]:
    """List everything under a folder, except junk and virtual environments."""
    for directory, folders, files in os.walk(top):
        folders[:] = [name for name in sorted(folders) if not _is_ignored(Path(directory, name))]
        parts = Path(directory).relative_to(top).parts
        for name in folders:
            yield Item((*parts, name), None)
        for name in sorted(files):
            file = Path(directory, name)
            # A broken link is listed too, so that the failure to read it is reported.
            is_listed = os.path.isfile(file) or not os.path.exists(file)  # noqa: PTH110, PTH113
            if is_listed and not is_junk(name):
                yield Item((*parts, name), partial(io.FileIO, file))


def _is_ignored(folder: Path) -> bool:
    if is_junk_folder(folder):
        return True
    if _is_environment(folder):
        # "python -m venv ." turns a student's own folder into one, and that must still count.
        return not any(is_script(file.name) for file in folder.glob("*"))
    return folder.name.lower() in _ENVIRONMENT_FOLDERS and _is_environment(folder.parent)


def _is_environment(folder: Path) -> bool:
    return any(os.path.lexists(folder / mark) for mark in _ENVIRONMENT_MARKS)


@contextmanager
def archive_items(file: Path | IO[bytes], name: str, max_megabytes: int) -> Iterator[list[Item]]:
    """List an archive's files, which can be opened until the context ends.

    A tar.gz must be decompressed before it can be listed. ``max_megabytes`` limits its size then.
    """
    is_zip = name.lower().endswith(".zip")
    with ExitStack() as stack:
        try:
            if is_zip:
                members = list(_zip_members(stack.enter_context(zipfile.ZipFile(file))))
            else:
                expanded = stack.enter_context(tempfile.TemporaryFile())
                _decompress(file, expanded, name, max_megabytes)
                members = list(_tar_members(stack.enter_context(tarfile.TarFile(fileobj=expanded))))
        except FileError:
            raise
        # The standard library has many ways to fail on a damaged archive.
        except Exception:
            kind = "zip" if is_zip else "tar.gz"
            raise FileError(f"{name} is damaged, or is not a {kind}.") from None
        yield _without_junk(members)


def _zip_members(archive: zipfile.ZipFile) -> Iterator[Item]:
    for member in archive.infolist():
        name = member.filename
        # macOS writes names in UTF-8 without setting the flag that says so.
        if not member.flag_bits & _ZIP_UTF8_FLAG:
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        is_folder = name.endswith(("/", "\\"))
        yield Item(_safe_parts(name), None if is_folder else partial(archive.open, member))


def _decompress(file: Path | IO[bytes], target: IO[bytes], name: str, max_megabytes: int) -> None:
    with gzip.open(file) as packed:
        while chunk := packed.read(1 << 20):
            target.write(chunk)
            if target.tell() > max_megabytes << 20:
                raise FileError(f"{name} is over the limit of {max_megabytes} MB when unpacked.")
    target.seek(0)


def _tar_members(archive: tarfile.TarFile) -> Iterator[Item]:
    # Links and devices are left out: they hold nothing, and could point anywhere.
    for member in archive:
        if member.isdir():
            yield Item(_safe_parts(member.name), None)
        elif member.isfile():
            opener = cast("Callable[[], IO[bytes]]", partial(archive.extractfile, member))
            yield Item(_safe_parts(member.name), opener)


def _safe_parts(name: str) -> tuple[str, ...]:
    """Split a path, and drop ``..`` and drives, so that it stays inside the scratch folder."""
    parts = re.split(r"[/\\]", re.sub(r'[:*?"<>|\0-\x1f\ud800-\udfff]', "_", name))
    return tuple(part for part in parts if part.strip(". "))


def _without_junk(members: Iterable[Item]) -> list[Item]:
    """Leave out of an archive what ``folder_items`` leaves out of a folder."""
    items = [item for item in members if item.parts and not any(map(is_junk, item.parts))]
    ignored = _ignored_folders(items)

    def is_ignored(item: Item) -> bool:
        return any(item.parts[: depth + 1] in ignored for depth in range(len(item.parts)))

    return [item for item in items if not is_ignored(item)]


def _ignored_folders(items: list[Item]) -> set[tuple[str, ...]]:
    """Find the folders in an archive that hold a tournament's results or a virtual environment."""
    with_scripts = {item.parts[:-1] for item in items if is_script(item.parts[-1])}
    ignored = {item.parts[:-1] for item in items if item.parts[-1] == "tournament.json"}
    environments = set()
    for item in items:
        for depth, part in enumerate(item.parts):
            if part in _ENVIRONMENT_MARKS:
                environments.add(item.parts[:depth])
    ignored |= environments - with_scripts
    for item in items:
        for depth, part in enumerate(item.parts):
            if part.lower() in _ENVIRONMENT_FOLDERS and item.parts[:depth] in environments:
                ignored.add(item.parts[: depth + 1])
    return ignored
