"""Failures that are seen on Windows or macOS, reproduced as far as any system allows."""

import asyncio
import errno
import pickle
import re
import socket
import struct
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import PureWindowsPath

import psutil
import pytest

import rpsls
from rpsls_arena.running.entrant import Entrant
from rpsls_web.listener import listen
from tests.support.command import COMMAND, play


def test_aborted_connections_neither_close_the_port_nor_fill_the_console(folder):
    command = [COMMAND, "play", "--frontend", "web", "--port", "0", "--no-browser"]
    with (folder / "output.txt").open("w") as stderr_file:
        server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=stderr_file, text=True)
    with server, server.stdout:
        server_process = psutil.Process(server.pid)
        try:
            port = int(re.search(r":(\d+)/", server.stdout.readline())[1])
            for _ in range(50):
                with socket.create_connection(("127.0.0.1", port)) as visitor:
                    linger = struct.pack("hh" if sys.platform == "win32" else "ii", 1, 0)
                    visitor.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
            with socket.create_connection(("127.0.0.1", port), timeout=60) as visitor:
                visitor.sendall(b"GET / HTTP/1.0\r\n\r\n")
                assert visitor.recv(12) == b"HTTP/1.1 200"
        finally:
            for process in (*server_process.children(recursive=True), server_process):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
    assert "Traceback" not in (folder / "output.txt").read_text()


@pytest.mark.parametrize("number", [errno.ENOTCONN, errno.EINVAL])
def test_after_a_failed_accept_the_next_visitor_is_served_and_nothing_is_logged(
    monkeypatch, caplog, number
):
    """Linux hides a connection that was dropped early, so the other systems' error is injected."""
    errors = [OSError(number, "The connection has gone")]
    real_accept = socket.socket.accept

    def accept(listener):
        if errors:
            raise errors.pop()
        return real_accept(listener)

    def greet(reader, writer):
        writer.write(b"hello")
        writer.close()

    async def visit(listener):
        monkeypatch.setattr(socket.socket, "accept", accept)
        async with await asyncio.start_server(greet, sock=listener):
            reader, writer = await asyncio.open_connection(*listener.getsockname())
            with closing(writer):
                return await asyncio.wait_for(reader.read(), 30)

    with (
        listen("127.0.0.1", 0) as listener,
        asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner,
    ):
        assert runner.run(visit(listener)) == b"hello"
    assert errors == []
    assert caplog.text == ""


def test_an_address_that_the_system_refuses_is_explained():
    # An IPv6-only socket cannot take IPv4's loopback address, and each system has its own error.
    with pytest.raises(rpsls.RpslsError, match="no such address"):
        listen("::ffff:127.0.0.1", 0)


def test_a_job_carries_no_path_of_one_system():
    sent = pickle.dumps(Entrant("bot", path=PureWindowsPath(r"C:\class\bot.py")))
    assert b"Windows" not in sent
    assert pickle.loads(sent).path.name == "bot.py"


def test_a_piped_move_may_follow_a_byte_order_mark():
    assert (
        play("--seed", 1, typed="\ufeffrock\n").stdout == play("--seed", 1, typed="rock\n").stdout
    )


def test_a_tournament_needs_no_streams(folder):
    program = (
        "import rpsls, sys, pathlib; sys.stdout = sys.stderr = None\n"
        "results = rpsls.tournament(['nash', 'random'], rounds=3, jobs=2)\n"
        "pathlib.Path('output.txt').write_text(str(results.standings[0].matches))"
    )
    python = sys.executable.replace("python.exe", "pythonw.exe")
    subprocess.run([python, "-c", program], timeout=50)
    assert (folder / "output.txt").read_text() == "5"
