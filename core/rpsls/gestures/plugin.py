"""Registers the gesture family."""

from rpsls._hooks import Family, hookimpl
from rpsls.gestures.reader import KEYS, read_ruleset


@hookimpl
def rpsls_games() -> list[Family]:
    return [Family("gestures", read_ruleset, KEYS)]
