"""The errors that the rooms raise and log."""

import logging

from starlette.exceptions import HTTPException

from rpsls import RpslsError


class BadSetting(RpslsError, ValueError):
    """An invalid setting. It is a ValueError so that the command reports it as a usage error."""


class Unavailable(HTTPException):
    """A room cannot be opened just now, because the server is full or cannot read its store."""

    def __init__(self, reason: str) -> None:
        super().__init__(503, reason)


class UnusableStore(RpslsError):
    """The file is damaged, is from a newer rpsls, or belongs to another program."""


def log_failure(error: Exception) -> str:
    """Log an unexpected error, and return a message for the players.

    The message leaves out the error's own text, which might reveal a hidden move.
    """
    logging.getLogger("rpsls_web").error("A game failed.", exc_info=error)
    return (
        f"The game or a plugin failed with {type(error).__name__}. "
        "The server's console has the details."
    )
