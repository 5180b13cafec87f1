"""Writes changed rooms to the store, many in each commit, while the event loop goes on."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from rpsls_web.room import Room
from rpsls_web.store import Change, Store
from rpsls_web.stored_room import to_stored

_RETRY_SECONDS = 0.2
#: The pause after a commit. Without it, a quick disk would get a commit for nearly every move.
_GATHER_SECONDS = 0.005
_log = logging.getLogger("rpsls_web")


class Saver:
    """The rooms that change during one commit all go in the next, and share its wait for the disk.

    If a commit fails, play goes on, and its rooms are marked ``unsaved`` until one succeeds.
    """

    def __init__(self, store: Store, on_taken: Callable[[str], None]) -> None:
        self._store = store
        #: Called with the code of a room that another server has taken.
        self._on_taken = on_taken
        self._thread = ThreadPoolExecutor(1)
        self._waiting: dict[str, Room] = {}
        self._writing: dict[str, Room] = {}
        self._next_commit = asyncio.Event()
        self._task: asyncio.Task[None] | None = None
        self._is_wanted = False
        self._is_failing = False

    def save(self, code: str, room: Room) -> None:
        """Put a room in the next commit. That removes it from the store if it is closed."""
        self._waiting[code] = room
        if self._is_failing:
            room.unsaved = True
        else:
            room.commit = self._next_commit
        self.commit_soon()

    def commit_soon(self) -> asyncio.Event:
        """Return an event that is set when the next commit has succeeded or failed."""
        if not self._task or self._task.done():
            self._task = asyncio.create_task(self._run())
        self._is_wanted = True
        return self._next_commit

    def is_saving(self, code: str) -> bool:
        return code in self._waiting or code in self._writing

    async def _run(self) -> None:
        while self._is_wanted or self._waiting:
            self._is_wanted = False
            self._writing, self._waiting = self._waiting, {}
            commit, self._next_commit = self._next_commit, asyncio.Event()
            try:
                await self._commit()
            finally:
                self._writing = {}
                commit.set()
            await asyncio.sleep(_RETRY_SECONDS if self._is_failing else _GATHER_SECONDS)

    async def _commit(self) -> None:
        changes = []
        for code, room in self._writing.items():
            try:
                changes.append(Change(code, to_stored(room), room.expiry_read))
            except Exception as error:
                # A plugin's game that cannot be written must not hold up the other rooms.
                if not room.unsaved:
                    _log.error("A room cannot be saved: %s", error)
                room.mark_unsaved(True)
        try:
            taken = await asyncio.wrap_future(self._thread.submit(self._store.write, changes))
        except Exception as error:
            self._fail(error)
            return
        self._is_failing = False
        for change in changes:
            self._writing[change.code].mark_unsaved(False)
        for code in taken:
            self._waiting.pop(code, None)
            self._on_taken(code)
        # Some of these changed while the store was failing, so their guests are not waiting yet.
        for room in self._waiting.values():
            room.commit = self._next_commit

    def _fail(self, error: Exception) -> None:
        if not self._is_failing:
            _log.error("The rooms are not being saved in %s: %s.", self._store.path, error)
        self._is_failing = True
        # A closed room is left to expire, or a long failure would keep them all in memory.
        rooms = self._writing | self._waiting
        self._waiting = {code: room for code, room in rooms.items() if not room.close_reason}
        for room in self._waiting.values():
            room.mark_unsaved(True)
