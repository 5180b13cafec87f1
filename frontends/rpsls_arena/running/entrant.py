"""A bot in a tournament, with everything that a worker needs to run it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha256
from pathlib import Path, PurePosixPath
from typing import Any

from rpsls._plugins.hooks import BotSpec

BUILT_IN = "built-in"


@dataclass(frozen=True)
class Entrant:
    """A bot, its files, and whose it is."""

    name: str
    #: None until the file has been loaded, unless the user forced a format.
    format: str | None = None
    #: None for a bot that was entered by name.
    path: Path | None = None
    #: The function or class to use, if it was entered as ``FILE:FUNCTION``.
    function: str | None = None
    #: Whether the file was found in a folder, where it may be only a helper.
    in_folder: bool = False
    source: bytes = field(default=b"", repr=False)
    #: The other files that go into its scratch folder, by their paths there.
    helpers: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    #: Whether it should be forked from a process that has already imported numpy.
    uses_numpy: bool = False
    #: What its first process compiled or translated, for the later ones. It is not read here.
    build: bytes = field(default=b"", repr=False)
    #: The folders that hold the entrants and the results, which it must not be able to read.
    private: tuple[str, ...] = ()
    #: The student's other files that may be bots, best first. One stands in if this is no bot.
    others: tuple["Entrant", ...] = field(default=(), repr=False)
    #: Why it could not be read.
    problem: str | None = None
    #: Whose it is, if it came in a class's download.
    student: str = ""
    student_id: str = ""
    late: bool = False
    #: Its path among its own files, such as "src/bot.py".
    file: str = ""
    #: Advice for its author, such as which of their bots were not entered.
    tips: tuple[str, ...] = ()
    #: Its language, if it was not run because that is not available.
    missing: str = ""
    #: If the bot is a function, ``source`` is its pickle and this is the path to import from.
    pickled: Sequence[str] = ()
    #: The bot, if another plugin made it from the file.
    spec: BotSpec | None = None
    #: Whether it gets a row in the standings.
    competes: bool = True
    #: Whether it is one of the opponents that were given to ``--against``.
    in_field: bool = False
    #: Messages for the user about the folder or archive that it came in.
    notes: tuple[str, ...] = field(default=(), repr=False)

    def __getstate__(self) -> dict[str, Any]:
        # A Linux worker cannot unpickle a Windows path, and needs only the last two names.
        path = PurePosixPath(*self.path.parts[-2:]) if self.path else None
        return {**vars(self), "path": path, "notes": (), "others": ()}

    @property
    def needs_a_process(self) -> bool:
        """Whether it runs in a process of its own. Built-in and plugin bots run in the worker."""
        return self.path is not None and self.spec is None

    @property
    def digest(self) -> str:
        """A hash that changes when the bot's file, or a file that it uses, is edited."""
        # This hashes the repr of a tuple of four. Stored tournaments hold it, so it cannot change.
        digest = sha256(f"({self.format!r}, {self.function!r}, {self.source!r}, ".encode())
        digest.update(_repr_of_files(tuple(sorted(self.helpers.items()))))
        # Such a script used to run as Python 3 where it could, and then played other moves.
        digest.update(b"2)" if self.format == "rpscontest" else b")")
        return digest.hexdigest()[:16]


# This is slow for large data, which one student's bots often share.
@lru_cache(maxsize=1)
def _repr_of_files(files: tuple[tuple[str, bytes], ...]) -> bytes:
    return repr(list(files)).encode()
