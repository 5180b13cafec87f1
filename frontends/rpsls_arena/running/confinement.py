"""Decides what a confined bot may read."""

from rpsls._engine.errors import RpslsError


class CannotConfine(RpslsError):
    """A folder of bots was not run, because this system cannot confine them."""
