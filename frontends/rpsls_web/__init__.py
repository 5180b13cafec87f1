"""The browser frontend: rooms in which people play through a link.

``create_app`` and ``Limits`` are public. Everything else in this package is private.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from rpsls import Catalogue
from rpsls_web.limits import Limits

if TYPE_CHECKING:
    from starlette.applications import Starlette

__all__ = ["Limits", "create_app"]


def create_app(
    *,
    games: Iterable[str] | None = None,
    origins: Iterable[str] = (),
    limits: Limits | None = None,
    catalogue: Catalogue | None = None,
    store: str | os.PathLike[str] | None = None,
    clock: int = 0,
) -> Starlette:
    """Make an ASGI app that serves browser rooms, to run alone or to mount in another app.

    Run the app in a single process, because each room lives in that process's memory.

    Args:
        games: The names or paths of the games to offer. A new room starts with the first. By
            default every game in the catalogue is offered.
        origins: Public addresses, such as "https://example.org", whose pages may use the app. They
            are needed only behind a proxy that passes on neither Host nor X-Forwarded-Host.
        limits: The limits on rooms, watchers and messages. The default is ``Limits()``.
        catalogue: Where to find games and bots. The default is ``Catalogue()``.
        store: An SQLite file in which to keep the rooms, so that they survive a restart. It is
            created if necessary. By default the rooms are kept only in memory.
        clock: The seconds allowed for each move between two people in a new room, up to 86,400.
            The default, 0, means no limit.

    Returns:
        A Starlette application.

    Raises:
        RpslsError: If a game cannot be loaded, ``games`` is empty, ``clock`` is out of range, or
            the store cannot be opened. A file that is damaged, is from a newer rpsls or belongs
            to another program is refused, and left as it is.

    Example:
        >>> app = create_app(games=["rpsls", "classic"], limits=Limits(rooms=50))
    """
    # rpsls imports this package at every start, so the server's modules are imported on first use.
    from rpsls_web.app import build_app
    from rpsls_web.lobby import Lobby
    from rpsls_web.menu import Menu
    from rpsls_web.store import Store

    catalogue = catalogue or Catalogue()
    loaded = catalogue.games() if games is None else [catalogue.load(game) for game in games]
    menu = Menu(catalogue, loaded, clock=clock)
    limits = limits or Limits()
    room_store = None if store is None else Store(Path(store).expanduser(), limits.store_megabytes)
    return build_app(Lobby(menu, limits, room_store), origins)
