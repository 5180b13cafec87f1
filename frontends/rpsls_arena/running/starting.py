"""Starts a bot's process. On Linux it is forked from a server; elsewhere it is a new Python."""

import marshal
import os
import select
import site
import socket
import subprocess
import sys
import tempfile
import threading
import weakref
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

# macOS can fork, but not safely once numpy has loaded the system's own libraries.
CAN_FORK = sys.platform == "linux"
_START = "import sys; sys.path.insert(0, sys.argv[1]); from bot_host.{}; del sys.path[0]; {}"
# A bot sees only those of the user's variables that say where software is.
_KEPT_VARIABLES = (
    "PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPATH",
    "PYTHONNOUSERSITE", "JAVA_HOME",
)  # fmt: skip
_BOT_ENVIRONMENT = {
    "LANG": "C.UTF-8",
    "PYTHONUTF8": "1",
    "PYTHONUSERBASE": site.getuserbase(),
    "MPLBACKEND": "Agg",
    **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
}


class Preparation(NamedTuple):
    """What many bots' processes have in common, so that a fork server can do it once."""

    #: A fork cannot change how strings hash. That is why a tournament has one for all its matches.
    hash_seed: int
    uses_numpy: bool
    ruleset: str


class Child:
    """A bot's process, started as a new Python.

    It has its own process group, so Ctrl-C does not reach it, and its children are killed with it.
    """

    def __init__(self, folder: Path, environment: dict[str, str], pipes: list[int]) -> None:
        streams = dict(zip(("stdin", "stdout", "stderr"), pipes, strict=True))
        self._process = process = _start_python(
            "main import main", "main()", env=environment, cwd=folder, **streams
        )
        self._pid = process.pid
        if sys.platform == "win32":
            self._job = _WindowsJob(process)

    def kill(self) -> None:
        if sys.platform == "win32":
            self._job.end()
            self._process.kill()
        else:
            # A process that has only just been forked may not have its own group yet.
            for kill in (os.kill, os.killpg):
                with suppress(OSError):
                    kill(self._pid, 9)

    def reap(self) -> None:
        """Release what the system keeps of the process, after it has been killed."""
        self._process.wait()

    def is_orphaned(self) -> bool:
        """Return whether the process that started it has died, which makes it end too."""
        return False


class _WindowsJob:
    """Holds a process and all that it starts, so that they can be ended together."""

    def __init__(self, process: Any) -> None:
        import ctypes

        self._system = system = vars(ctypes)["WinDLL"]("kernel32")
        system.CreateJobObjectW.restype = ctypes.c_void_p
        self._handle = ctypes.c_void_p(system.CreateJobObjectW(None, None))
        weakref.finalize(self, system.CloseHandle, self._handle)
        system.AssignProcessToJobObject(self._handle, ctypes.c_void_p(int(process._handle)))  # noqa: SLF001

    def end(self) -> None:
        self._system.TerminateJobObject(self._handle, 1)


class _Forked(Child):
    """A bot's process that the fork server started."""

    def __init__(self, folder: Path, server: "_Server", pipes: list[int]) -> None:
        self._server = server
        self._pid = server.fork(folder, pipes)

    def reap(self) -> None:
        self._server.reap(self._pid)

    def is_orphaned(self) -> bool:
        return self._server.has_died()


class _Server:
    """The connection to a fork server, which runs ``bot_host.server``."""

    def __init__(self, preparation: Preparation, environment: dict[str, str]) -> None:
        self._made_for = os.getpid(), preparation, environment
        self._lock = threading.Lock()
        self._socket, server_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with server_end, tempfile.TemporaryFile() as file:
            marshal.dump((preparation.uses_numpy, preparation.ruleset), file)
            file.seek(0)
            streams = {"stdin": server_end, "stdout": file, "stderr": subprocess.DEVNULL}
            self.process = _start_python(
                "server import serve", "serve()", env=environment, cwd=os.sep, **streams
            )
        weakref.finalize(self, _stop_server, self._socket, self.process)

    def can_serve(self, preparation: Preparation, environment: dict[str, str]) -> bool:
        """Return whether it is alive, belongs to this process, and was made for such bots."""
        return self._made_for == (os.getpid(), preparation, environment) and not self.has_died()

    def fork(self, folder: Path, pipes: list[int]) -> int:
        """Start a bot's process in the folder, and return its id."""
        if sys.platform == "win32":
            raise OSError("Windows cannot fork")
        with self._lock:
            socket.send_fds(self._socket, [os.fsencode(folder)], pipes)
            if answer := self._socket.recv(100):
                return int(answer)
        raise ConnectionError("The process that starts the bots has died")

    def has_died(self) -> bool:
        if sys.platform == "win32":
            raise OSError("Windows cannot fork")
        # Its socket closes before its children can notice that it has gone.
        poller = select.poll()
        poller.register(self._socket, select.POLLHUP)
        return bool(poller.poll(0))

    def reap(self, pid: int) -> None:
        with suppress(OSError):
            self._socket.send(b"%d" % pid)


#: There is one server that has imported numpy, under True, and one that has not.
_servers: dict[bool, _Server] = {}
_servers_lock = threading.Lock()


def start(folder: Path, pipes: list[int], preparation: Preparation) -> Child:
    """Start a bot's process in the folder, with the pipes as its stdin, stdout and stderr."""
    environment = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
    environment.update(_BOT_ENVIRONMENT, PYTHONHASHSEED=str(preparation.hash_seed % 2**32))
    if not CAN_FORK:
        return Child(folder, environment, pipes)
    with _servers_lock:
        server = _servers.get(preparation.uses_numpy)
        if not server or not server.can_serve(preparation, environment):
            server = _servers[preparation.uses_numpy] = _Server(preparation, environment)
    return _Forked(folder, server, pipes)


def release_servers() -> None:
    """Let the fork servers stop. Each does so when its last bot has been released."""
    _servers.clear()


def _stop_server(connection: socket.socket, process: "subprocess.Popen[bytes]") -> None:
    # The server would not notice a mere close() while a fork of this process held the socket.
    with connection, suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
    process.wait()


def _start_python(imports: str, call: str, **options: Any) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _START.format(imports, call), Path(__file__).parent],
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        **options,
    )
