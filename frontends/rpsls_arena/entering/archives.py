"""Lists the files in a folder, a zip or a tar.gz in the same form, without unpacking them."""

import gzip
import io
import os
import re
import tarfile
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple, cast

from rpsls._engine.errors import FileError
from rpsls_arena.entering.bundle import is_junk, is_left_out, is_script

_ARCHIVE = re.compile(r"\.(zip|tar\.gz|tgz)$", re.IGNORECASE)
# A virtual environment can have any name, but venv and conda each leave one of these in it.
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_ENVIRONMENT_FOLDERS = ("bin", "include", "lib", "lib64", "share", "Include", "Lib", "Scripts")
_ZIP_UTF8_FLAG = 0x800


class Item(NamedTuple):
    """A file or a folder in a download."""

    parts: tuple[str, ...]
    #: Opens the file. It is None for a folder.
    open: Callable[[], IO[bytes]] | None
    #: Of one student's files, a later one has a larger number.
    time: float = 0

    @property
    def path(self) -> str:
        return "/".join(self.parts)


def is_archive(name: str) -> bool:
    return bool(_ARCHIVE.search(name))


def archive_stem(name: str) -> str:
    return _ARCHIVE.sub("", name)


def folder_items(top: Path) -> list[Item]:
    """List everything under a folder, except junk and virtual environments."""
    items = []
    for directory, folders, files in os.walk(top):
        folders[:] = [name for name in sorted(folders) if not is_left_out(Path(directory, name))]
        parts = Path(directory).relative_to(top).parts
        items += [Item((*parts, name), None) for name in folders]
        for name in sorted(files):
            file = Path(directory, name)
            if is_left_out(file):
                continue
            item = Item((*parts, name), partial(io.FileIO, file))
            try:
                # A link in a student's repository could lead to a classmate's files, or the marks.
                if parts and not file.resolve().is_relative_to(top.joinpath(parts[0]).resolve()):
                    continue
                if file.is_file() or not file.exists():
                    items.append(item._replace(time=file.stat().st_mtime))
            except (OSError, RuntimeError):
                # A broken link is listed too, so that the failure to read it is reported.
                items.append(item)
    return _without_junk(items)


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
        opener = None if is_folder else partial(archive.open, member)
        yield Item(_safe_parts(name), opener, time.mktime((*member.date_time, 0, 0, -1)))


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
            yield Item(_safe_parts(member.name), opener, member.mtime)


def _safe_parts(name: str) -> tuple[str, ...]:
    """Split a path, and drop ``..`` and drives, so that it stays inside the scratch folder."""
    parts = re.split(r"[/\\]", re.sub(r'[:*?"<>|\0-\x1f\ud800-\udfff]', "_", name))
    return tuple(part for part in parts if part.strip(". "))


def _without_junk(members: Iterable[Item]) -> list[Item]:
    """Leave out hidden files, caches, virtual environments and the results of tournaments."""
    items = [item for item in members if item.parts and not any(map(is_junk, item.parts))]
    environments = {
        item.parts[: item.parts.index(mark)]
        for item in items
        for mark in _ENVIRONMENT_MARKS
        if mark in item.parts
    }
    # "python -m venv ." turns a student's own folder into an environment, which must still count.
    with_scripts = {item.parts[:-1] for item in items if is_script(item.parts[-1])}
    ignored = environments - with_scripts
    ignored |= {(*top, name) for top in environments for name in _ENVIRONMENT_FOLDERS}
    ignored |= {item.parts[:-1] for item in items if item.parts[-1] == "tournament.json"}
    return [
        item
        for item in items
        if not any(item.parts[: depth + 1] in ignored for depth in range(len(item.parts)))
    ]
