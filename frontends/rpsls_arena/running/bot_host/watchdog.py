"""Enforces a bot's time limit from inside its process, so that a timeout can name the line."""

from __future__ import annotations

import _thread
import faulthandler
import os
import sys
import time

from .faults import locate
from .isolation import exit_process

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .setup import Setup

_TICK_SECONDS = 0.1
_TICKS_BETWEEN_RENEWALS = 5
# This is longer than the tournament waits, so the backup timer acts only if the tournament died.
_BACKUP_SECONDS = 5


class Watchdog:
    """A thread that ends the process if the bot runs out of time, or if its parent process dies.

    Before it ends a slow bot, it calls ``report`` with the place where the bot is.
    """

    def __init__(self, setup: Setup, report: Callable[[str], None]) -> None:
        self._setup = setup
        self._report = report
        self._main_thread = _thread.get_ident()
        self._parent_pid = os.getppid()
        self._lock = _thread.allocate_lock()
        self._started: float | None = None
        self._seconds = 0.0
        #: How long the clock had run when it was last looked at.
        self.elapsed = 0.0
        # The bot may replace these in the time module, as some do to skip their own sleeps.
        self._now = time.monotonic
        self._sleep = time.sleep
        _thread.start_new_thread(self._watch, ())

    def arm(self, seconds: float) -> None:
        """Start the clock."""
        if seconds != self._seconds:
            self._seconds = seconds
            self._renew_backup_timer()
        self._started = self._now()

    def disarm(self) -> None:
        """Stop the clock."""
        self._check(stop=True)

    def _check(self, *, stop: bool) -> None:
        with self._lock:
            if self._started is None:
                return
            self.elapsed = self._now() - self._started
            if self.elapsed > self._seconds:
                self._report_and_exit()
            if stop:
                self._started = None

    def _renew_backup_timer(self) -> None:
        # A bot that is stuck in one long C call blocks every Python thread, but not this timer.
        faulthandler.dump_traceback_later(self._seconds + _BACKUP_SECONDS, exit=True, file=2)

    def _watch(self) -> None:
        while os.getppid() == self._parent_pid:
            for _ in range(_TICKS_BETWEEN_RENEWALS):
                self._sleep(_TICK_SECONDS)
                self._check(stop=False)
            self._renew_backup_timer()
        exit_process()

    def _report_and_exit(self) -> None:
        try:
            frames = []
            frame = sys._current_frames().get(self._main_thread)  # noqa: SLF001
            while frame:
                frames.append((frame.f_code.co_filename, frame.f_lineno))
                frame = frame.f_back
            self._report(locate(frames[::-1], self._setup))
        finally:
            exit_process()
