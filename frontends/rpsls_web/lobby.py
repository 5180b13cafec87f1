"""All the rooms, by their codes: in memory, and in the store if there is one."""

import asyncio
import logging
import secrets
import time
from collections.abc import Sequence
from functools import partial

from rpsls import Sitting
from rpsls_web.errors import Unavailable
from rpsls_web.limits import Limits
from rpsls_web.menu import FILE_BOT_PREFIX, HUMAN, Menu
from rpsls_web.room import Room
from rpsls_web.saving import Saver
from rpsls_web.store import Store, StoredRoom
from rpsls_web.stored_room import PLAYED_SECONDS, restore

_CODE_BYTES = 12
#: A room outlasts its limit by at most this share of it.
_SWEEP_SHARE = 0.1
_MIN_SWEEP_SECONDS = 0.05
_CLOSED = "This room was closed because nobody was using it."
_KEPT = "Nobody has played here for a while. Your match is kept, so you can try this room again."


class Lobby:
    """Opens rooms, finds them by code, and puts away or closes those that are not being used."""

    def __init__(self, menu: Menu, limits: Limits, store: Store | None = None) -> None:
        self.menu = menu
        self.limits = limits
        self._store = store
        self._saver = store and Saver(
            store, partial(self._unload, reason="This room has moved to another server.")
        )
        #: The addresses at which other devices may reach this server, likeliest first.
        self.addresses: Sequence[str] = ()
        self._rooms: dict[str, Room] = {}
        self._next_sweep: asyncio.TimerHandle | None = None

    async def open_host_room(self, sitting: Sitting) -> tuple[str, list[str]]:
        """Open the room whose link the command prints. It does not expire while the server runs.

        Return its code and, if the match is a resumed one, the token for each person's seat.
        """
        code, room = self._new_room(sitting, is_host_room=True)
        tokens = room.seats.reserve(room.given_names() if sitting.match.has_begun else {})
        await room.saved()
        return code, tokens

    async def open_room(self) -> str:
        """Open a new room and return its code. Raise ``Unavailable`` if there is no space."""
        await self._make_space_in_store()
        self._make_space(self.limits.grace_seconds)
        menu = self.menu
        sitting = Sitting(
            menu.first_game,
            against=None if menu.bot.startswith(FILE_BOT_PREFIX) else menu.bot,
            best_of=menu.length.best_of,
            rounds=menu.length.rounds,
            catalogue=menu.catalogue,
        )
        code, room = self._new_room(sitting, is_host_room=False)
        await room.saved()
        return code

    def room(self, code: str) -> Room | None:
        """Return the room with this code, from memory or the store, or None if there is none.

        Raise ``Unavailable`` if the store fails, or there is no space for the room in memory.
        """
        # A room that has left memory and is still being saved is being removed from the store.
        is_stored = code not in self._rooms and code.isascii() and not self._is_saving(code)
        if is_stored and self._store and (stored := self._store.read(code)):
            self._restore(code, stored)
        return self._rooms.get(code)

    def _new_room(self, sitting: Sitting, *, is_host_room: bool) -> tuple[str, Room]:
        bot = self.menu.bot if sitting.against == HUMAN else sitting.against
        code = secrets.token_urlsafe(_CODE_BYTES)
        room = Room(sitting, bot, self.menu, self.limits, is_host_room=is_host_room)
        self._add(code, room)
        return code, room

    def _restore(self, code: str, stored: StoredRoom) -> None:
        try:
            room = restore(stored, self.menu, self.limits)
        except Exception as error:
            logging.getLogger("rpsls_web").error("A stored room cannot be restored: %s", error)
            return
        # Players who come back go before any room that nobody is in, however new.
        self._make_space(0)
        self._add(code, room)

    def _add(self, code: str, room: Room) -> None:
        self._rooms[code] = room
        if self._saver:
            room.save = partial(self._saver.save, code, room)
            room.save()
        # A mounted app gets no start-up event, so the first room begins the sweeps.
        if not self._next_sweep:
            self._sweep_later()

    def _make_space(self, empty_for: float) -> None:
        """At the limit, put away the room that matters least, of those empty for long enough."""
        if len(self._rooms) < self.limits.rooms:
            return

        def importance(code: str) -> tuple[bool, bool, float]:
            room = self._rooms[code]
            # A stored match loses nothing by leaving memory, so no newer room is closed for it.
            if self._store:
                return False, False, room.last_used
            return room.is_under_way, room.was_played_in, room.last_used

        code = min(self._spare_rooms(empty_for), key=importance, default=None)
        if code is None:
            raise Unavailable(f"All {self.limits.rooms:,} rooms are in use. Try again later.")
        self._put_away(code)

    async def _make_space_in_store(self) -> None:
        if not (self._store and self._saver and self._store.is_full()):
            return
        for code in self._spare_rooms(self.limits.grace_seconds):
            if not self._rooms[code].was_played_in:
                self._put_away(code)
        # The commit removes those, and any that have expired.
        await self._saver.commit_soon().wait()
        if self._store.is_full():
            raise Unavailable("The server has no space to keep another room. Try again later.")

    def _spare_rooms(self, empty_for: float) -> list[str]:
        """Return the codes of the empty rooms that may give way to another."""
        spare = []
        for code, room in self._rooms.items():
            if room.seats.guests or self._must_stay(code):
                continue
            would_be_lost = room.is_under_way and not self._store
            if self._unused_for(code) >= (
                self.limits.empty_seconds if would_be_lost else empty_for
            ):
                spare.append(code)
        return spare

    def _sweep_later(self) -> None:
        seconds = min(self.limits.empty_seconds, self.limits.idle_seconds) * _SWEEP_SHARE
        self._next_sweep = asyncio.get_running_loop().call_later(
            max(seconds, _MIN_SWEEP_SECONDS), self._sweep
        )

    def _sweep(self) -> None:
        """Put away the rooms that have not been used for too long."""
        self._sweep_later()
        for code, room in list(self._rooms.items()):
            guests = room.seats.guests
            limit = self.limits.idle_seconds if guests else self.limits.empty_seconds
            if self._unused_for(code) < limit or self._must_stay(code):
                continue
            if room.is_under_way and not self._store and self._unused_for(code) < PLAYED_SECONDS:
                # Memory is the only place for this match, so it stays until the space is needed.
                for guest in guests:
                    guest.dismiss(_KEPT)
            else:
                self._put_away(code)

    def _unused_for(self, code: str) -> float:
        return time.monotonic() - self._rooms[code].last_used

    def _is_saving(self, code: str) -> bool:
        return bool(self._saver and self._saver.is_saving(code))

    def _must_stay(self, code: str) -> bool:
        room = self._rooms[code]
        return room.is_host_room or (room.was_played_in and self._is_saving(code))

    def _put_away(self, code: str) -> None:
        """Take a room out of memory. It stays in the store only if anything was played in it."""
        room = self._rooms[code]
        is_kept = self._store and room.was_played_in and not room.unsaved
        self._unload(code, _KEPT if is_kept else _CLOSED)
        if self._saver and not room.was_played_in:
            self._saver.save(code, room)

    def _unload(self, code: str, reason: str) -> None:
        if room := self._rooms.pop(code, None):
            room.close(reason)
