"""All the rooms, by their codes. They live in memory alone."""

import asyncio
import secrets
import time

from rpsls import RpslsError, Sitting
from rpsls_web.limits import Limits
from rpsls_web.menu import FILE_MARK, HUMAN, Menu
from rpsls_web.room import Room

_CODE_BYTES = 12


class Lobby:
    def __init__(self, menu: Menu, limits: Limits) -> None:
        self.menu = menu
        self.limits = limits
        self.rooms: dict[str, Room] = {}
        self._timers: dict[str, asyncio.TimerHandle] = {}

    def adopt(self, sitting: Sitting) -> str:
        """Make a room that never expires, as the host's own must not."""
        bot = self.menu.bot if sitting.against == HUMAN else sitting.against
        code = secrets.token_urlsafe(_CODE_BYTES)
        self.rooms[code] = Room(sitting, bot, self.menu, self.limits)
        return code

    def open_room(self) -> str:
        if len(self.rooms) >= self.limits.rooms:
            self._make_space()
        menu = self.menu
        sitting = Sitting(
            menu.games[0],
            against=None if menu.bot.startswith(FILE_MARK) else menu.bot,
            best_of=menu.length.best_of,
            rounds=menu.length.rounds,
            catalogue=menu.catalogue,
        )
        code = self.adopt(sitting)
        self._watch(code)
        return code

    def _make_space(self) -> None:
        """The room that has stood empty longest gives way, once its grace time is over."""
        empty = [code for code in self._timers if not self.rooms[code].guests]
        oldest = min(empty, key=lambda code: self.rooms[code].last_used, default=None)
        if oldest is None or self._unused_for(oldest) < self.limits.grace_seconds:
            raise RpslsError(f"All {self.limits.rooms:,} rooms are in use. Try again later.")
        self._close(oldest)

    def _watch(self, code: str) -> None:
        # A timer to each room, since a mounted app is told of no start-up to begin a sweep from.
        limits = self.limits
        allowed = limits.idle_seconds if self.rooms[code].guests else limits.empty_seconds
        if (left := allowed - self._unused_for(code)) > 0:
            wait = min(left, limits.empty_seconds, limits.idle_seconds)
            self._timers[code] = asyncio.get_running_loop().call_later(wait, self._watch, code)
        else:
            self._close(code)

    def _unused_for(self, code: str) -> float:
        return time.monotonic() - self.rooms[code].last_used

    def _close(self, code: str) -> None:
        if timer := self._timers.pop(code, None):
            timer.cancel()
        self.rooms.pop(code).close("This room was closed because nobody was using it.")
