"""How much the server puts up with."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Limits:
    rooms: int = 1000
    watchers: int = 20
    message_bytes: int = 2048
    #: For each connection. Twice as many may come in one burst.
    messages_a_second: float = 20
    #: How long a seat waits for its player before the computer stands in.
    grace_seconds: float = 20
    #: How long a room lasts with nobody in it, and with nobody doing anything.
    empty_seconds: float = 600
    idle_seconds: float = 3600
    #: How long a client may take to say hello, or to accept a message.
    stall_seconds: float = 10
