"""The fork server: a process that has done the slow imports, and forks a fresh one for each bot.

It never loads a bot itself. It takes two kinds of request:

- A folder, sent with three pipes, asks for a new process. The answer is that process's id.
- An id, sent with no pipes, says that the tournament has finished with that process.

When the tournament ends, even by being killed, the server kills the bots that are left and removes
their folders.
"""

import ctypes
import gc
import marshal
import os
import shutil
import signal
import socket
from collections.abc import Container
from contextlib import suppress
from importlib import import_module

from .main import main
from .views import ruleset_from

_MAX_REQUEST_BYTES = 8192
_PR_SET_CHILD_SUBREAPER = 36


def serve() -> None:
    """Serve the socket that is stdin. What to prepare comes as a file, in the place of stdout."""
    with open(1, "rb", closefd=False) as file:
        uses_numpy, ruleset = marshal.load(file)
    for module in ("dis", "resource", ".contest", *["numpy.random"] * uses_numpy):
        with suppress(ImportError):
            import_module(module, __package__)
    if ruleset:
        ruleset_from(ruleset)
    # Its first call takes as long as all the rest of a bot's start.
    with suppress(ImportError, OSError):
        import_module("landlockpy").supported()
    # Otherwise a garbage collection in a child would touch, and so copy, every page of memory.
    gc.freeze()
    connection = socket.socket(fileno=0)
    folders: dict[int, bytes] = {}
    # A process that a bot leaves behind becomes this one's child, and so can be found.
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        while True:
            message, pipes, _, _ = socket.recv_fds(connection, _MAX_REQUEST_BYTES, 3)
            if not message:
                break
            if pipes:
                pid = _fork(connection, message, pipes)
                folders[pid] = message
                connection.send(b"%d" % pid)
            else:
                del folders[int(message)]
                os.waitpid(int(message), 0)
                _end_children_except(folders)
    finally:
        for pid in folders:
            with suppress(OSError):
                os.killpg(pid, signal.SIGKILL)
        _end_children_except(())
        for folder in folders.values():
            shutil.rmtree(folder, ignore_errors=True)
        os._exit(0)


def _end_children_except(bots: Container[int]) -> None:
    """Kill every process below this one, but for these bots and those in their sessions."""
    with suppress(OSError):
        while True:
            with open(f"/proc/self/task/{os.getpid()}/children") as file:
                children = map(int, file.read().split())
            strays = [pid for pid in children if pid not in bots and os.getsid(pid) not in bots]
            if not strays:
                return
            for pid in strays:
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)


def _fork(connection: socket.socket, folder: bytes, pipes: list[int]) -> int:
    """Start a bot's process, with the pipes as its stdin, stdout and stderr. Return its id."""
    if pid := os.fork():
        for pipe in pipes:
            os.close(pipe)
        return pid
    try:
        connection.detach()
        os.setsid()
        os.chdir(folder)
        for descriptor, pipe in enumerate(pipes):
            os.dup2(pipe, descriptor)
            os.close(pipe)
        main()
    finally:
        os._exit(1)
