"""The listening socket, and the addresses at which a friend can reach it."""

import errno
import logging
import re
import socket
import sys
import weakref
from contextlib import suppress
from functools import cached_property
from ipaddress import ip_address
from typing import Any

import ifaddr

from rpsls import RpslsError
from rpsls_web.errors import BadSetting

_FILES_WANTED = 10_240
#: Windows' own number for "permission denied" on a socket.
_WSAEACCES = 10_013
# Windows can wait on 512 sockets at once.
_MAX_SOCKETS_ON_WINDOWS = 480
#: Files kept free for the store, the record, and modules that are imported late.
_RESERVED_FILES = 24
_PERMISSION_DENIED = errno.EACCES, _WSAEACCES
_OUT_OF_RESOURCES = errno.EMFILE, errno.ENFILE, errno.ENOBUFS, errno.ENOMEM
_FULL_MESSAGE = b"This server has all the connections that it can take. Try again later."
_VIRTUAL_NAME = re.compile(
    r"virtual|vbox|vmware|vmnet|hyper-v|vethernet|wsl|docker|podman|veth|virbr|^br-|bridge\d|lx[cd]"
    r"|vnic|tun\d|tap\d|tap-|tailscale|zerotier|^zt|^wg|vpn|bluetooth",
    re.IGNORECASE,
)
#: VirtualBox's and Docker's own networks, and Windows' shared connection.
_VIRTUAL_ADDRESSES = ("192.168.56.", "192.168.99.", "172.17.", "192.168.137.")
_WIRELESS_NAME = re.compile(r"wi-?fi|wireless|wlan|^wl|802\.11|^en0$", re.IGNORECASE)


class _Listener(socket.socket):
    """A listening socket that turns visitors away before the process runs out of files."""

    max_files = sys.maxsize
    _has_warned = False

    @cached_property
    def _accepted(self) -> weakref.WeakSet[socket.socket]:
        return weakref.WeakSet()

    def _has_room_for(self, connection: socket.socket) -> bool:
        if sys.platform == "win32":
            self._accepted.add(connection)
            still_open = sum(accepted.fileno() >= 0 for accepted in self._accepted)
            return still_open < _MAX_SOCKETS_ON_WINDOWS
        # A new file takes the lowest free number, so its number says how many are open.
        return connection.fileno() < self.max_files - _RESERVED_FILES

    def accept(self) -> tuple[socket.socket, Any]:
        try:
            connection, address = super().accept()
        except OSError as error:
            if error.errno in _OUT_OF_RESOURCES:
                raise
            # Each system has its own errors for a visitor who has already gone.
            raise BlockingIOError from None
        if self._has_room_for(connection):
            return connection, address
        self._reject(connection)
        # This tells asyncio that there was nobody to accept.
        raise BlockingIOError

    def _reject(self, connection: socket.socket) -> None:
        with connection, suppress(OSError):
            connection.setblocking(False)
            with suppress(BlockingIOError):
                connection.recv(65_536)
            connection.send(
                b"HTTP/1.1 503 Service Unavailable\r\nContent-Length: %d\r\n\r\n%s"
                % (len(_FULL_MESSAGE), _FULL_MESSAGE)
            )
        if not self._has_warned:
            self._has_warned = True
            logging.getLogger("rpsls_web").warning(
                "Visitors are being turned away at this system's limit of %d open files. "
                "Except on Windows, raise it with ulimit -n.",
                self.max_files,
            )


def listen(host: str, port: int) -> socket.socket:
    """Return a listening socket, or raise an ``RpslsError`` that says why there cannot be one."""
    if not 0 <= port <= 65535:
        raise BadSetting(f"The port must be a number from 0 to 65535, not {port}.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        plain_socket = socket.create_server((host, port), family=family, backlog=1024)
        listener = _Listener(fileno=plain_socket.detach())
    except (OSError, TypeError) as error:
        raise RpslsError(_why_cannot_listen(host, port, error)) from None
    # Accepted sockets inherit this. Without it, a small message can wait 40 ms for the last one.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    listener.max_files = _raise_file_limit()
    return listener


def _why_cannot_listen(host: str, port: int, error: Exception) -> str:
    code = getattr(error, "errno", None)
    if code == errno.EADDRINUSE:
        return (
            f"Port {port} is in use, perhaps by another rpsls. Stop that program, or choose "
            "another port with --port; --port 0 takes any that is free."
        )
    if code in _PERMISSION_DENIED:
        reason = "The system does not allow that port. Choose another with --port."
    else:
        reason = "This computer has no such address. Check --host."
    return f"Cannot listen on {host}, port {port}. {reason}"


def _raise_file_limit() -> int:
    """Raise the limit on open files if possible, and return it.

    A Mac allows 256 by default, which is enough for only about a hundred rooms.
    """
    if sys.platform == "win32":
        return _MAX_SOCKETS_ON_WINDOWS
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(OSError, ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(_FILES_WANTED, hard)), hard))
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]


def is_loopback(listener: socket.socket) -> bool:
    return ip_address(listener.getsockname()[0]).is_loopback


def addresses_of(listener: socket.socket) -> list[str]:
    """Return the URLs at which the server can be reached, with the most likely first."""
    host, port = listener.getsockname()[:2]
    ipv6 = listener.family == socket.AF_INET6
    hosts = own_addresses(ipv6) if ip_address(host).is_unspecified else [host]
    if ipv6:
        hosts = [f"[{host}]" for host in hosts]
    return [f"http://{host}:{port}" for host in hosts]


def own_addresses(ipv6: bool = False) -> list[str]:
    """Return this computer's network addresses, with the most likely to be reachable first."""
    ranks = {}
    for adapter in ifaddr.get_adapters():
        for ip in adapter.ips:
            if ip.is_IPv6 != ipv6:
                continue
            address = ip_address(ip.ip[0] if isinstance(ip.ip, tuple) else ip.ip)
            if not (address.is_loopback or address.is_link_local):
                ranks[str(address)] = _rank(str(address), [adapter.nice_name, ip.nice_name])
    if not ranks:
        return ["::1" if ipv6 else "127.0.0.1"]
    return sorted(ranks, key=lambda address: ranks[address])


def _rank(address: str, names: list[str]) -> tuple[bool, ...]:
    """Return a sort key that prefers real adapters, then wireless ones, then home networks."""
    is_virtual = address.startswith(_VIRTUAL_ADDRESSES) or any(map(_VIRTUAL_NAME.search, names))
    is_wireless = any(map(_WIRELESS_NAME.search, names))
    is_home_network = address.startswith("192.168.")
    return is_virtual, not is_wireless, not is_home_network
