"""The time limit on each move between two people."""

import asyncio
from collections.abc import Callable


class Clock:
    """One countdown for each turn, which both players share when they choose at once."""

    def __init__(self, seconds: int, on_timeout: Callable[[], None]) -> None:
        #: The time for each turn, or 0 for no limit.
        self.seconds = seconds
        self._on_timeout = on_timeout
        self._turn: object = None
        self._left_when_stopped: float = seconds
        self._timer: asyncio.TimerHandle | None = None

    @property
    def is_running(self) -> bool:
        return self._timer is not None

    @property
    def seconds_left(self) -> float:
        if self._timer:
            return self._timer.when() - asyncio.get_running_loop().time()
        return self._left_when_stopped

    def set(self, turn: object, seconds_left: float) -> None:
        """Stop the clock, with this much time left for the turn."""
        if self._timer:
            self._timer.cancel()
        self._timer = None
        self._turn = turn
        self._left_when_stopped = seconds_left

    def update(self, turn: object, *, may_run: bool) -> None:
        """Start or stop the clock. A new turn gets the full time."""
        self.set(turn, self.seconds_left if turn == self._turn else self.seconds)
        if may_run and self.seconds:
            self._timer = asyncio.get_running_loop().call_later(self.seconds_left, self._on_timeout)
