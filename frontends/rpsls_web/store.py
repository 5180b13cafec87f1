"""Keeps rooms in SQLite, so that they outlast the server and need not stay in its memory.

Several servers may share a file. A server reads a room only when its code is asked for, and owns
the room from then on. It never touches another server's rooms, except to delete expired ones.
"""

import logging
import secrets
import sqlite3
import time
import weakref
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from rpsls import RpslsError
from rpsls_web import format_1
from rpsls_web.errors import Unavailable, UnusableStore

FORMAT = 2
_APPLICATION_ID = int.from_bytes(b"rpsl")
_OPENING_SECONDS = 5
#: Long enough for another server to finish a commit. Players wait this long before they are warned.
_LOCK_SECONDS = 1
#: The rest of the store's size is left for the rooms that exist to grow into.
_SHARE_FOR_NEW_ROOMS = 0.9
_DAMAGE_CODES = (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_SCHEMA = f"""
CREATE TABLE rooms (
  code TEXT PRIMARY KEY, owner TEXT NOT NULL, expires REAL NOT NULL, state TEXT NOT NULL,
  sitting TEXT NOT NULL, previous TEXT);
CREATE INDEX expiry ON rooms (expires);
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT};
"""
#: For each format, a query that fails if any of its columns is missing.
_PROBES = {1: format_1.PROBE, 2: "SELECT code, owner, expires, state, sitting, previous FROM rooms"}
# Every save changes the expiry, so a room that was played on elsewhere is not overwritten.
_WRITE = """
INSERT INTO rooms VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (code) DO UPDATE SET
  owner = excluded.owner, expires = excluded.expires, state = excluded.state,
  sitting = excluded.sitting, previous = excluded.previous
WHERE owner = excluded.owner OR expires = ?
"""


class StoredRoom(NamedTuple):
    #: When it is to be removed, in seconds since 1970. Writing 0 removes it at once.
    expires: float
    #: The room's own state, such as its seats and its clock, as JSON.
    state: str
    #: What ``Sitting.to_json`` returned.
    sitting: str
    #: The record of the match before this one.
    previous: str | None


class Change(NamedTuple):
    code: str
    room: StoredRoom
    #: The expiry that the room had when this server read it, or None if it made the room.
    expiry_read: float | None


class Store:
    """One thread may read while another writes, and a read never waits for a write."""

    def __init__(self, path: Path, megabytes: float) -> None:
        self.path = path
        self._max_bytes = megabytes * 1e6
        #: This server's id, with which it marks its rooms.
        self._owner = secrets.token_hex(8)
        try:
            self._writer = _open(path)
            weakref.finalize(self, self._writer.close)
            pages = self._max_bytes // _value(self._writer, "PRAGMA page_size")
            self._writer.execute(f"PRAGMA max_page_count = {pages:.0f}")
            self._reader = _connect(path)
            weakref.finalize(self, self._reader.close)
        except (OSError, sqlite3.Error) as error:
            reason = getattr(error, "strerror", None) or error
            raise RpslsError(f"Cannot keep the rooms in {path}: {reason}.") from None
        # If the file is locked, the next write removes the expired rooms instead.
        with suppress(sqlite3.Error):
            self.write([])

    def read(self, code: str) -> StoredRoom | None:
        """Return a stored room, or None if there is none. Writing it makes it this server's."""
        row = self._read_row(
            "SELECT expires, state, sitting, previous FROM rooms WHERE code = ? AND expires > ?",
            code,
            time.time(),
        )
        return StoredRoom(*row) if row else None

    def is_full(self) -> bool:
        """Whether the store is too near its greatest size to take a new room."""
        (used,) = self._read_row(
            "SELECT (page_count - freelist_count) * page_size "
            "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
        )
        return bool(used >= self._max_bytes * _SHARE_FOR_NEW_ROOMS)

    def write(self, changes: Sequence[Change]) -> list[str]:
        """Write rooms and remove expired ones, in one commit that is on the disk when this returns.

        Return the codes of those that were not written, because another server has taken them.
        """
        taken = []
        with self._writer as database:
            database.execute("BEGIN IMMEDIATE")
            # This comes first, so that a full store can use the space.
            database.execute("DELETE FROM rooms WHERE expires < ?", (time.time(),))
            for code, room, expiry_read in changes:
                if not database.execute(_WRITE, (code, self._owner, *room, expiry_read)).rowcount:
                    taken.append(code)
            database.execute("DELETE FROM rooms WHERE expires = 0")
        return taken

    def _read_row(self, query: str, *values: object) -> Any:
        try:
            return self._reader.execute(query, values).fetchone()
        except sqlite3.Error as error:
            logging.getLogger("rpsls_web").error("Cannot read %s: %s.", self.path, error)
            raise Unavailable(
                "The server cannot read its saved rooms just now. Try again in a moment."
            ) from None


def _open(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(parents=True, exist_ok=True)
    # SQLite gives the files beside it the same mode.
    with suppress(FileExistsError):
        path.touch(0o600, exist_ok=False)
    # When two servers switch a new file to WAL at once, SQLite fails one without waiting.
    deadline = time.monotonic() + _OPENING_SECONDS
    while True:
        try:
            if problem := _problem_with(path):
                raise UnusableStore(
                    f"Cannot keep the rooms in {path}: it {problem}. It has been left as it is."
                )
            return _prepare(path)
        except sqlite3.OperationalError as error:
            if _error_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
        time.sleep(0.01)


def _connect(path: Path, mode: str = "rw") -> sqlite3.Connection:
    # A mounted app is made on one thread and served on another.
    return sqlite3.connect(
        f"{path.absolute().as_uri()}?mode={mode}",
        uri=True,
        timeout=_LOCK_SECONDS,
        check_same_thread=False,
        isolation_level=None,
    )


def _problem_with(path: Path) -> str | None:
    """Say why the file cannot be used, unless it is empty or a sound store. This writes nothing."""
    damaged = "is damaged, or is not a store of rooms"
    # SQLite takes a file of one byte for an empty database.
    if path.stat().st_size == 1:
        return damaged
    # A connection that may write would merge a journal into the file. One that may not would leave
    # new, empty journals behind.
    has_journal = any(Path(f"{path.resolve()}{end}").exists() for end in ("-wal", "-journal"))
    try:
        with closing(_connect(path, "ro" if has_journal else "rw")) as database:
            # One transaction, as another server may be making the tables.
            database.execute("BEGIN")
            maker = _value(database, "PRAGMA application_id")
            version = _value(database, "PRAGMA user_version")
            if not (maker or version or _value(database, "SELECT count(*) FROM sqlite_master")):
                return None
            if maker != _APPLICATION_ID:
                return "is another program's database"
            if version > FORMAT:
                return "is from a newer rpsls"
            if version not in _PROBES or _value(database, "PRAGMA quick_check") != "ok":
                return damaged
            database.execute(f"{_PROBES[version]} LIMIT 0")
    # SQLite's complaint quotes the damaged schema, which Python may then fail to decode.
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        if _error_code(error) in _DAMAGE_CODES:
            return damaged
        raise
    return None


def _prepare(path: Path) -> sqlite3.Connection:
    """Connect to an empty file or a store, and bring it to the current format."""
    database = _connect(path)
    try:
        path.chmod(0o600)
        # Without fullfsync, a Mac leaves a commit in the drive's cache.
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
            "PRAGMA secure_delete = ON"
        )
        if _value(database, "PRAGMA user_version") < FORMAT:
            with database:
                database.execute("BEGIN IMMEDIATE")
                # Another server may have got there first.
                scripts = {0: _SCHEMA, 1: format_1.BEFORE + _SCHEMA + format_1.AFTER, FORMAT: ""}
                for statement in scripts[_value(database, "PRAGMA user_version")].split(";"):
                    database.execute(statement)
    except BaseException:
        database.close()
        raise
    return database


def _value(database: sqlite3.Connection, query: str) -> Any:
    return database.execute(query).fetchone()[0]


def _error_code(error: Exception) -> int:
    """Return SQLite's primary result code, without the detail that the higher bits add."""
    code: int = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR)
    return code & 0xFF
