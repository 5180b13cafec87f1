"""Writing files: whole or not at all, safe from a power cut, and never over someone else's."""

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from itertools import count
from pathlib import Path

from rpsls._engine.errors import FileError


def write_text(
    path: Path,
    text: str | bytes,
    is_ours: Callable[[bytes], bool] = lambda contents: False,
    tell: Callable[[str], None] | None = None,
    *,
    sync: bool = True,
) -> None:
    """Write a file in one step, and return once it is on the disk. Every writer uses this.

    Args:
        path: The file, which may exist already.
        text: Its new contents.
        is_ours: Says whether the present contents are as rpsls wrote them, and may be replaced.
        tell: With this, any other contents are kept beside the file, as NAME.1.EXT and so on, and
            it is called with a message that says so. Without it, the write is refused.
        sync: Whether to wait for the disk. Turn it off only for a file that can be made again.

    Raises:
        FileError: If the write fails or is refused. The file is then as it was.
    """
    data = text if isinstance(text, bytes) else encoded(text)
    try:
        if path.exists() and not path.is_file():
            # A device or a pipe, such as /dev/stdout, must not be replaced by a file.
            path.write_bytes(data)
            return
        present = path.read_bytes() if path.exists() else b""
        must_keep = present not in (b"", data) and not is_ours(present)
        if must_keep and not tell:
            raise FileError(
                f"{path} already exists, and was left alone: rpsls did not write it, or it has "
                "been changed since. Choose another name."
            )
        check_writable(path)
        if must_keep and tell:
            kept = _place_for_copy(path, present)
            _replace(kept, present, like=path, sync=True)
            tell(f"What was in {path} is kept in {kept}.")
        _replace(path.resolve(), data, like=path, sync=sync)
    except (OSError, ValueError) as error:
        raise cannot_write(path, error) from None


def encoded(text: str) -> bytes:
    """Return the bytes that ``write_text`` writes for this text."""
    return text.encode("utf-8", "backslashreplace")


def check_writable(path: Path) -> None:
    """Raise FileError if the file, or the folder that it is in, is read-only."""
    # A rename ignores the target's permissions.
    if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise FileError(f"Cannot write {path}. It is read-only.")
    if path.exists() and not os.access(path.resolve().parent, os.W_OK):
        raise FileError(f"Cannot write {path}. Its folder is read-only.")


def _place_for_copy(path: Path, contents: bytes) -> Path:
    """Return a free name, or the copy that is left from a write that failed or was killed."""
    names = (path.with_name(f"{path.stem}.{number}{path.suffix}") for number in count(1))
    return next(
        name
        for name in names
        if not os.path.lexists(name)
        or (name.is_file() and not name.is_symlink() and name.read_bytes() == contents)
    )


def _replace(path: Path, data: bytes, like: Path, *, sync: bool) -> None:
    """Put the data at the path, with the permissions of ``like`` if that exists."""
    temporary = path.with_name(f".rpsls-{os.urandom(6).hex()}.tmp")
    try:
        with temporary.open("wb") as file:
            if like.exists():
                temporary.chmod(stat.S_IMODE(like.stat().st_mode))
            file.write(data)
            if sync:
                file.flush()
                os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        with suppress(OSError):
            temporary.unlink()
    if sync:
        _sync_folder(path.parent)


def _sync_folder(path: Path) -> None:
    """Put the folder's list of names on the disk. Windows and some file systems cannot."""
    with suppress(OSError):
        folder = os.open(path, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def make_folder(path: Path) -> None:
    """Make the folder and any that are missing above it, or raise FileError."""
    try:
        missing = [folder for folder in (path, *path.parents) if not folder.exists()]
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(f"Cannot make the folder {path}. {error.strerror}.") from None
    for folder in missing:
        _sync_folder(folder.parent)


def cannot_write(path: Path, error: Exception) -> FileError:
    """Return a FileError that explains why the file could not be written."""
    if isinstance(error, FileNotFoundError) and not path.parent.exists():
        return FileError(f"Cannot write {path}. The folder {path.parent} does not exist.")
    return FileError(f"Cannot write {path}. {getattr(error, 'strerror', None) or error}.")


@contextmanager
def exclusive_lock(path: Path, busy_message: str) -> Iterator[None]:
    """Lock a file or a folder. If it is already locked, raise a FileError with ``busy_message``.

    The operating system releases the lock when the process ends, even if it is killed.
    """
    import tempfile

    from filelock import FileLock, Timeout

    target = path.resolve()
    lock_path = target / ".lock"
    # Locking empties a file, so a .lock with anything in it, which is not ours, cannot be used.
    if not target.is_dir() or (lock_path.is_file() and lock_path.stat().st_size):
        # A killed process leaves its lock file behind, so keep that out of the user's folder.
        digest = sha256(os.fsencode(os.path.normcase(target))).hexdigest()[:16]
        lock_path = Path(tempfile.gettempdir(), f"rpsls-{digest}.lock")
    lock = FileLock(lock_path, thread_local=False)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise FileError(f"{busy_message} Wait for it to end, or choose another.") from None
    except (OSError, NotImplementedError):
        # Some file systems cannot lock files, so carry on without a lock.
        pass
    try:
        yield
    finally:
        with suppress(OSError):
            lock.release()
