"""Who is in a room: the guests who are connected, and the seats kept for two of them."""

import asyncio
import secrets
from collections.abc import Callable
from dataclasses import dataclass

from rpsls import RpslsError
from rpsls_web.guest import Guest, hashed
from rpsls_web.limits import Limits

_MIN_TOKEN_LENGTH = 24
_MAX_NOTICES = 10


@dataclass(eq=False)
class Seat:
    """A player's seat. It is kept when they disconnect, and their token gets it back."""

    token_hash: str
    #: The name that the player gave, if any. The match has the name that everyone sees.
    name: str
    #: False for a seat of a resumed match, until its player first opens their link.
    claimed: bool = True
    guest: Guest | None = None
    #: The timer that runs from when the player disconnects until the computer stands in.
    grace: asyncio.TimerHandle | None = None

    def end_grace(self) -> None:
        if self.grace:
            self.grace.cancel()
            self.grace = None

    def give_to(self, guest: Guest) -> None:
        self.guest = guest
        self.claimed = True
        self.end_grace()
        if guest.is_named:
            self.name = guest.name


class Seats:
    """A tab that comes with a seat's token has the seat. The player's other tabs watch, and one of
    them has it whenever that tab has gone.
    """

    def __init__(self, limits: Limits, on_change: Callable[[], None]) -> None:
        self._limits = limits
        self._on_change = on_change
        self.guests: list[Guest] = []
        self.places: list[Seat | None] = [None, None]
        #: The news to give each absent player when they return, by the hash of their token.
        self.notices: dict[str, str] = {}

    @property
    def taken(self) -> list[Seat]:
        return [seat for seat in self.places if seat]

    @property
    def watchers(self) -> list[Guest]:
        return [guest for guest in self.guests if self.number_of(guest) is None]

    def number_of(self, guest: Guest) -> int | None:
        """Return the number of the guest's seat, or None for a watcher."""
        for number, seat in enumerate(self.places):
            if seat and seat.guest is guest:
                return number
        return None

    def is_here(self, number: int) -> bool:
        seat = self.places[number]
        return bool(seat and seat.guest)

    def is_abandoned(self, number: int) -> bool:
        """Whether the seat's player has been away for longer than the grace time."""
        seat = self.places[number]
        return bool(seat and seat.claimed and not (seat.guest or seat.grace))

    def is_player(self, guest: Guest) -> bool:
        """Whether the guest has a seat, in this tab or in another."""
        return any(seat.token_hash in guest.tokens for seat in self.taken)

    def reserve(self, names: dict[int, str]) -> list[str]:
        """Keep seats for the players of a resumed match, and return their tokens."""
        first = _new_token()
        tokens = [first, invitation_from(first)][: len(names)]
        for number, token in zip(names, tokens, strict=True):
            self.places[number] = Seat(hashed(token), names[number], claimed=False)
        return tokens

    def admit(self, guest: Guest) -> bool:
        """Let a guest in. Return whether they are a newcomer who should have the empty seat."""
        # A page often notices that its connection is dead before the server does.
        for old in self.guests[:]:
            if old.page and old.page == guest.page:
                self._dismiss(old, "This page has reconnected.")
        self.guests.append(guest)
        seats = {seat.token_hash: seat for seat in self.taken}
        if claimed := [seats[claim] for claim in guest.claims if claim in seats]:
            claimed[0].give_to(guest)
        self._pass_seats_to_other_tabs()
        should_sit = guest.wants_a_seat and None in self.places and not self.is_player(guest)
        limit = self._limits.watchers
        watchers = self.watchers
        # The one too many is the guest, or else the tab whose seat they have just taken.
        extras = [guest] if guest in watchers else list(filter(self.is_player, watchers))
        if len(watchers) > limit and extras and not should_sit:
            self._dismiss(extras[-1], f"This room is full: it has {limit} watchers.")
        for token_hash in guest.tokens:
            if notice := self.notices.pop(token_hash, None):
                guest.send("news", message=f"While you were away: {notice}")
        return should_sit

    def seat(self, guest: Guest) -> int:
        """Put a watcher in the first empty seat, and return its number."""
        if self.number_of(guest) is not None or None not in self.places:
            raise RpslsError("There is no empty seat for you.")
        token = guest.own_token
        is_in_use = any(seat.token_hash == hashed(token) for seat in self.taken)
        if is_in_use or len(token) < _MIN_TOKEN_LENGTH:
            token = _new_token()
        guest.tokens[hashed(token)] = token
        number = self.places.index(None)
        self.places[number] = Seat(hashed(token), guest.name, guest=guest)
        return number

    def announce(self, news: str, cause: Guest, result: str) -> None:
        """Tell everyone but the guest who caused it.

        A player who is away is told when they return, after the result that they missed.
        """
        for guest in self.guests:
            if guest is not cause:
                guest.send("news", message=news)
        for seat in self.taken:
            if not seat.guest:
                self.notices[seat.token_hash] = f"{result} {news}".strip()
        self.notices = dict(list(self.notices.items())[-_MAX_NOTICES:])

    def leave(self, guest: Guest) -> None:
        self.guests.remove(guest)
        for seat in self.taken:
            if seat.guest is guest:
                seat.guest = None
                self.start_grace(seat)
        self._pass_seats_to_other_tabs()

    def start_grace(self, seat: Seat) -> None:
        def end() -> None:
            seat.end_grace()
            self._on_change()

        seat.grace = asyncio.get_running_loop().call_later(self._limits.grace_seconds, end)

    def _dismiss(self, guest: Guest, reason: str) -> None:
        guest.dismiss(reason)
        self.leave(guest)

    def _pass_seats_to_other_tabs(self) -> None:
        for seat in self.taken:
            tabs = [guest for guest in self.watchers if seat.token_hash in guest.tokens]
            if tabs and not seat.guest:
                seat.give_to(tabs[0])


def invitation_from(token: str) -> str:
    """Derive the second player's token from the first's, so that the first can invite them."""
    return hashed(f"invitation {token}")[:36]


def _new_token() -> str:
    return secrets.token_urlsafe(18)
