"""The tournament's side of a bot's process: talking to it, and making sure that it ends."""

import marshal
import os
import shutil
import tempfile
import threading
import weakref
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic, time
from typing import Any

from rpsls._engine.errors import BotError, RpslsError
from rpsls._engine.text import one_line
from rpsls_arena import FOREIGN_FORMATS
from rpsls_arena.running.starting import Preparation, start

MAX_REPLY_BYTES = 10_000
MAX_OUTPUT_BYTES = 4000
_MAX_BUILD_BYTES = 50 << 20
FORMATS = ("rpsls", "move-learn", "histories", *FOREIGN_FORMATS)
#: The kind of failure for a file that loads, but holds no bot. In a folder, it may be a helper.
NO_BOT = "none"
#: The kind of failure for a file with several classes that are bots. The message is their names.
SEVERAL = "several"
#: The kinds that can mean a timeout. A process that has long been stuck ends itself, as an "exit".
OUT_OF_TIME = ("timeout", "exit")
_KINDS = ("load", "error", "illegal", "timeout", "exit", NO_BOT, SEVERAL)
# The process enforces its own time limit. If it has not done so this much later, it is killed.
_GRACE_SECONDS = 2
_TICK_SECONDS = 0.1
# A longer gap between two ticks means that this process was stopped or asleep.
_PAUSE_SECONDS = 0.4
_MAX_TIPS = 20
_OUR_STDOUT = 1
_SERVER_DIED = "the process that starts the bots has died"
_running: weakref.WeakSet["BotProcess"] = weakref.WeakSet()
# It is held from the making of a scratch folder until its process is among those that are running.
_starting = threading.Lock()


class BotFailed(BotError):
    """A bot did not load or did not give a move. ``kind`` says how it failed."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class HostFailed(RpslsError):
    """A bot's process was lost through no fault of the bot, so the work can be tried again."""

    @classmethod
    def running(cls, file: str, reason: str) -> "HostFailed":
        return cls(f"Cannot run {file}: {reason}. That is not the bot's fault. Try again.")


def read_reply(line: bytes, expected: str, file: str) -> str:
    """Return what follows the expected word, ``ready`` or ``move``, or else raise BotFailed."""
    word, _, rest = line.decode("utf-8", "replace").removesuffix("\n").partition(" ")
    kind, _, message = rest.partition(" ")
    if line.endswith(b"\n"):
        if word == expected and (word == "move" or rest in FORMATS):
            return rest
        if word == "fault" and kind in _KINDS:
            raise BotFailed(kind, one_line(message))
    raise BotFailed(
        "error",
        f"{file}: the bot wrote into the pipe that carries its moves. "
        "It should write only to files that it has opened itself",
    )


def kill_all() -> None:
    """Kill every bot's process, for a worker that is about to exit in the middle of a match."""
    # It is never released, so that the match does not start again.
    _starting.acquire()
    for process in list(_running):
        process.kill()


def encode_request(request: Any) -> bytes:
    """Encode a request as ``bot_host.main`` reads it: four bytes of length, then the data."""
    data = marshal.dumps(request)
    return len(data).to_bytes(4) + data


def _write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        file = folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        # An archive may not say which of its files can be run.
        file.touch(0o700)
        file.write_bytes(content)


@dataclass
class Log:
    """What is learnt about a bot in a match, besides its moves."""

    #: The start of what it printed.
    output: bytes = b""
    tips: list[str] = field(default_factory=list)
    trace: str = ""
    #: The time that it has spent on all of its moves, and on the slowest.
    seconds: float = 0
    slowest: float = 0
    #: Whether this process was paused meanwhile, as by Ctrl-Z or a laptop's sleep.
    was_paused: bool = False

    def excuses(self, kind: str | None) -> bool:
        """Return whether a pause may be to blame for this kind of failure."""
        return self.was_paused and kind in OUT_OF_TIME


#: Called when a bot that is being debugged wants a line of input. It is told who asks.
Keyboard = Callable[[str], str]


