"""A room: two seats, any watchers, and the one match that the server holds for them.

A match belongs to the people who began it, so any change of who is seated starts a new one.
"""

import asyncio
import time
from collections.abc import Callable

from rpsls import IllegalMove, Length, Match, RpslsError, Sitting
from rpsls.present.text import one_line
from rpsls_web.clock import Clock
from rpsls_web.computer import Computer
from rpsls_web.guest import Guest
from rpsls_web.limits import Limits
from rpsls_web.menu import FILE_BOT_PREFIX, HUMAN, AnyGame, Menu
from rpsls_web.seats import Seat, Seats

_MAX_NAME_LENGTH = 20
_NEW_SCORE = "The score starts again."
NO_OPPONENT = "Waiting for a friend to take the second seat."


class Room:
    """One room. The methods that take a guest are the actions that a page can ask for.

    Each raises ``RpslsError``, with a message for that guest, if the action is not allowed.
    """

    def __init__(
        self, sitting: Sitting, bot: str, menu: Menu, limits: Limits, *, is_host_room: bool
    ) -> None:
        self.sitting = sitting
        #: The bot that plays an empty seat, and stands in for an absent player.
        self.bot = bot
        self.menu = menu
        self.limits = limits
        #: Whether this is the room whose link the command printed.
        self.is_host_room = is_host_room
        # A downloaded record shows its seed, which must say nothing about the next match's.
        sitting.hide_seeds()
        self.seats = Seats(limits, self._changed)
        self.computer = Computer(sitting, self.is_played_by_computer, self._changed)
        self.clock = Clock(menu.clock, self._on_timeout)
        self.match_number = 1
        self.last_used = time.monotonic()
        self.previous_record: str | None = None
        #: The seat that last offered a rematch. See ``rematch_offer``.
        self.offered_by: int | None = None
        #: Called after every change, to ask for the room to be saved.
        self.save: Callable[[], None] = lambda: None
        #: Set when the commit that holds the latest change has succeeded or failed.
        self.commit: asyncio.Event | None = None
        #: Whether the latest save failed.
        self.unsaved = False
        #: The expiry that the room had in the store, if it was restored from there.
        self.expiry_read: float | None = None
        #: Why the room has left the server's memory, if it has.
        self.close_reason = ""

    @property
    def match(self) -> Match:
        return self.sitting.match

    @property
    def maker(self) -> int:
        """The seat of the player who runs the room: 0, unless a resumed match has a bot there."""
        return 1 if self.match.bots[0] else 0

    @property
    def turn(self) -> tuple[int, int]:
        return self.match_number, self.match.steps

    @property
    def is_under_way(self) -> bool:
        return self.match.has_begun and not self.match.outcome

    @property
    def was_played_in(self) -> bool:
        return self.match.has_begun or self.previous_record is not None

    @property
    def lacks_a_player(self) -> bool:
        """Whether the host asked for a match between two people, and the second has not come."""
        return None in self.seats.places and not any(self.match.bots)

    @property
    def rematch_offer(self) -> int | None:
        """The seat whose offer of a rematch stands, which it does only while its player is here."""
        offer = self.offered_by
        return offer if offer is not None and self.seats.is_here(offer) else None

    async def saved(self) -> None:
        """Wait until every change so far is on the disk, or the room is marked ``unsaved``."""
        if self.commit and not self.unsaved:
            await self.commit.wait()

    def mark_unsaved(self, unsaved: bool) -> None:
        if unsaved != self.unsaved:
            self.unsaved = unsaved
            self._refresh()

    def is_played_by_computer(self, number: int) -> bool:
        """Whether the computer plays this seat. It stands in only while the opponent is here."""
        if self.match.bots[number]:
            return True
        return self.seats.is_abandoned(number) and self.seats.is_here(1 - number)

    def can_free(self, number: int) -> bool:
        """Whether this player may free the other seat. The maker is given the grace time."""
        other = self.seats.places[1 - number]
        if number == self.maker:
            return bool(other and not other.guest)
        return self.seats.is_abandoned(self.maker)

    def ticket(self, number: int) -> str:
        """Return an id for the seat's next move, so that a second click cannot count as another."""
        return f"{self.match_number}.{self.match.moves_made(number)}"

    def given_names(self) -> dict[int, str]:
        """Return the people's names in a saved match, with "" for any who has the default."""
        names = self.match.names
        self.sitting.rename("", "")
        defaults, self.match.names = self.match.names, names
        return {
            seat: "" if names[seat] in defaults else names[seat] for seat in self.sitting.people
        }

    def join(self, guest: Guest) -> None:
        if self.close_reason:
            raise RpslsError(self.close_reason)
        guest.name = _clean_name(guest.name)
        if self.seats.admit(guest):
            self.sit(guest)
        self._mark_used()

    def leave(self, guest: Guest) -> None:
        if guest in self.seats.guests and not self.close_reason:
            self.seats.leave(guest)
            self._mark_used()

    def move(self, guest: Guest, ticket: str, text: str) -> None:
        number = self._require_opponent(guest)
        if ticket != self.ticket(number):
            raise IllegalMove("That move came too late: you had already made one.")
        self.sitting.submit(number, text)
        self._mark_used()

    def resign(self, guest: Guest) -> None:
        self.sitting.resign(self._require_opponent(guest))
        self._mark_used()

    def rename(self, guest: Guest, name: str) -> None:
        guest.name = _clean_name(name)
        guest.is_named = True
        for seat in self.seats.taken:
            if seat.guest is guest:
                seat.name = guest.name
        self._mark_used()

    def reset(self, guest: Guest) -> None:
        """Start a new match. When one between two people is over, both must ask for it."""
        number = self._require_player(guest)
        other = self.seats.places[1 - number]
        if self.match.outcome and other and other.claimed and self.rematch_offer != 1 - number:
            self.offered_by = number
            self._mark_used()
        else:
            self._start_match(f"{self.match.names[number]} started a new match.", guest)

    def configure(self, guest: Guest, game: str, bot: str, length: str, clock: int) -> None:
        """Start a match with other settings from the menu."""
        if self._require_player(guest) != self.maker:
            raise RpslsError("Only the room's maker can change the game.")
        # A bot from a file takes a process, so only the room that was opened with it may have it.
        if bot.startswith(FILE_BOT_PREFIX) and not self.is_host_room:
            raise RpslsError("That bot plays only in the host's own room.")
        if clock not in (self.clock.seconds, *self.menu.clocks):
            raise RpslsError("The host does not offer that clock.")
        game_and_length = self.menu.choose(game, bot, length)
        self.bot = bot
        self.clock.seconds = clock
        news = f"{self.match.names[self.maker]} changed the game."
        self._start_match(news, guest, change_to=game_and_length)

    def sit(self, guest: Guest) -> None:
        if self.match.bots[self.seats.seat(guest)] or self.match.has_begun:
            news = f"{guest.name or 'A friend'} took the second seat. {_NEW_SCORE}"
            self._start_match(news, guest)
        self._mark_used()

    def stand(self, guest: Guest) -> None:
        if self._require_player(guest) == self.maker:
            raise RpslsError("The room's maker cannot give up their seat.")
        news = f"{self.match.names[1]} gave up the seat. {_NEW_SCORE}"
        self._start_match(news, guest, without=self.seats.places[1])

    def free(self, guest: Guest) -> None:
        """Empty the absent opponent's seat. If that was the maker's, this player is the maker."""
        number = self._require_player(guest)
        if not self.can_free(number):
            raise RpslsError("A seat can be freed only while its player stays away.")
        names = self.match.names
        news = f"{names[number]} freed {names[1 - number]}'s seat. {_NEW_SCORE}"
        self._start_match(news, guest, without=self.seats.places[1 - number])

    def close(self, reason: str) -> None:
        self.close_reason = reason
        self.computer.stop()
        self.clock.set(None, 0)
        for guest in self.seats.guests:
            guest.dismiss(reason)

    def _require_player(self, guest: Guest) -> int:
        number = self.seats.number_of(guest)
        if number is None:
            raise RpslsError("You are watching. Only the two players can do that.")
        return number

    def _require_opponent(self, guest: Guest) -> int:
        if self.lacks_a_player:
            raise RpslsError(NO_OPPONENT)
        return self._require_player(guest)

    def _start_match(
        self,
        news: str,
        cause: Guest,
        *,
        change_to: tuple[AnyGame, Length] | None = None,
        without: Seat | None = None,
    ) -> None:
        """Tell everyone the news, and start a new match, which the seat ``without`` is not in."""
        old = self.match
        seats = self.seats
        result = self.sitting.screen_for(None).scene().status if old.outcome else ""
        seats.announce(news, cause, result)
        before = seats.places
        # The maker sits first. A seat that was never claimed was kept only for the old match.
        staying = [seat for seat in seats.taken if seat.claimed and seat is not without]
        if self.maker == 1:
            staying.reverse()
        seats.places = [*staying, None][:2]
        game, length = change_to or (old.game, old.length)
        against = HUMAN if seats.places[1] else self.bot
        self.sitting.change(game, against=against, best_of=length.best_of, rounds=length.rounds)
        for number in (0, 1):
            if seats.places[number] is not before[number]:
                self.sitting.forget_player(number)
        if old.has_begun:
            self.previous_record = old.to_json()
        self.match_number += 1
        self.offered_by = None
        self.computer.reset()
        self._mark_used()

    def _on_timeout(self) -> None:
        # If both are late, neither has kept the other waiting, and both get the time again.
        if len(self.match.waiting) == 1:
            self.sitting.forfeit(self.match.waiting[0])
        self.clock.set(self.turn, self.clock.seconds)
        self._changed()

    def _mark_used(self) -> None:
        self.last_used = time.monotonic()
        self._changed()

    def _changed(self) -> None:
        """Bring the match, the computer, the clock, the store and the guests up to date."""
        if self.close_reason:
            return
        seats = self.seats
        # A finished match never changes, so a new name waits for the next.
        if not self.match.outcome:
            self.sitting.rename(*(seat.name if seat else "" for seat in seats.places))
        if self.offered_by is not None and seats.is_abandoned(self.offered_by):
            self.offered_by = None
        if seats.guests:
            self.computer.act(self.bot)
        else:
            self.computer.stop()
            self.sitting.release_bots()
        both_are_here = seats.is_here(0) and seats.is_here(1)
        self.clock.update(self.turn, may_run=both_are_here and not self.match.outcome)
        self.save()
        self._refresh()

    def _refresh(self) -> None:
        for guest in self.seats.guests:
            guest.refresh()


def _clean_name(name: str) -> str:
    return one_line(name)[:_MAX_NAME_LENGTH].strip()
