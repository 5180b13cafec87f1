"""Registers the browser frontend, without importing its server."""

from typing import Any

import rpsls

_OPTIONS = (
    rpsls.Option("host", "127.0.0.1", "The address to listen on; 0.0.0.0 lets other devices in."),
    rpsls.Option("port", 8000, "The port to listen on; 0 takes any that is free."),
    rpsls.Option(
        "clock", 0, "The seconds allowed for each move between two people. Off by default."
    ),
    rpsls.Option("no-browser", False, "Print the room's link without opening it."),
    rpsls.Option("origin", "", "The public address, if a proxy hides it: https://example.org"),
    rpsls.Option(
        "store", "", "The SQLite file to keep the rooms in.  [default: in your data folder]"
    ),
)


def _run(sitting: rpsls.Sitting, **options: Any) -> None:
    from rpsls_web.server import serve

    serve(sitting, **options)


@rpsls.hookimpl
def rpsls_frontends() -> list[rpsls.Frontend]:
    return [
        rpsls.Frontend(
            "web", "Opens a room that a friend can join by link.", _run, options=_OPTIONS
        )
    ]
