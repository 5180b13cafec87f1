"""Running the app for ``rpsls play --frontend web``."""

import asyncio
import errno
import ipaddress
import os
import socket
import sys
import threading
import webbrowser
from contextlib import suppress

import ifaddr
import uvicorn

from rpsls import RpslsError, Sitting
from rpsls_web.app import build_app
from rpsls_web.errors import BadSetting
from rpsls_web.limits import Limits
from rpsls_web.lobby import Lobby
from rpsls_web.menu import Menu


def serve(sitting: Sitting, host: str, port: int, origin: str, *, open_browser: bool) -> None:
    game = sitting.match.game
    others = [other for other in sitting.catalogue.games() if other.source != game.source]
    menu = Menu(sitting.catalogue, [game, *others], sitting.against, sitting.match.length)
    lobby = Lobby(menu, Limits())
    with listen(host, port) as listener:
        link = f"{_address(listener)}/?room={lobby.adopt(sitting)}"
        sys.stdout.write(f"Your room: {link}\n")
        sys.stdout.flush()
        if ipaddress.ip_address(listener.getsockname()[0]).is_loopback:
            sys.stderr.write("Only this computer can join. For other devices, add --host 0.0.0.0\n")
        sys.stderr.write("Press Ctrl-C to stop.\n")
        if open_browser:
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
        # Ctrl-C is how a server is meant to end.
        with suppress(KeyboardInterrupt):
            asyncio.run(server_for(build_app(lobby, [origin] if origin else [])).serve([listener]))


def server_for(app: object) -> uvicorn.Server:
    config = uvicorn.Config(
        app,  # type: ignore[arg-type]
        ws="websockets-sansio",
        ws_max_size=64 * 1024,
        # Compression would cost each connection more memory than its whole room takes.
        ws_per_message_deflate=False,
        ws_ping_interval=10,
        ws_ping_timeout=10,
        lifespan="off",
        log_level="error",
        server_header=False,
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise BadSetting(f"A port is a number from 0 to 65535, not {port}.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, TypeError) as error:
        number = getattr(error, "errno", None)
        if number == errno.EADDRINUSE:
            raise RpslsError(
                f"Port {port} is in use, perhaps by another rpsls. Stop that program, or choose "
                "another port with --port; --port 0 takes any that is free."
            ) from None
        reason = os.strerror(number) if number and number > 0 else "There is no such address"
        raise RpslsError(f"Cannot listen on {host}, port {port}. {reason}.") from None
    # Accepted sockets inherit this. Without it, a small message can wait 40 ms for the last one.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = own_address(listener.family == socket.AF_INET6)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def own_address(version_6: bool = False) -> str:
    """This machine's likeliest address on the local network, read from its adapters alone."""
    addresses = [
        ipaddress.ip_address(ip.ip[0] if isinstance(ip.ip, tuple) else ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if ip.is_IPv6 == version_6
    ]
    usable = [str(a) for a in addresses if not (a.is_loopback or a.is_link_local)]
    # Home networks are mostly 192.168, and 172 is mostly containers.
    usable.sort(
        key=lambda address: (not address.startswith("192.168."), address.startswith("172."))
    )
    return usable[0] if usable else "::1" if version_6 else "127.0.0.1"
