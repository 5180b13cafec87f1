"""Which gesture beats which, for how many points, and in what words."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from rpsls._engine.errors import NotInstalled
from rpsls.gestures.gesture import Gesture, Lexicon

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

#: The positions of a winner and a loser.
Pair = tuple[int, int]


class Rule(NamedTuple):
    """What a file says about one win, beyond who wins."""

    says: str | None = None
    points: float | None = None


class WinTable:
    """The data behind a Ruleset, which holds it as ``table``."""

    def __init__(
        self, gestures: Sequence[Gesture], beaten: Sequence[int], rules: Mapping[Pair, Rule]
    ) -> None:
        self.gestures = tuple(gestures)
        #: For each gesture, a bit mask of the positions that it beats. Masks keep the table
        #: small, where a cycle of 1,001 gestures has 500,500 wins.
        self.beaten = tuple(beaten)
        self.rules = rules
        self.lexicon = Lexicon(self.gestures)
        gestures_have_points = any(gesture.points != 1 for gesture in gestures)
        rules_have_points = any(rule.points not in (None, 1) for rule in rules.values())
        self.has_points = gestures_have_points or rules_have_points

    def beats(self, first: Gesture, second: Gesture) -> bool:
        return bool(self.beaten[first.position] >> second.position & 1)

    def ties(self, first: Gesture, second: Gesture) -> bool:
        return not (self.beats(first, second) or self.beats(second, first))

    def in_order(self) -> Iterator[tuple[Gesture, Gesture]]:
        """Yield every winner and loser: the file's own rules first, then the rest of a cycle."""
        gestures = self.gestures
        for winner, loser in self.rules:
            yield gestures[winner], gestures[loser]
        for first in gestures:
            for second in gestures:
                pair = (first.position, second.position)
                if self.beats(first, second) and pair not in self.rules:
                    yield first, second

    def as_grids(self) -> tuple[list[str], list[str]]:
        """Return a grid of wins and one of losses. Each has a string of 0s and 1s per gesture."""
        size = len(self.gestures)
        wins = [f"{mask:0{size}b}"[::-1] for mask in self.beaten]
        cells = "".join(wins)
        losses = [cells[column::size] for column in range(size)]
        return wins, losses

    def sentence(self, winner: Gesture, loser: Gesture) -> str:
        rule = self.rules.get((winner.position, loser.position))
        if rule is not None and rule.says:
            return rule.says
        return f"{winner.label} beats {loser}"

    def points(self, winner: Gesture, loser: Gesture) -> float:
        if not self.has_points:
            return 1
        rule = self.rules.get((winner.position, loser.position))
        if rule is not None and rule.points:
            return rule.points
        return winner.points

    def max_points(self) -> float:
        """Return the most points that one round can earn."""
        amounts = [rule.points for rule in self.rules.values() if rule.points]
        overridden = Counter(winner for (winner, _), rule in self.rules.items() if rule.points)
        for gesture in self.gestures:
            # A gesture's own points count only if one of its wins has no points of its own.
            if self.beaten[gesture.position].bit_count() > overridden[gesture.position]:
                amounts.append(gesture.points)
        return max(amounts, default=1)


@lru_cache(maxsize=8)
def payoff_matrix(table: WinTable) -> "NDArray[np.float64]":
    """Return what each row's gesture earns against each column's. A loss is negative."""
    try:
        import numpy as np
    except ImportError:
        raise NotInstalled("payoffs needs numpy. Run: pip install numpy") from None

    size = len(table.gestures)
    packed = b"".join(mask.to_bytes(size // 8 + 1, "little") for mask in table.beaten)
    rows = np.frombuffer(packed, np.uint8).reshape(size, -1)
    beats = np.unpackbits(rows, axis=1, count=size, bitorder="little")
    points = np.array([[float(gesture.points)] for gesture in table.gestures])
    wins: NDArray[np.float64] = np.where(beats, points, 0.0)
    for pair, rule in table.rules.items():
        if rule.points:
            wins[pair] = rule.points
    payoffs = wins - wins.T
    # Every bot of this ruleset shares it.
    payoffs.flags.writeable = False
    return payoffs
