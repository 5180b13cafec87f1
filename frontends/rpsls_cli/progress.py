"""A sign of life while something slow runs."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rpsls.present.text import one_line

_QUIET_SECONDS = 2
_SECONDS_BETWEEN_LINES = 10


@contextmanager
def working_on(what: str) -> Iterator[None]:
    """After two seconds, it counts on standard error: in place at a terminal, else in lines."""
    done, started, live = threading.Event(), time.monotonic(), sys.stderr.isatty()

    def count() -> None:
        pause, shown = _QUIET_SECONDS, ""
        while not done.wait(pause):
            shown = f"{one_line(what)[:60]}: {time.monotonic() - started:.0f} s so far"
            sys.stderr.write(f"\r{shown}" if live else f"{shown}\n")
            sys.stderr.flush()
            pause = 1 if live else _SECONDS_BETWEEN_LINES
        if live and shown:
            sys.stderr.write(f"\r{' ' * len(shown)}\r")

    counter = threading.Thread(target=count, daemon=True)
    counter.start()
    try:
        yield
    finally:
        done.set()
        counter.join()
