"""The main loop of a bot's process: load the file, then answer requests until the tournament ends.

A request is four bytes of length, followed by marshalled data. A reply is a line of plain text,
which is safe to read even if the bot corrupts it: ``ready FORMAT``, ``move TEXT`` or
``fault KIND MESSAGE``. Lines of ``note KIND TEXT`` may come before a reply.
"""

from __future__ import annotations

import marshal
import os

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


class _Host:
    def __init__(self) -> None:
        self._requests, self._replies = isolation.take_pipes()
        self._pid = os.getpid()
        self._setup: Setup = self._receive()
        self._watchdog = Watchdog(self._setup, self._reply)
        self._setup.update(
            {"home": os.getcwd(), "send_note": self._send_note, "extend_time": self._extend_time}
        )

    def serve(self) -> None:
        setup = self._setup
        isolation.prepare(setup)
        self._send_note("started", "")
        player = self._call(formats.load, setup, setup["load_seconds"], loading=True)
        if isinstance(player, CallFailed):
            self._reply(player.reply)
            return
        self._reply(f"ready {player.format}")
        while True:
            seconds, request = self._receive()
            move = self._call(player.move, request, seconds + player.spare_seconds, loading=False)
            self._reply(move.reply if isinstance(move, CallFailed) else f"move {move}")

    def _receive(self) -> Any:
        length = int.from_bytes(self._requests.read(4))
        return marshal.loads(self._requests.read(length))

    def _reply(self, text: str) -> None:
        isolation.flush_output()
        line = text[:_MAX_REPLY_LENGTH].replace("\n", " ")
        self._replies.write(line.encode("utf-8", "replace") + b"\n")

    def _send_note(self, kind: str, text: str) -> None:
        # A note must fit on one line, so a vertical tab stands for each line break.
        self._reply(f"note {kind} " + text[-_MAX_NOTE_LENGTH:].replace("\n", "\v"))

    def _extend_time(self, seconds: float) -> None:
        self._watchdog.arm(seconds, loading=False)

    def _call(
        self, function: Callable[[Any], Any], argument: Any, seconds: float, loading: bool
    ) -> Any:
        """Call into the bot with a time limit. Return the result, or a CallFailed if it failed."""
        self._watchdog.arm(seconds, loading)
        raised = None
        try:
            result = function(argument)
        except BaseException as error:
            raised = error
            result = explain(error, self._setup)
        # A bot that forks must not leave two copies of itself answering.
        if os.getpid() != self._pid:
            os._exit(0)
        timeout = self._watchdog.disarm()
        if raised is not None and not isinstance(raised, CallFailed | MemoryError):
            self._send_note("trace", traceback_of(raised, self._setup))
        return timeout or result


def main() -> None:
    try:
        _Host().serve()
    finally:
        isolation.exit_process()
