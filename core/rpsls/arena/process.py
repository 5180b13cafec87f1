"""A bot's process, from the outside: starting it, talking to it, and making sure that it ends."""

import marshal
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import weakref
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from rpsls.arena.replies import MOST_BYTES, BotFailed, read_reply

MOST_OUTPUT_BYTES = 4000
# The process keeps its own clock. This one is for a bot that has stopped that clock too.
_EXTRA_SECONDS = 2
_TICK_SECONDS = 0.1
_START = (
    "import sys; sys.path.insert(0, sys.argv[1]); "
    "from bot_host.main import main; del sys.path[0]; main()"
)
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")

_running: weakref.WeakSet["BotProcess"] = weakref.WeakSet()


def close_all() -> None:
    """For a worker that is about to end in the middle of a match."""
    for process in list(_running):
        process._kill()
        shutil.rmtree(process._folder, ignore_errors=True)


class BotProcess:
    """It works in a scratch folder of its own, so that no file carries over to another match."""

    def __init__(self, file: str, helpers: Mapping[str, bytes], hash_seed: int) -> None:
        self._file = file
        self._folder = Path(tempfile.mkdtemp(prefix="rpsls-bot-"))
        for name, content in helpers.items():
            (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self._folder / name).write_bytes(content)
        settings = {"PYTHONHASHSEED": str(hash_seed), "PYTHONUTF8": "1", "MPLBACKEND": "Agg"}
        # In a group of its own, Ctrl-C does not reach it, and its children can be ended with it.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, Path(__file__).parent],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=self._folder,
            env={**os.environ, **_ONE_THREAD, **settings, "PYTHONUNBUFFERED": ""},
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        _running.add(self)
        self._printed = bytearray()
        self._deadline: float | None = None
        self._overdue = False
        self._closed = threading.Event()
        self._drainer = threading.Thread(target=self._drain, daemon=True)
        self._drainer.start()
        threading.Thread(target=self._enforce_deadline, daemon=True).start()

    @property
    def printed(self) -> str:
        """The start of what the bot printed."""
        return self._printed.decode("utf-8", "replace")

    def send(self, request: Any, seconds: float) -> None:
        data = marshal.dumps(request)
        assert self._process.stdin
        self._deadline = time.monotonic() + seconds + _EXTRA_SECONDS
        # If it has died, the missing reply says so.
        try:
            self._process.stdin.write(len(data).to_bytes(4) + data)
            self._process.stdin.flush()
        except OSError:
            pass
        finally:
            self._deadline = None

    def receive(self, expected: str, seconds: float) -> str:
        assert self._process.stdout
        self._deadline = time.monotonic() + seconds + _EXTRA_SECONDS
        line = self._process.stdout.readline(MOST_BYTES)
        self._deadline = None
        if line:
            return read_reply(line, expected, self._file)
        if self._overdue:
            raise BotFailed("timeout", f"{self._file}: took more than {seconds:g} s")
        raise BotFailed("exit", f"{self._file}: its process ended or crashed")

    def close(self) -> None:
        if self._closed.is_set():
            return
        self._closed.set()
        _running.discard(self)
        self._kill()
        self._process.wait()
        # A child that escaped the group may hold the pipe open for ever.
        self._drainer.join(_TICK_SECONDS * 5)
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with suppress(OSError):
                pipe.close()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _drain(self) -> None:
        assert self._process.stderr
        with self._process.stderr as pipe:
            while chunk := os.read(pipe.fileno(), 1 << 16):
                self._printed += chunk[: MOST_OUTPUT_BYTES - len(self._printed)]

    def _enforce_deadline(self) -> None:
        while not self._closed.wait(_TICK_SECONDS):
            if (deadline := self._deadline) and time.monotonic() > deadline:
                self._overdue = True
                self._kill()
                return

    def _kill(self) -> None:
        with suppress(OSError):
            if sys.platform == "win32":
                tree = ["taskkill", "/F", "/T", "/PID", str(self._process.pid)]
                subprocess.run(tree, capture_output=True)
            else:
                os.killpg(self._process.pid, 9)
        with suppress(OSError):
            self._process.kill()
