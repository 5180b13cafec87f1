"""A proxy on loopback that can drop all traffic without closing, as a phone's network does."""

import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit


class Proxy:
    def __init__(self, address):
        self._port = urlsplit(address).port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"http://127.0.0.1:{self._listener.getsockname()[1]}/"
        #: "up" drops what goes to the server, and "down" what comes back.
        self.dropping = set()
        self._sockets = [self._listener]
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        for each in self._sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                near = self._listener.accept()[0]
                far = socket.create_connection(("127.0.0.1", self._port))
                self._sockets += [near, far]
                for job in ((near, far, "up"), (far, near, "down")):
                    threading.Thread(target=self._pass_on, args=job, daemon=True).start()

    def _pass_on(self, source, target, way):
        # A stream that has lost anything is dead for good.
        dead = False
        with suppress(OSError):
            while data := source.recv(65536):
                dead = dead or way in self.dropping
                if not dead:
                    target.sendall(data)
            if not dead:
                target.shutdown(socket.SHUT_WR)
