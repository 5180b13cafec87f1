"""Who is in a room: the guests who are connected, and the seats kept for two of them."""

import asyncio
import secrets
from dataclasses import dataclass, field
from typing import Protocol


class Guest(Protocol):
    """A connection, as a room sees it. None of these calls waits."""

    name: str

    def refresh(self) -> None:
        """Something has changed."""

    def notify(self, message: str) -> None: ...

    def dismiss(self, reason: str) -> None: ...


@dataclass(eq=False)
class Seat:
    """It outlasts its player's connection, and the token wins it back."""

    guest: Guest | None
    name: str
    token: str = field(default_factory=lambda: secrets.token_urlsafe(18))
    #: Runs from when the player goes until the computer stands in.
    grace: asyncio.TimerHandle | None = None

    def opens_to(self, token: str) -> bool:
        return secrets.compare_digest(self.token.encode(), token.encode("utf-8", "replace"))

    def end_grace(self) -> None:
        if self.grace:
            self.grace.cancel()
            self.grace = None
