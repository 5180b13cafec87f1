"""Keeping two programs from writing over each other's work."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from rpsls._engine.errors import FileError


@contextmanager
def sole_use(path: Path, refusal: str) -> Iterator[None]:
    """The system lets go of the lock when its process ends, however that happens."""
    from filelock import FileLock, Timeout

    target = path.resolve()
    # A file's lock is kept elsewhere, so that a kill leaves no litter beside it.
    mark = sha256(os.fsencode(os.path.normcase(target))).hexdigest()[:16]
    place = (
        target / ".lock" if target.is_dir() else Path(tempfile.gettempdir(), f"rpsls-{mark}.lock")
    )
    lock = FileLock(place, thread_local=False)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise FileError(f"{refusal} Wait for it to end, or choose another.") from None
    except (OSError, NotImplementedError):
        # Where there are no locks, the work is still worth doing.
        pass
    try:
        yield
    finally:
        with suppress(OSError):
            lock.release()
