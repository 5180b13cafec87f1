"""A game's rules at a length that people can read."""

from collections.abc import Iterable

from rpsls import Gesture, Ruleset
from rpsls._engine.game import AnyGame
from rpsls._engine.text import listed

#: With more gestures than this, one rule a line or one button a gesture is too much.
MOST_IN_FULL = 15


def is_large(game: AnyGame) -> bool:
    return isinstance(game, Ruleset) and len(game.gestures) > MOST_IN_FULL


def rule_lines(game: AnyGame) -> Iterable[str]:
    """The rules, with one line to each gesture where they are many."""
    if isinstance(game, Ruleset) and is_large(game):
        return (f"{gesture.label} beats {_all(game.beats(gesture))}." for gesture in game.gestures)
    return game.describe()


def strengths(rules: Ruleset, gesture: Gesture) -> list[str]:
    return [
        f"{gesture.label} beats {_all(rules.beats(gesture))}.",
        f"{gesture.label} loses to {_all(rules.loses_to(gesture))}.",
    ]


def _all(gestures: tuple[Gesture, ...]) -> str:
    return listed(gestures, most=len(gestures)) or "nothing"
