"""A real server on loopback, and clients that speak to it as the page does."""

import asyncio
import json
import socket
import subprocess
import threading
from contextlib import contextmanager, suppress
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from rpsls_web.listener import listen
from rpsls_web.server import make_server
from tests.support.command import COMMAND, wait_until


@contextmanager
def serving(app, port=0):
    server = make_server(app)
    with listen("127.0.0.1", port) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        thread = threading.Thread(target=lambda: asyncio.run(server.serve([listener])))
        thread.start()
        try:
            wait_until(lambda: server.started)
            yield address
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def hosting(*arguments, port=0, **options):
    """Run the real command, and give its process and the first link printed. Kill it afterwards."""
    command = [COMMAND, "play", "--frontend", "web", "--no-browser", "--port", port, *arguments]
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, text=True, **options
    ) as host:
        try:
            yield host, host.stdout.readline().split()[-1]
        finally:
            host.kill()


def room_at(link):
    """Return the address of a room's routes, given the link to its page."""
    address, _, code = link.partition("#")[0].partition("?room=")
    return f"{address}rooms/{code}/"


def page_of(room):
    """Return the link to a room's page, given the address of its routes."""
    address, _, code = room.partition("rooms/")
    return f"{address}?room={code.rstrip('/')}"


def fetch(address, method="GET", **headers):
    """Return the response's status, text and headers."""
    try:
        reply = build_opener(ProxyHandler({})).open(Request(address, None, headers, method=method))
    except HTTPError as error:
        reply = error
    with reply:
        return reply.status, reply.read().decode(), reply.headers


def open_room(address):
    return f"{address}rooms/{json.loads(fetch(f'{address}rooms', 'POST')[1])['room']}/"


class Client:
    """A guest in a room, which keeps every message that it receives and the latest state."""

    def __init__(self, stack, room, name="", token="", hello=True, own="", spare="", **options):
        # With a socket of its own, websockets goes through no proxy.
        tcp_socket = socket.create_connection(("127.0.0.1", urlsplit(room).port))
        tcp_socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket = stack.enter_context(
            connect(f"ws{room[4:]}socket", sock=tcp_socket, **options)
        )
        self.received, self.log = [], []
        self.state = self.setup = self.choices = None
        if hello:
            # The server may already have turned this client away.
            with suppress(ConnectionClosed):
                self.send("hello", name=name, token=token, own=own, spare=spare)
            self.receive()

    def send(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind, **fields}))

    def receive(self):
        message = json.loads(self.socket.recv(timeout=20))
        self.received.append(message)
        if message["type"] == "state":
            if "setup" in message:
                self.setup, self.log = message["setup"], []
            self.state = message
            self.choices = message.get("choices", self.choices)
            self.log += [line.get("brief", line["text"]) for line in message["log"]]
        return message

    @property
    def totals(self):
        return [line["text"] for line in self.state["scene"]["totals"]]

    def until(self, condition):
        while not condition(self.state):
            self.receive()

    def wait_for_message(self, kind):
        """Skip to the next message of this type, and return its text."""
        while (message := self.receive())["type"] != kind:
            pass
        return message["message"]

    def move(self, text):
        ticket = self.state["ticket"]
        self.send("move", ticket=ticket, move=text)
        self.until(lambda state: state["ticket"] != ticket)

    def configure(self, **changes):
        """Start a match with these settings changed."""
        old = self.setup
        settings = {key: old[key] for key in ("game", "bot", "length", "clock")}
        self.send("configure", **settings | changes)
        self.until(lambda state: self.setup is not old)

    def sees_lamp(self, seat, lamp):
        self.until(lambda state: lamp in state["booths"][seat]["lit"])
