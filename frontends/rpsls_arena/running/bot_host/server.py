"""The fork server: a process that has done the slow imports, and forks a fresh one for each bot.

It never loads a bot itself. It takes two kinds of request:

- A folder, sent with three pipes, asks for a new process. The answer is that process's id.
- An id, sent with no pipes, says that the tournament has finished with that process.

When the tournament ends, even by being killed, the server kills the bots that are left and removes
their folders.
"""

import gc
import os
import shutil
import signal
import socket
from contextlib import suppress
from importlib import import_module

from .main import main

_MAX_REQUEST_BYTES = 8192


def serve(preload: list[str]) -> None:
    for module in ("dis", "resource", ".views", ".contest", *preload):
        with suppress(ImportError):
            import_module(module, __package__)
    # The first time, each of these takes as long as all the rest of a bot's start.
    with suppress(ImportError, OSError):
        import_module("rpsls._engine.text").fold("é")
        import_module("landlockpy").supported()
    # Otherwise a garbage collection in a child would touch, and so copy, every page of memory.
    gc.freeze()
    connection = socket.socket(fileno=0)
    folders: dict[int, bytes] = {}
    unreaped: set[int] = set()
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
                pid = int(message)
                del folders[pid]
                unreaped.add(pid)
                unreaped = {child for child in unreaped if not _try_to_reap(child)}
    finally:
        for pid, folder in folders.items():
            with suppress(OSError):
                os.killpg(pid, signal.SIGKILL)
            shutil.rmtree(folder, ignore_errors=True)
        os._exit(0)


def _try_to_reap(pid: int) -> bool:
    reaped, _ = os.waitpid(pid, os.WNOHANG)
    return reaped != 0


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
