"""A room: two seats, any watchers, and the one match that the server holds for them."""

import asyncio
import re
import time
from collections import deque
from collections.abc import Callable

from rpsls import IllegalMove, Length, Match, RpslsError, Sitting
from rpsls.present.text import counted, one_line
from rpsls_web.clock import Clock
from rpsls_web.computer import Computer
from rpsls_web.limits import Limits
from rpsls_web.menu import FILE_BOT_PREFIX, HUMAN, AnyGame, Menu
from rpsls_web.seats import Guest, Seats

_MAX_NAME_LENGTH = 20
_ACTIONS_REMEMBERED = 50
_DEFAULT_NAME = re.compile("Player( [12])?")
ROOM_CLOSED = "This room has just been put away. Try it again."
_NEW_SCORE = "The score starts again."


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
        self.match_number = 1
        self.last_used = time.monotonic()
        self.computer = Computer(sitting, self.is_played_by_computer, self._changed)
        self.previous_record: str | None = None
        #: Called after every change, to ask for the room to be saved.
        self.save: Callable[[], None] = lambda: None
        #: Set when the commit that holds the latest change has succeeded or failed.
        self.commit: asyncio.Event | None = None
        #: Whether the latest save failed.
        self.unsaved = False
        #: The expiry that the room had in the store, if it was restored from there.
        self.expiry_read: float | None = None
        self.is_closed = False
        self.clock = Clock(menu.clock, self._on_timeout)
        #: After a restart of the server, the clock waits for both players or for their grace time.
        self.is_reopening = False
        #: The seat that has offered a rematch.
        self.rematch_offer: int | None = None
        #: The latest actions' ids, so that one that is sent again is done once.
        self.done_actions: deque[str] = deque(maxlen=_ACTIONS_REMEMBERED)

    @property
    def match(self) -> Match:
        return self.sitting.match

    @property
    def maker(self) -> int:
        """The seat of the player who runs the room: 0, unless a resumed match has a bot there."""
        return 1 if self.match.bots[0] else 0

    @property
    def is_under_way(self) -> bool:
        return self.match.has_begun and not self.match.outcome

    @property
    def was_played_in(self) -> bool:
        return self.match.has_begun or self.previous_record is not None

    async def saved(self) -> None:
        """Wait until every change so far is on the disk, or the room is marked ``unsaved``."""
        if self.commit and not self.unsaved:
            await self.commit.wait()

    def mark_unsaved(self, unsaved: bool) -> None:
        if unsaved != self.unsaved:
            self.unsaved = unsaved
            for guest in self.seats.guests:
                guest.refresh()

    def is_played_by_computer(self, number: int) -> bool:
        """Whether the computer plays this seat. It stands in only while the opponent is here."""
        if self.match.bots[number]:
            return True
        return self.seats.is_abandoned(number) and self.seats.is_here(1 - number)

    def ticket(self, number: int) -> str:
        """Return an id for the seat's next move, so that a second click cannot count as another."""
        return f"{self.match_number}.{self.match.moves_made(number)}"

    def describe_missed_moves(self, number: int) -> str:
        """Say how many moves the computer has made for this player since their own last one."""
        stood_in = set(self.match.stood_in(number))
        # Moves made before the seat was handed to this player were not made for them.
        handovers = [made for seat, _, made, _ in self.match.earlier_players if seat == number]
        first_own_move = max(handovers, default=0)
        count = 0
        for index in reversed(range(first_own_move, self.match.moves_made(number))):
            if index not in stood_in:
                break
            count += 1
        if not count:
            return ""
        return f"While you were away, the computer made {counted(count, 'move')} for you."

    def join(self, guest: Guest, token: str, watching: bool) -> None:
        if self.is_closed:
            raise RpslsError(ROOM_CLOSED)
        guest.name = _clean_name(guest.name)
        if self.seats.admit(guest, token, watching):
            self._seat(guest)
        self._mark_used()

    def leave(self, guest: Guest) -> None:
        if guest in self.seats.guests:
            self.seats.leave(guest)
            self._mark_used()

    def move(self, guest: Guest, ticket: str, text: str) -> None:
        number = self._require_player(guest)
        if ticket != self.ticket(number):
            raise IllegalMove("That move came too late: you had already made one.")
        self.sitting.submit(number, text)
        self._mark_used()

    def resign(self, guest: Guest, match_number: int) -> None:
        number = self._require_player(guest)
        if match_number != self.match_number:
            raise RpslsError("You did not resign, since a new match had already begun.")
        self.sitting.resign(number)
        self._mark_used()

    def rename(self, guest: Guest, name: str) -> None:
        guest.name = _clean_name(name)
        self._name_seat(self.seats.number_of(guest), guest.name)
        self._mark_used()

    def reset(self, guest: Guest, match_number: int) -> None:
        """Start a new match, or offer a rematch if the match is over and the opponent is here."""
        number = self._require_player(guest)
        opponent = 1 - number
        # When both players press Rematch, the second must not wipe out the new match.
        if match_number != self.match_number:
            return
        if self.match.outcome and self.seats.is_here(opponent) and self.rematch_offer != opponent:
            self.rematch_offer = number
            self._mark_used()
        else:
            self._restart(f"{self.match.names[number]} started a new match.", guest)

    def configure(self, guest: Guest, game: int, bot: str, length: int, clock: int) -> None:
        """Start a match with other settings from the menu. A ``clock`` of -1 means no change."""
        name = self.match.names[self._require_maker(guest, "change the game")]
        # A bot from a file takes a process, so only the room that was opened with it may have it.
        if bot.startswith(FILE_BOT_PREFIX) and not self.is_host_room:
            raise RpslsError("That bot plays only in the host's own room.")
        if clock not in (-1, self.clock.seconds, *self.menu.clocks):
            raise RpslsError("The host does not offer that clock.")
        game_and_length = self.menu.choose(game, bot, length)
        self.bot = bot
        if clock != -1:
            self.clock.seconds = clock
        self._restart(f"{name} changed the game.", guest, game_and_length)

    def sit(self, guest: Guest) -> None:
        if self.seats.number_of(guest) is not None or None not in self.seats.places:
            raise RpslsError("There is no empty seat for you.")
        self._seat(guest)
        self._mark_used()

    def stand(self, guest: Guest) -> None:
        if self._require_player(guest) == self.maker:
            raise RpslsError("The room's maker cannot give up their seat.")
        self.seats.vacate(1)
        self._restart(f"{self.match.names[1]} gave up the seat. {_NEW_SCORE}", guest)

    @property
    def can_be_handed_on(self) -> bool:
        """Whether a watcher could carry on in the second seat without learning a secret.

        The watcher may be the same player, back in another browser.
        """
        match = self.match
        private = self.sitting.presenter.is_private(match.view(1), match.view(None))
        return bool(self.seats.watchers) and not private and match.locked(1) is None

    def can_take_over(self, number: int | None) -> bool:
        """Whether this is the second player, and the maker has been gone for the grace time."""
        return number == 1 and self.maker == 0 and self.seats.is_abandoned(0)

    def take_over(self, guest: Guest) -> None:
        if not self.can_take_over(self._require_player(guest)):
            raise RpslsError("A room can be taken over only while its maker stays away.")
        news = f"{self.match.names[1]} took over the room."
        self._notify_absent(f"{news} Your seat was freed.")
        self.seats.vacate(0)
        self._restart(f"{news} {_NEW_SCORE}", guest)

    def free(self, guest: Guest) -> None:
        """Empty the seat of an absent second player. The match goes on if it can be handed on."""
        self._require_maker(guest, "free a seat")
        if self.maker != 0 or not self.seats.places[1] or self.seats.is_here(1):
            raise RpslsError("A seat can be freed only while its player is away.")
        self._notify_absent("Your seat was freed.")
        self.seats.vacate(1)
        if not self.can_be_handed_on:
            self._restart(f"{self.match.names[0]} freed the second seat. {_NEW_SCORE}", guest)
            return
        if not self.match.outcome:
            self.match.hand_on(1)
            self._name_seat(1, "")
        self._mark_used()

    def close(self, reason: str) -> None:
        self.is_closed = True
        self.computer.stop()
        self.clock.stop()
        self.save = lambda: None
        self.seats.close(reason)

    def _require_player(self, guest: Guest) -> int:
        number = self.seats.number_of(guest)
        if number is None:
            raise RpslsError("You are watching. Only the two players can do that.")
        return number

    def _require_maker(self, guest: Guest, action: str) -> int:
        if self._require_player(guest) != self.maker:
            raise RpslsError(f"Only the room's maker can {action}.")
        return self.maker

    def _seat(self, guest: Guest) -> None:
        number = self.seats.seat(guest)
        # A result belongs to whoever played it, so a newcomer never sits down to one.
        if self.match.bots[number] or self.match.outcome:
            self._restart(f"{guest.name or 'A friend'} took the second seat. {_NEW_SCORE}", guest)
        self._name_seat(self.seats.number_of(guest), guest.name)

    def _given_name(self, number: int) -> str:
        """Return the name that the seat's player has in the match, or "" if they gave none."""
        name = self.match.names[number]
        return name if self.seats.places[number] and not _DEFAULT_NAME.fullmatch(name) else ""

    def _name_seat(self, number: int | None, name: str) -> None:
        """Rename a player, unless the match is over. The next one then takes the guest's name."""
        if number is not None and not self.match.outcome:
            names = [self._given_name(0), self._given_name(1)]
            names[number] = name
            self.sitting.rename(*names)

    def _restart(
        self, news: str, cause: Guest, change_to: tuple[AnyGame, Length] | None = None
    ) -> None:
        """Start a new match, and send the news to everyone but the guest who caused it."""
        old = self.match
        self._notify_absent(news)
        self.rematch_offer = None
        game, length = change_to or (old.game, old.length)
        names = [
            (seat and seat.guest and seat.guest.name) or self._given_name(number)
            for number, seat in enumerate(self.seats.places)
        ]
        # The maker of a new match sits first.
        if self.maker == 1 or not self.seats.places[0]:
            self.seats.places.reverse()
            names.reverse()
        against = HUMAN if self.seats.places[1] else self.bot
        self.sitting.change(game, against=against, best_of=length.best_of, rounds=length.rounds)
        self.sitting.rename(*names)
        if old.has_begun:
            self.previous_record = old.to_json()
        self.match_number += 1
        self.computer.reset()
        for guest in self.seats.guests:
            if guest is not cause:
                guest.notify(news)
        self._mark_used()

    def _notify_absent(self, news: str) -> None:
        """Leave news for the players who are away, after the result if the match is over."""
        if self.match.outcome:
            result = self.sitting.screen_for(None).scene().status
            news = f"{result} {news}".strip()
        self.seats.notify_absent(news)

    def _on_timeout(self, late: list[int]) -> None:
        # If both are late, neither has kept the other waiting, and both get the time again.
        if len(late) == 1:
            self.sitting.forfeit(late[0])
        self._changed()

    def _mark_used(self) -> None:
        self.last_used = time.monotonic()
        self._changed()

    def _update_clock(self) -> None:
        seats = self.seats
        if not any(seat and seat.grace for seat in seats.places):
            self.is_reopening = False
        both_claimed = all(seat and seat.claimed for seat in seats.places)
        tickets = {}
        if both_claimed and not any(self.match.bots):
            for number in self.match.waiting:
                if not self.is_played_by_computer(number):
                    tickets[number] = self.ticket(number)
        may_run = (seats.is_here(0) or seats.is_here(1)) and not self.is_reopening
        self.clock.update(tickets, may_run=may_run)

    def _changed(self) -> None:
        """Bring the computer, the clock, the store and the guests up to date with the room."""
        if self.seats.guests:
            self.computer.act(self.bot)
        else:
            self.computer.stop()
            self.sitting.release_bots()
        self._update_clock()
        self.save()
        for guest in self.seats.guests:
            guest.refresh()


def _clean_name(name: str) -> str:
    return one_line(name)[:_MAX_NAME_LENGTH].strip()
