"""The main loop of a bot's process: load the file, then answer requests until the tournament ends.

A request is four bytes of length, followed by marshalled data. A reply is a line of plain text,
which is safe to read even if the bot corrupts it: ``ready FORMAT``, ``move TEXT`` or
``fault KIND MESSAGE``. Lines of ``note KIND TEXT`` may come before a reply.
"""

from __future__ import annotations

import binascii
import io
import marshal
import os
import sys
from functools import lru_cache

from . import formats, isolation
from .faults import CallFailed, explain, traceback_of
from .watchdog import Watchdog

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

    from .setup import Setup

_MAX_REPLY_LENGTH = 2000
_MAX_NOTE_LENGTH = 1900
# Reporting the time after every move would slow quick bots down.
_UNREPORTED_SECONDS = 0.01


class _Host:
    def __init__(self) -> None:
        self._requests, self._replies = isolation.take_pipes()
        self._setup: Setup = self._receive()
        isolation.prepare(self._setup)
        self._setup.update({"home": os.getcwd(), "send_note": self._send_note})
        # Only a thread that starts after the confinement is confined.
        self._watchdog = Watchdog(self._setup, self._time_out)
        self._is_loading = True
        self._seconds = self._slowest = self._reported = 0.0

    def serve(self) -> None:
        setup = self._setup
        if setup["watched"]:
            sys.stdin = _Keyboard(self._ask_user)
            sys.stdout = sys.stderr
        self._send_note("started", "")
        is_built = bool(setup["build"])
        setup["built"] = marshal.loads(binascii.a2b_base64(setup["build"])) if is_built else {}
        player = self._call(formats.load, setup, setup["load_seconds"])
        if setup["built"] and not is_built:
            self._replies.write(b"note build " + binascii.b2a_base64(marshal.dumps(setup["built"])))
        self._reply(f"ready {player.format}")
        self._is_loading = False
        while True:
            seconds, request = self._receive()
            move = self._call(player.move, request, seconds + setup["overage_seconds"])
            self._charge(seconds)
            self._reply(f"move {move}")

    def _receive(self) -> Any:
        read = self._requests.read
        return marshal.loads(read(int.from_bytes(read(4))))

    def _reply(self, text: str) -> None:
        # The bot may have closed or replaced sys.stdout.
        try:
            sys.stdout.flush()
        except Exception:
            pass
        self._replies.write(_encode(text))

    def _send_note(self, kind: str, text: str) -> None:
        # A note must fit on one line, so a vertical tab stands for each line break.
        self._reply(f"note {kind} " + text[-_MAX_NOTE_LENGTH:].replace("\n", "\v"))

    def _ask_user(self, asker: str) -> Any:
        self._send_note("keyboard", asker)
        return self._receive()

    def _call(self, function: Callable[[Any], Any], argument: Any, seconds: float) -> Any:
        """Call into the bot with a time limit. If it fails, report that and end this process."""
        self._watchdog.arm(seconds)
        try:
            result = function(argument)
        except BaseException as error:
            self._watchdog.disarm()
            if type(error).__name__ == "BdbQuit" and self._setup["watched"]:
                error = CallFailed("exit", "It was stopped in the debugger")
            if not isinstance(error, CallFailed | MemoryError):
                self._send_note("trace", traceback_of(error, self._setup))
            self._fail(explain(error, self._setup))
        self._watchdog.disarm()
        return result

    def _charge(self, limit: float) -> None:
        """Count the last move's time, and take what is over the limit from the spare time."""
        seconds = self._watchdog.elapsed
        self._seconds += seconds
        if seconds > self._slowest:
            self._slowest = seconds
        if seconds > limit:
            self._setup["overage_seconds"] -= seconds - limit
        if self._seconds > self._reported + _UNREPORTED_SECONDS:
            self._reported = self._seconds
            self._send_note("time", f"{self._seconds * 1000:.0f} {self._slowest * 1000:.0f}")

    def _time_out(self, location: str) -> NoReturn:
        setup = self._setup
        limit = f"{setup['move_seconds']:g} s to choose a move, and has no spare time left"
        if self._is_loading:
            limit = f"{setup['load_seconds']:g} s to load"
        advice = setup.get("slow_advice", "Look for slow code, or a loop that never ends")
        self._fail(CallFailed("timeout", f"{location}: the bot took more than {limit}. {advice}"))

    def _fail(self, error: CallFailed) -> NoReturn:
        if not self._is_loading:
            self._charge(0)
        self._reply(f"fault {error.kind} {error}")
        isolation.exit_process()


@lru_cache
def _encode(reply: str) -> bytes:
    return reply[:_MAX_REPLY_LENGTH].replace("\n", " ").encode("utf-8", "replace") + b"\n"


class _Keyboard(io.TextIOBase):
    """The standard input of a bot in ``rpsls debug``. The command reads each line for it."""

    def __init__(self, ask_user: Callable[[str], str]) -> None:
        self._ask_user = ask_user

    def read(self, size: int | None = -1) -> str:
        return ""

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        # The debugger that breakpoint() starts reads its commands from here too.
        caller = sys._getframe(1).f_globals.get("__name__")  # noqa: SLF001
        return self._ask_user("debugger" if caller in sys.stdlib_module_names else "bot")


def main() -> None:
    try:
        _Host().serve()
    finally:
        isolation.exit_process()
