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

from . import formats, isolation
from .faults import CallFailed, explain, traceback_of
from .watchdog import Watchdog

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .setup import Setup

_MAX_REPLY_LENGTH = 2000
_MAX_NOTE_LENGTH = 1900
# Reporting the time after every move would slow quick bots down.
_UNREPORTED_SECONDS = 0.01


class _Host:
    def __init__(self) -> None:
        self._requests, self._replies = isolation.take_pipes()
        self._pid = os.getpid()
        self._setup: Setup = self._receive()
        isolation.prepare(self._setup)
        self._setup.update({"home": os.getcwd(), "send_note": self._send_note})
        # Only a thread that starts after the confinement is confined.
        self._watchdog = Watchdog(self._setup, self._timed_out)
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
        if isinstance(player, CallFailed):
            self._reply(player.reply)
            return
        if setup["built"] and not is_built:
            self._write(b"note build " + binascii.b2a_base64(marshal.dumps(setup["built"])))
        self._reply(f"ready {player.format}")
        self._is_loading = False
        while True:
            seconds, request = self._receive()
            move = self._call(player.move, request, seconds + setup["overage_seconds"])
            self._charge(self._watchdog.elapsed, seconds)
            self._reply(move.reply if isinstance(move, CallFailed) else f"move {move}")

    def _receive(self) -> Any:
        length = int.from_bytes(self._requests.read(4))
        return marshal.loads(self._requests.read(length))

    def _write(self, line: bytes) -> None:
        self._replies.write(line)
        self._replies.flush()

    def _reply(self, text: str) -> None:
        isolation.flush_output()
        self._write(text[:_MAX_REPLY_LENGTH].replace("\n", " ").encode("utf-8", "replace") + b"\n")

    def _send_note(self, kind: str, text: str) -> None:
        # A note must fit on one line, so a vertical tab stands for each line break.
        self._reply(f"note {kind} " + text[-_MAX_NOTE_LENGTH:].replace("\n", "\v"))

    def _ask_user(self, asker: str) -> Any:
        self._send_note("keyboard", asker)
        return self._receive()

    def _call(self, function: Callable[[Any], Any], argument: Any, seconds: float) -> Any:
        """Call into the bot with a time limit. Return the result, or a CallFailed if it failed."""
        self._watchdog.arm(seconds)
        raised = None
        try:
            result = function(argument)
        except BaseException as error:
            raised = error
        # A bot that forks must not leave two copies of itself answering.
        if os.getpid() != self._pid:
            os._exit(0)
        if self._watchdog.disarm():
            return self._timeout(self._setup["file"])
        if raised is None:
            return result
        if not isinstance(raised, CallFailed | MemoryError):
            self._send_note("trace", traceback_of(raised, self._setup))
        return explain(raised, self._setup)

    def _charge(self, seconds: float, limit: float) -> None:
        """Count a move's time, and take what is over the limit from the spare time."""
        self._seconds += seconds
        if seconds > self._slowest:
            self._slowest = seconds
        if seconds > limit:
            self._setup["overage_seconds"] = max(
                self._setup["overage_seconds"] + limit - seconds, 0
            )
        if self._seconds > self._reported + _UNREPORTED_SECONDS:
            self._reported = self._seconds
            self._send_note("time", f"{self._seconds * 1000:.0f} {self._slowest * 1000:.0f}")

    def _timeout(self, location: str) -> CallFailed:
        setup = self._setup
        limit = f"{setup['move_seconds']:g} s to choose a move, and has no spare time left"
        if self._is_loading:
            limit = f"{setup['load_seconds']:g} s to load"
        advice = setup.get("slow_advice", "Look for slow code, or a loop that never ends")
        return CallFailed("timeout", f"{location}: the bot took more than {limit}. {advice}")

    def _timed_out(self, location: str) -> None:
        """Report a bot that is still running at its deadline. The watchdog's thread calls this."""
        if not self._is_loading:
            self._charge(self._watchdog.elapsed, 0)
        self._reply(self._timeout(location).reply)


class _Keyboard(io.TextIOBase):
    """The standard input of a bot in ``rpsls debug``. The command reads each line for it."""

    def __init__(self, ask_user: Callable[[str], str]) -> None:
        self._ask_user = ask_user

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        # The debugger that breakpoint() starts reads its commands from here too.
        caller = sys._getframe(1).f_globals.get("__name__")  # noqa: SLF001
        return self._ask_user("debugger" if caller in sys.stdlib_module_names else "bot")


def main() -> None:
    try:
        _Host().serve()
    finally:
        isolation.exit_process()
