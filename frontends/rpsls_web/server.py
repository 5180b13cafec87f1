"""Runs the app for ``rpsls play --frontend web``."""

import asyncio
import gc
import sys
import threading
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

import uvicorn

from rpsls import RpslsError, Sitting, data_folder
from rpsls_web.app import build_app
from rpsls_web.errors import UnusableStore
from rpsls_web.limits import Limits
from rpsls_web.listener import addresses_of, is_loopback, listen
from rpsls_web.lobby import Lobby
from rpsls_web.menu import Menu
from rpsls_web.store import Store


def serve(
    sitting: Sitting, *, host: str, port: int, clock: int, no_browser: bool, origin: str, store: str
) -> None:
    """Open a room for the sitting, print its link, and serve until Ctrl-C."""
    game = sitting.match.game
    others = [other for other in sitting.catalogue.games() if other.source != game.source]
    menu = Menu(sitting.catalogue, [game, *others], sitting.against, sitting.match.length, clock)
    limits = Limits()
    megabytes = limits.store_megabytes
    # Windows' default event loop stops listening for good when one accept fails.
    with (
        listen(host, port) as listener,
        suppress(KeyboardInterrupt),
        asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as loop,
    ):
        room_store = (
            Store(Path(store).expanduser(), megabytes) if store else _default_store(megabytes)
        )
        lobby = Lobby(menu, limits, room_store)
        lobby.addresses = addresses_of(listener)
        code, tokens = loop.run(lobby.open_host_room(sitting))
        link = _print_links(lobby.addresses, code, tokens, sitting.match.names)
        if tokens:
            _print_note("Each link opens one seat of the saved match, so keep yours to yourself.")
        if is_loopback(listener):
            _print_note("Only this computer can join. For other devices, add --host 0.0.0.0")
        elif not origin:
            _print_note("Your friend must be on the same Wi-Fi or network as this computer.")
            _print_note("If a firewall asks whether to let connections in, allow them.")
        _print_note("Press Ctrl-C to stop.")
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
        app = build_app(lobby, [origin] if origin else [])
        loop.run(make_server(app).serve([listener]))


def _print_links(
    addresses: Sequence[str], code: str, tokens: list[str], names: Sequence[str]
) -> str:
    """Print the room's links, and return the host's own. Only a resumed match has tokens."""
    room_link = f"{addresses[0]}/?room={code}"
    own_link = f"{room_link}#seat={tokens[0]}" if tokens else room_link
    sys.stdout.write(f"Your room: {own_link}\n")
    if len(tokens) > 1:
        sys.stdout.write(f"The link for {names[1]}: {room_link}#seat={tokens[1]}\n")
    for address in addresses[1:]:
        sys.stdout.write(f"If that link does not open, try: {address}/?room={code}\n")
    sys.stdout.flush()
    return own_link


def _default_store(megabytes: float) -> Store | None:
    """Open the store in the data folder. If that fails, warn and go on without a store."""
    path = data_folder() / "rooms.sqlite3"
    for number in count(2):
        try:
            return Store(path, megabytes)
        except UnusableStore as error:
            path = path.with_name(f"rooms-{number}.sqlite3")
            _print_note(f"{error} Using {path.name} beside it instead.")
        except RpslsError as error:
            _print_note(f"{error} They will last only while this server runs.")
            break
    return None


def _print_note(note: str) -> None:
    sys.stderr.write(f"{note}\n")


def make_server(app: object) -> uvicorn.Server:
    # Busy rooms make many short-lived objects and few cycles. By default Python would search them
    # all for cycles every few seconds, which stops every room for a tenth of a second or more.
    gc.set_threshold(50_000, 1, 1)
    config = uvicorn.Config(
        app,  # type: ignore[arg-type]
        ws="websockets-sansio",
        ws_max_size=64 * 1024,
        # Compression would cost each connection more memory than its whole room takes.
        ws_per_message_deflate=False,
        # A player's clock runs until their dead connection is noticed.
        ws_ping_interval=3,
        ws_ping_timeout=5,
        lifespan="off",
        log_level="error",
        server_header=False,
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)
