"""The bot's process: load the file, then answer requests until the tournament hangs up.

Requests are pickles, since they come from the tournament. Replies are lines of text, since a bot
can corrupt them: ``ready FORMAT``, ``move TEXT`` or ``fault KIND MESSAGE``.
"""

import os
import pickle
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, BinaryIO

from . import formats, isolation
from .faults import Fault, explain
from .watchdog import Watchdog


class _Requests(pickle.Unpickler):
    """A history arrives as only its new items."""

    def __init__(self, file: BinaryIO, logs: dict[int, list[Any]]) -> None:
        super().__init__(file)
        self._logs = logs

    def persistent_load(self, pid: Any) -> Any:
        from rpsls._history import History

        number, new_items, length = pid
        log = self._logs.setdefault(number, [])
        log += new_items
        return History(log, length)


def main() -> None:
    requests, replies = isolation.take_pipes()
    logs: dict[int, list[Any]] = {}

    def reply(line: str) -> None:
        isolation.flush_output()
        replies.write(line[:2000].replace("\n", " ").encode("utf-8", "replace") + b"\n")

    try:
        setup = _Requests(requests, logs).load()
        watchdog = Watchdog(setup["file"], reply)
        attempt = partial(_attempt, watchdog, setup)
        isolation.prepare(setup)
        loaded = attempt(partial(formats.load, setup), setup["load_seconds"], loading=True)
        if isinstance(loaded, Fault):
            return reply(loaded.reply)
        reply(f"ready {loaded.format}")
        while True:
            seconds, request = _Requests(requests, logs).load()
            move = attempt(partial(loaded.move, request), seconds, loading=False)
            reply(move.reply if isinstance(move, Fault) else f"move {move}")
    except (EOFError, OSError, pickle.UnpicklingError):
        pass
    finally:
        isolation.leave()


def _attempt(
    watchdog: Watchdog, setup: dict[str, Any], job: Callable[[], Any], seconds: float, loading: bool
) -> Any:
    """The job's result, or the Fault that it ended in."""
    process = os.getpid()
    watchdog.arm(seconds, loading)
    try:
        result = job()
    except BaseException as error:
        result = explain(error, setup)
    # A bot that forks must not leave two copies of itself answering.
    if os.getpid() != process:
        sys.stderr.flush()
        os._exit(0)
    return watchdog.disarm() or result
