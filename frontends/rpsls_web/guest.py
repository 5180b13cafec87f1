"""A page that is connected to a room, and what is waiting to be sent to it."""

import asyncio
from collections import deque
from hashlib import sha256
from typing import Any

_MAX_QUEUED_MESSAGES = 20


class Guest:
    """The arguments are those of the page's hello. None of the methods blocks."""

    def __init__(
        self, page: str, name: str, named: bool, token: str, own: str, spare: str, watching: bool
    ) -> None:
        #: An id that stays the same when the page reconnects.
        self.page = page
        self.name = name
        #: Whether the name was typed in this tab, and not only remembered by its browser.
        self.is_named = named
        #: A token that the page made for any seat that it takes, so a lost reply cannot lose it.
        self.own_token = own
        #: The hashes of this tab's own tokens.
        self.claims = [hashed(token), hashed(own)]
        #: The tokens of every tab in its browser, by their hashes.
        self.tokens = {hashed(each): each for each in (token, own, *spare.split())}
        #: A watcher who reloads, or a player whose seat was freed, must not unseat the computer.
        self.wants_a_seat = not (watching or token)
        self.outbox: deque[dict[str, Any]] = deque(maxlen=_MAX_QUEUED_MESSAGES)
        # A flag and not a queue: a slow client is sent the latest state, and costs no memory.
        self.is_stale = False
        self.close_reason = ""
        #: Set whenever there is something to send.
        self.wake = asyncio.Event()

    def refresh(self) -> None:
        """Send the guest the room's latest state."""
        self.is_stale = True
        self.wake.set()

    def send(self, kind: str, **fields: Any) -> None:
        self.outbox.append({"type": kind, **fields})
        self.wake.set()

    def dismiss(self, reason: str) -> None:
        """Tell the guest the reason, and close the connection."""
        self.close_reason = self.close_reason or reason
        self.wake.set()


def hashed(token: str) -> str:
    return sha256(token.encode("utf-8", "replace")).hexdigest()
