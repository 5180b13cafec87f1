"""The bot that cannot be beaten in the long run, and never tries to win."""

from collections.abc import Sequence
from functools import lru_cache
from math import isclose

from rpsls import Chance, Gesture, Ruleset
from rpsls_balance.analysis import balance_of, tallies_of


@lru_cache(maxsize=64)
def differs_from_random(rules: Ruleset) -> bool:
    """Whether some gesture gains against a random player. Menus ask, so this solves nothing."""
    if not rules.has_points:
        return any(tally.wins != tally.losses for tally in tallies_of(rules).values())

    def points(gesture: Gesture, others: Sequence[Gesture]) -> float:
        return sum(rules.judge(gesture, other).points for other in others)

    return not all(
        isclose(points(gesture, rules.beats(gesture)), points(gesture, rules.loses_to(gesture)))
        for gesture in rules.gestures
    )


class Nash:
    """Draws every gesture from the ruleset's unbeatable mix, whatever the opponent does."""

    def __init__(self, rules: Ruleset, chance: Chance) -> None:
        self._chance = chance
        self._shares = [float(share) for share in balance_of(rules).mix]

    def choose(self, view: object, moves: Sequence[Gesture]) -> Gesture:
        return self._chance.weighted(moves, self._shares)
