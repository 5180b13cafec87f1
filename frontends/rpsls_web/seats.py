"""Who is in a room: the guests who are connected, and the seats kept for two of them."""

import asyncio
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Protocol

from rpsls import RpslsError
from rpsls_web.limits import Limits

_MIN_TOKEN_LENGTH = 24
_MAX_NOTICES = 10
_MAX_NOTICE_LENGTH = 300


class Guest(Protocol):
    """A connection, as a room sees it. None of these methods blocks."""

    name: str
    #: The token of the seat that it holds. The room itself keeps only hashes.
    token: str | None
    #: A token that its page made in advance, for any seat that it takes.
    own_token: str
    #: The tokens of the other tabs in its browser.
    spare_tokens: Sequence[str]

    def refresh(self) -> None:
        """Send the guest the room's latest state."""

    def notify(self, message: str) -> None:
        """Show the guest a piece of news."""

    def dismiss(self, reason: str) -> None:
        """Tell the guest the reason, and close the connection."""


@dataclass(eq=False)
class Seat:
    """A player's seat. It is kept when they disconnect, and their token gets it back."""

    token_hash: str
    #: False for a seat of a resumed match, until its player first opens their link.
    claimed: bool = True
    guest: Guest | None = None
    #: The timer that runs from when the player disconnects until the computer stands in.
    grace: asyncio.TimerHandle | None = None
    #: Whether its guest is another of the player's tabs, which watches again if the first returns.
    is_borrowed: bool = False

    def accepts(self, token: str) -> bool:
        return secrets.compare_digest(self.token_hash, _hash(token))

    def to_data(self) -> dict[str, object]:
        return {"token_hash": self.token_hash, "claimed": self.claimed}

    def end_grace(self) -> None:
        if self.grace:
            self.grace.cancel()
            self.grace = None


class Seats:
    def __init__(self, limits: Limits, on_change: Callable[[], None]) -> None:
        self._limits = limits
        self._on_change = on_change
        self.guests: list[Guest] = []
        self.places: list[Seat | None] = [None, None]
        #: The news to give each absent player when they return, by the hash of their token.
        self.notices: dict[str, str] = {}

    @property
    def watchers(self) -> int:
        players = sum(self.is_here(number) for number in (0, 1))
        return len(self.guests) - players

    def number_of(self, guest: Guest) -> int | None:
        """Return the number of the guest's seat, or None for a watcher."""
        for number, seat in enumerate(self.places):
            if seat and seat.guest is guest:
                return number
        return None

    def is_here(self, number: int) -> bool:
        seat = self.places[number]
        return seat is not None and seat.guest is not None

    def is_abandoned(self, number: int) -> bool:
        """Whether the seat's player has been away for longer than the grace time."""
        seat = self.places[number]
        return bool(seat and seat.claimed and not (seat.guest or seat.grace))

    def reserve(self, numbers: Sequence[int]) -> dict[int, str]:
        """Reserve seats for the players of a resumed match, and return each seat's token."""
        first = _new_token()
        tokens = dict(zip(numbers, (first, invitation_from(first)), strict=False))
        for number, token in tokens.items():
            self.places[number] = Seat(_hash(token), claimed=False)
        return tokens

    def admit(self, guest: Guest, token: str, watching: bool) -> bool:
        """Let a guest in, giving back their seat if they have one.

        Return whether the guest is a newcomer who should be given the empty seat.
        """
        own_seats = self._seats_for([token]) + self._seats_for([guest.own_token])
        other_tabs_seats = self._seats_for(guest.spare_tokens)
        # Another tab's token gives its seat only if that tab has gone.
        claims = own_seats + [(seat, spare) for seat, spare in other_tabs_seats if not seat.guest]
        # Neither a watcher who reloads, nor a player in another tab, must unseat the computer.
        is_newcomer = not (own_seats or other_tabs_seats or watching or token)
        should_sit = is_newcomer and None in self.places
        if claims:
            seat, seat_token = claims[0]
            self._return_seat(seat, seat_token, guest)
        elif not should_sit and self.watchers >= self._limits.watchers:
            raise RpslsError(f"This room is full: it has {self._limits.watchers} watchers.")
        self.guests.append(guest)
        for held_token in (token, guest.own_token, *guest.spare_tokens):
            if notice := self.notices.pop(_hash(held_token), None):
                guest.notify(f"While you were away: {notice}")
        return should_sit

    def _seats_for(self, tokens: Sequence[str]) -> list[tuple[Seat, str]]:
        """Return each seat that one of the tokens opens, with that token."""
        taken = [seat for seat in self.places if seat]
        return [(seat, token) for seat in taken for token in tokens if seat.accepts(token)]

    def seat(self, guest: Guest) -> int:
        """Put the guest in the first empty seat, and return its number."""
        # The page knows its own token already, so a lost reply cannot lose the seat.
        if len(guest.own_token) >= _MIN_TOKEN_LENGTH and not self._seats_for([guest.own_token]):
            guest.token = guest.own_token
        else:
            guest.token = _new_token()
        number = self.places.index(None)
        self.places[number] = Seat(_hash(guest.token), guest=guest)
        return number

    def notify_absent(self, news: str) -> None:
        """Keep the news for each player who is away, to give them when they return."""
        for seat in self.places:
            if seat and not seat.guest:
                earlier = self.notices.pop(seat.token_hash, "")
                if news not in earlier and len(earlier) < _MAX_NOTICE_LENGTH:
                    earlier = f"{earlier} {news}".strip()
                self.notices[seat.token_hash] = earlier
        for oldest in list(self.notices)[:-_MAX_NOTICES]:
            del self.notices[oldest]

    def vacate(self, number: int) -> None:
        if seat := self.places[number]:
            seat.end_grace()
        self.places[number] = None

    def leave(self, guest: Guest) -> None:
        self.guests.remove(guest)
        for seat in filter(None, self.places):
            if seat.guest is guest:
                seat.guest = None
                self.start_grace(seat)
                self._lend_to_another_tab(seat)

    def _lend_to_another_tab(self, seat: Seat) -> None:
        watchers = [guest for guest in self.guests if self.number_of(guest) is None]
        for watcher in watchers:
            for token in watcher.spare_tokens:
                if seat.accepts(token):
                    self._return_seat(seat, token, watcher)
                    seat.is_borrowed = True
                    return

    def start_grace(self, seat: Seat) -> None:
        def end() -> None:
            seat.end_grace()
            self._on_change()

        seat.grace = asyncio.get_running_loop().call_later(self._limits.grace_seconds, end)

    def close(self, reason: str) -> None:
        for seat in filter(None, self.places):
            seat.end_grace()
        guests = self.guests
        self.guests = []
        for guest in guests:
            guest.dismiss(reason)

    def _return_seat(self, seat: Seat, token: str, guest: Guest) -> None:
        if seat.guest and not seat.is_borrowed:
            self.guests.remove(seat.guest)
            seat.guest.dismiss("Your seat is now open in another tab or window.")
        seat.guest = guest
        seat.claimed = True
        seat.is_borrowed = False
        guest.token = token
        seat.end_grace()


def invitation_from(token: str) -> str:
    """Derive the second player's token from the first's, so that the first can invite them."""
    return _hash(f"invitation {token}")[:36]


def _new_token() -> str:
    return secrets.token_urlsafe(18)


def _hash(token: str) -> str:
    return sha256(token.encode("utf-8", "replace")).hexdigest()
