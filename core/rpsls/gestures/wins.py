"""Which gesture beats which, for how many points, and in what words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import combinations, compress
from typing import TYPE_CHECKING, NamedTuple

from rpsls._engine.errors import InvalidArgument, NotInstalled
from rpsls._engine.history import Items
from rpsls._engine.source import Source
from rpsls.gestures.gesture import Gesture, Lexicon

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

#: A winner and a loser.
Pair = tuple[Gesture, Gesture]


class Rule(NamedTuple):
    """What a file says about one win, beyond who wins."""

    says: str | None = None
    points: float | None = None


NO_RULE = Rule()


@dataclass(frozen=True, slots=True)
class Verdict:
    """The result of one round, as ``Ruleset.judge`` gives it.

    Attributes:
        winner: 0 if the first gesture wins, 1 if the second does, and None for a tie.
        sentence: The result in words, such as "Rock crushes scissors".
        points: What the winner earns. It is 0 for a tie.
    """

    winner: int | None
    sentence: str
    points: float


@dataclass(frozen=True)
class WinTable:
    """The part of a ``Ruleset`` that judges a round, and knows nothing of matches."""

    #: What the ruleset was read from, with its title, credit, background and warnings.
    source: Source = field(hash=False)
    #: All the gestures, in display order.
    gestures: tuple[Gesture, ...]
    #: By position, ``grid[winner][loser]`` is 1, and every other cell is 0. Bytes keep it small,
    #: where a cycle of 1,001 gestures has 500,500 wins.
    grid: Sequence[bytes] = field(compare=False)
    #: The wins that the file spells out, in its order. Any other comes from its cycle.
    written: Mapping[Pair, Rule] = field(compare=False)

    @property
    def name(self) -> str:
        """The ruleset's short name, such as "rpsls"."""
        return self.source.name

    @cached_property
    def lexicon(self) -> Lexicon:
        """Finds the gestures from what a player types."""
        return Lexicon(self.gestures)

    @cached_property
    def has_points(self) -> bool:
        """Whether any win earns something other than 1."""
        return any(item.points not in (None, 1) for item in self.written.values()) or any(
            gesture.points != 1 for gesture in self.gestures
        )

    @cached_property
    def max_points(self) -> float:
        """The most points that one round can earn."""
        return max((self._points(*win) for win in self.wins()), default=1)

    @property
    def payoffs(self) -> NDArray[np.float64]:
        """A read-only numpy array of what each gesture earns against each other one.

        ``payoffs[a.position, b.position]`` is the points that ``a`` wins from ``b``. It is negative
        where ``a`` loses, and 0 for a tie.

        Raises:
            RpslsError: If numpy is not installed.
        """
        return _payoff_matrix(self)

    def gesture(self, text: str) -> Gesture:
        """Return the gesture that the text means.

        Args:
            text: A name, alias or emoji, or a prefix that fits only one gesture. Letter case,
                accents and surrounding spaces do not matter.

        Raises:
            AmbiguousMove: If the text could mean several gestures.
            IllegalMove: If it means none.
        """
        return self.lexicon.read(text)

    def judge(self, first: str, second: str) -> Verdict:
        """Return the result of one gesture against another.

        Raises:
            IllegalMove: If either gesture is unknown or ambiguous.

        Example:
            >>> rpsls.load("rpsls").judge("rock", "paper")
            Verdict(winner=1, sentence='Paper covers rock', points=1)
        """
        a, b = self.gesture(first), self.gesture(second)
        if self.grid[a.position][b.position]:
            return Verdict(0, self._sentence(a, b), self._points(a, b))
        if self.grid[b.position][a.position]:
            return Verdict(1, self._sentence(b, a), self._points(b, a))
        return Verdict(None, f"{a.label} ties with {b}", 0)

    def beats(self, gesture: str) -> tuple[Gesture, ...]:
        """Return the gestures that this one beats, in display order.

        Raises:
            IllegalMove: If the gesture is unknown or ambiguous.
        """
        return tuple(compress(self.gestures, self.grid[self.gesture(gesture).position]))

    def loses_to(self, gesture: str) -> tuple[Gesture, ...]:
        """Return the gestures that beat this one, in display order.

        Raises:
            IllegalMove: If the gesture is unknown or ambiguous.
        """
        position = self.gesture(gesture).position
        return tuple(compress(self.gestures, (row[position] for row in self.grid)))

    def winners(self, gestures: Iterable[str]) -> Items[int]:
        """Settle one throw among any number of people.

        A person wins if their gesture beats one that was thrown, and loses to none that was.

        Args:
            gestures: One gesture for each person.

        Returns:
            The winners' indexes in ``gestures``. If there are none, everybody throws again.

        Raises:
            IllegalMove: If a gesture is unknown or ambiguous.
            RpslsError: If ``gestures`` is a single string.

        Example:
            >>> rpsls.load("classic").winners(["rock", "scissors", "rock"])
            (0, 2)
        """
        if isinstance(gestures, str):
            raise InvalidArgument(
                'winners takes a list of gestures, as in ["rock", "paper", "rock"].'
            )
        thrown = list(map(self.gesture, gestures))
        different = set(thrown)
        best = {
            gesture
            for gesture in different
            if different.intersection(self.beats(gesture))
            and different.isdisjoint(self.loses_to(gesture))
        }
        return Items(person for person, gesture in enumerate(thrown) if gesture in best)

    def describe(self) -> Iterator[str]:
        """Yield a sentence for every win.

        The file's own rules come first, in its order, and then the other wins of its cycle.
        """
        return (self._sentence(*win) for win in self.wins())

    def wins(self) -> Iterator[Pair]:
        """Yield every winner and loser, in the order of ``describe``."""
        yield from self.written
        for winner in self.gestures:
            for loser in self.beats(winner):
                if (winner, loser) not in self.written:
                    yield winner, loser

    def is_tie(self, a: Gesture, b: Gesture) -> bool:
        """Return whether neither gesture beats the other."""
        return not (self.grid[a.position][b.position] or self.grid[b.position][a.position])

    def ties(self) -> Iterator[tuple[Gesture, Gesture]]:
        """Yield each pair of different gestures that tie."""
        return (pair for pair in combinations(self.gestures, 2) if self.is_tie(*pair))

    def _sentence(self, winner: Gesture, loser: Gesture) -> str:
        return self.written.get((winner, loser), NO_RULE).says or f"{winner.label} beats {loser}"

    def _points(self, winner: Gesture, loser: Gesture) -> float:
        if not self.has_points:
            return 1
        return self.written.get((winner, loser), NO_RULE).points or winner.points


# The matrix is not kept on the ruleset, which must unpickle without numpy.
@lru_cache(maxsize=8)
def _payoff_matrix(table: WinTable) -> NDArray[np.float64]:
    try:
        import numpy as np
    except ImportError:
        raise NotInstalled("payoffs needs numpy. Run: pip install numpy") from None

    beats = [np.frombuffer(row, np.uint8) for row in table.grid]
    points = [[float(gesture.points)] for gesture in table.gestures]
    wins: NDArray[np.float64] = np.multiply(beats, points)
    for (winner, loser), rule in table.written.items():
        if rule.points:
            wins[winner.position, loser.position] = rule.points
    payoffs = wins - wins.T
    # Every bot of this ruleset shares it.
    payoffs.flags.writeable = False
    return payoffs
