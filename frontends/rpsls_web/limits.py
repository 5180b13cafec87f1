"""The limits that protect the server from having too much to do."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Limits:
    """The limits of a server of rooms. Pass one to ``create_app``.

    Every argument is optional, and is given by keyword, as in ``Limits(rooms=50, watchers=5)``.

    Attributes:
        rooms: How many rooms may be in memory at once.
        watchers: How many people may watch in each room.
        message_bytes: The size of the largest message that a browser may send.
        messages_a_second: How many messages each connection may send in a second, on average.
            Twice as many may come in one burst.
        grace_seconds: How long a player may be disconnected before the computer plays for them.
        empty_seconds: How long a room stays open with nobody in it. After that, one in which
            anything was played waits in the store for 30 days.
        idle_seconds: The same, when people are in the room but nobody does anything.
        stall_seconds: How long a browser may take to send its first message, or to accept one.
        store_megabytes: The greatest size of the store. New rooms are refused at 90% of it.
    """

    rooms: int = 1000
    watchers: int = 20
    message_bytes: int = 2048
    messages_a_second: float = 20
    grace_seconds: float = 20
    empty_seconds: float = 600
    idle_seconds: float = 3600
    stall_seconds: float = 10
    store_megabytes: float = 500
