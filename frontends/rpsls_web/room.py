"""A room: two seats, any watchers, and the one match that the server holds for them."""

import asyncio
import time

from rpsls import IllegalMove, Length, Match, RpslsError, Sitting
from rpsls.present.text import one_line
from rpsls_web.computer import Computer
from rpsls_web.limits import Limits
from rpsls_web.menu import FILE_MARK, HUMAN, AnyGame, Menu
from rpsls_web.seats import Guest, Seat

_MOST_NAME_LENGTH = 20


class Room:
    def __init__(self, sitting: Sitting, bot: str, menu: Menu, limits: Limits) -> None:
        self.sitting, self.bot, self.menu, self.limits = sitting, bot, menu, limits
        # A bot from a file takes a process, so only the room that was opened with it may have it.
        self._own_bot = bot
        self._resumed = sitting.match if sitting.match.has_begun else None
        # A downloaded record shows its seed, which must say nothing about the next match's.
        sitting.hide_seeds()
        self.guests: list[Guest] = []
        self.seats: list[Seat | None] = [None, None]
        self.match_number = 1
        self.last_used = time.monotonic()
        self.computer = Computer(sitting, bot, self.is_covered, self._changed)
        self._previous: Match | None = None

    @property
    def match(self) -> Match:
        return self.sitting.match

    @property
    def finished_match(self) -> Match | None:
        """The latest match whose secrets no longer matter."""
        return self.match if self.match.outcome else self._previous

    def seat_of(self, guest: Guest) -> int | None:
        return next((n for n, seat in enumerate(self.seats) if seat and seat.guest is guest), None)

    def is_here(self, number: int) -> bool:
        return bool((seat := self.seats[number]) and seat.guest)

    def is_covered(self, number: int) -> bool:
        """Whether the computer plays this seat now. It never stands in against nobody."""
        if self.match.bots[number]:
            return True
        seat = self.seats[number]
        if seat is None and self.match is self._resumed:
            return False
        return not (seat and (seat.guest or seat.grace)) and self.is_here(1 - number)

    def ticket(self, number: int) -> str:
        """Names the move that a seat owes, so that a second click cannot become the next move."""
        return f"{self.match_number}.{self.match.moves_made(number)}"

    def join(self, guest: Guest, token: str, spare_token: str) -> None:
        """The spare is from another tab of the browser, so it takes only a seat left vacant."""
        guest.name = _tidy(guest.name)
        taken = [seat for seat in self.seats if seat]
        for seat in taken:
            if seat.opens_to(token) or (seat.opens_to(spare_token) and not seat.guest):
                if seat.guest:
                    self.guests.remove(seat.guest)
                    seat.guest.dismiss("Your seat is now open in another tab or window.")
                seat.guest = guest
                seat.end_grace()
                break
        else:
            # A player who opens their own link again must not unseat the computer by accident.
            if None in self.seats and not any(seat.opens_to(spare_token) for seat in taken):
                self._seat(guest)
            elif sum(self.seat_of(each) is None for each in self.guests) >= self.limits.watchers:
                raise RpslsError(f"This room is full: it has {self.limits.watchers} watchers.")
        self.guests.append(guest)
        self._used()

    def part(self, guest: Guest) -> None:
        if guest not in self.guests:
            return
        self.guests.remove(guest)
        for seat in filter(None, self.seats):
            if seat.guest is guest:
                seat.guest = None
                loop = asyncio.get_running_loop()
                seat.grace = loop.call_later(self.limits.grace_seconds, self._grace_ended, seat)
        self._used()

    def move(self, guest: Guest, ticket: str, text: str) -> None:
        number = self._player(guest)
        if ticket != self.ticket(number):
            raise IllegalMove("That move came too late: you had already made one.")
        self.sitting.submit(number, text)
        self._used()

    def rename(self, guest: Guest, name: str) -> None:
        guest.name = _tidy(name)
        for seat in filter(None, self.seats):
            if seat.guest is guest:
                seat.name = guest.name
        self._used()

    def reset(self, guest: Guest, match_number: int) -> None:
        number = self._player(guest)
        # When both players press Rematch, the second must not wipe out the new match.
        if match_number == self.match_number:
            self._restart(f"{self.match.names[number]} started a new match.", guest)

    def configure(self, guest: Guest, game: int, bot: str, length: int) -> None:
        if self._player(guest) != 0:
            raise RpslsError("Only the room's maker can change the game.")
        if bot.startswith(FILE_MARK) and bot != self._own_bot:
            raise RpslsError("That bot plays only in the host's own room.")
        chosen, self.bot, how_long = self.menu.choose(game, bot, length)
        self._restart(f"{self.match.names[0]} changed the game.", guest, (chosen, how_long))

    def sit(self, guest: Guest) -> None:
        if self.seat_of(guest) is not None or None not in self.seats:
            raise RpslsError("There is no empty seat for you.")
        self._seat(guest)
        self._used()

    def stand(self, guest: Guest) -> None:
        if self._player(guest) == 0:
            raise RpslsError("The room's maker keeps the first seat.")
        self.seats[1] = None
        self._restart(f"{self.match.names[1]} gave up the seat. The score starts afresh.", guest)

    def close(self, reason: str) -> None:
        self.computer.stop()
        for seat in filter(None, self.seats):
            seat.end_grace()
        guests, self.guests = self.guests, []
        for guest in guests:
            guest.dismiss(reason)

    def _player(self, guest: Guest) -> int:
        number = self.seat_of(guest)
        if number is None:
            raise RpslsError("You are watching. Only the two players can do that.")
        return number

    def _seat(self, guest: Guest) -> None:
        number = self.seats.index(None)
        self.seats[number] = Seat(guest, guest.name)
        if self.match.bots[number] or self.computer.has_stood_in:
            name = guest.name or "A friend"
            self._restart(f"{name} took the second seat. The score starts afresh.", guest)

    def _grace_ended(self, seat: Seat) -> None:
        seat.end_grace()
        self._changed()

    def _restart(self, news: str, cause: Guest, to: tuple[AnyGame, Length] | None = None) -> None:
        old = self.match
        game, length = to or (old.game, old.length)
        against = HUMAN if self.seats[1] else self.bot
        self.sitting.change(game, against=against, best_of=length.best_of, rounds=length.rounds)
        if old.has_begun:
            self._previous = old
        self.match_number += 1
        self.computer.stop()
        self.computer = Computer(self.sitting, self.bot, self.is_covered, self._changed)
        for guest in self.guests:
            if guest is not cause:
                guest.notify(news)
        self._used()

    def _used(self) -> None:
        self.last_used = time.monotonic()
        recorded = self.match.names if self.match is self._resumed else ("", "")
        seated = zip(self.seats, recorded, strict=True)
        self.sitting.rename(*((seat and seat.name) or name for seat, name in seated))
        self._changed()

    def _changed(self) -> None:
        self.computer.act()
        for guest in self.guests:
            guest.refresh()


def _tidy(name: str) -> str:
    return one_line(name)[:_MOST_NAME_LENGTH].strip()