class BotProcess:
    """A bot's process, in a fresh scratch folder so that no file carries over to another match.

    With a ``keyboard``, the user is watching it, and what it prints goes straight to stdout.
    """

    def __init__(
        self,
        file: str,
        files: Mapping[str, bytes],
        preparation: Preparation,
        keyboard: Keyboard | None = None,
    ) -> None:
        self._file = file
        self._keyboard = keyboard
        self.log = Log()
        self.has_started = False
        #: What it compiled or translated while it loaded.
        self.build = b""
        with _starting, ExitStack() as on_failure, ExitStack() as its_ends:
            try:
                self._folder = Path(tempfile.mkdtemp(prefix="rpsls-bot-"))
                on_failure.callback(shutil.rmtree, self._folder, ignore_errors=True)
                (self._folder / ".home").mkdir()
                _write_files(self._folder, files)
                stdin, self._requests = os.pipe()
                replies, stdout = os.pipe()
                self._output, stderr = os.pipe()
                for ours, its in (
                    (self._requests, stdin),
                    (replies, stdout),
                    (self._output, stderr),
                ):
                    on_failure.callback(os.close, ours)
                    its_ends.callback(os.close, its)
                pipes = [stdin, stdout, _OUR_STDOUT if keyboard else stderr]
                self._child = start(self._folder, pipes, preparation)
            except ConnectionError:
                raise HostFailed.running(file, _SERVER_DIED) from None
            except OSError as error:
                raise RpslsError(
                    f"Cannot start {file} in a scratch folder. {error.strerror or error}."
                ) from None
            on_failure.pop_all()
            _running.add(self)
        self._replies = os.fdopen(replies, "rb")
        self._read_line = self._replies.readline
        self._deadline: float | None = None
        self._overdue = False
        # This uses the wall clock, because the monotonic one may stop while the machine sleeps.
        self._last_tick = time()
        self._closed = threading.Event()
        self._output_reader = threading.Thread(target=self._read_output, daemon=True)
        self._output_reader.start()
        threading.Thread(target=self._enforce_deadline, daemon=True).start()

    def send(self, request: bytes, seconds: float) -> None:
        """Send an encoded request. The process is killed if it does not take it in time."""
        self._deadline = monotonic() + seconds + _GRACE_SECONDS
        try:
            while request:
                written = os.write(self._requests, request)
                request = request[written:]
        except OSError:
            # If the process has died, that is reported when its reply does not come.
            pass
        self._deadline = None

    def receive(self, seconds: float) -> bytes:
        """Return the next reply, unparsed. It is empty if the process ended or took too long."""
        self._deadline = monotonic() + seconds + _GRACE_SECONDS
        line = self._read_line(MAX_REPLY_BYTES)
        while line[:5] == b"note ":
            self._take_note(line)
            line = self._read_line(MAX_REPLY_BYTES)
        self._deadline = None
        return line

    def _take_note(self, line: bytes) -> None:
        # The host sends a first note just before it runs any of the bot's code.
        self.has_started = True
        kind, _, data = line[5:].decode("utf-8", "replace").partition(" ")
        if kind == "build":
            self.build = data.encode()
            if not line.endswith(b"\n"):
                self.build += self._read_line(_MAX_BUILD_BYTES)
        elif kind == "time":
            with suppress(ValueError, OverflowError):
                self.log.seconds, self.log.slowest = (int(number) / 1000 for number in data.split())
        elif kind == "keyboard" and self._keyboard:
            self.send(encode_request(self._keyboard(data.strip())), 0)
        elif kind == "trace":
            self.log.trace = data.replace("\v", "\n").rstrip()
        elif kind == "tip" and len(self.log.tips) < _MAX_TIPS:
            self.log.tips.append(data.rstrip())

    def parse_reply(self, line: bytes, expected: str, allowed_seconds: float) -> str:
        """Return the text of a reply, or raise BotFailed or HostFailed to say why it has none."""
        if line:
            return read_reply(line, expected, self._file)
        if self._child.is_orphaned():
            raise HostFailed.running(self._file, _SERVER_DIED)
        if not self.has_started:
            raise HostFailed.running(self._file, "its process ended before the file was loaded")
        if self._overdue:
            raise BotFailed(
                "timeout",
                f"{self._file}: the bot took more than {allowed_seconds:g} s. "
                "Look for slow code, or a loop that never ends",
            )
        raise BotFailed("exit", f"{self._file}: the bot's process ended or crashed")

    def kill(self) -> None:
        """Kill the process and remove its folder, without waiting for anything."""
        self._child.kill()
        shutil.rmtree(self._folder, ignore_errors=True)

    def close(self) -> None:
        """Kill the process, collect the last of its output, and release everything."""
        if self._closed.is_set():
            return
        self._closed.set()
        self._tick()
        self._child.kill()
        self._child.reap()
        # Outside Linux, a child that left the process group may hold the pipe open for ever.
        self._output_reader.join(_TICK_SECONDS * 5)
        os.close(self._requests)
        self._replies.close()
        shutil.rmtree(self._folder, ignore_errors=True)
        _running.discard(self)

    def _read_output(self) -> None:
        """Keep the start of what the bot prints, and discard the rest so that it never blocks."""
        while chunk := os.read(self._output, 1 << 16):
            self.log.output += chunk[: MAX_OUTPUT_BYTES - len(self.log.output)]
        os.close(self._output)

    def _tick(self) -> None:
        if time() - self._last_tick > _PAUSE_SECONDS:
            self.log.was_paused = True
        self._last_tick = time()

    def _enforce_deadline(self) -> None:
        while not self._closed.wait(_TICK_SECONDS):
            self._tick()
            deadline = self._deadline
            if deadline and monotonic() > deadline:
                self._overdue = True
                self._child.kill()
