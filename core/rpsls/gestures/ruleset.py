"""A gesture game: its ruleset, its state, and how that looks from a seat.

A ruleset makes views, and a view holds its ruleset, so the two share this module.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import compress
from typing import TYPE_CHECKING, Any, NamedTuple

from rpsls._engine.chance import Chance
from rpsls._engine.errors import InvalidArgument
from rpsls._engine.game import SEATS, Length, Outcome
from rpsls._engine.history import History, Items, extended
from rpsls._engine.source import Source
from rpsls._engine.text import figure
from rpsls.gestures.gesture import Gesture
from rpsls.gestures.wins import WinTable, payoff_matrix

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_NUMBER_FIELDS = (
    "seat", "played", "wins", "losses", "ties", "my_points", "their_points", "best_of", "rounds",
)  # fmt: skip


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


class Rounds(NamedTuple):
    """A gesture game's whole state. Both seats know all of it; Match holds the locked move."""

    length: Length
    played: int
    #: Each seat's gestures. Later states append to the same lists, so read only the first
    #: ``played`` items.
    logs: tuple[list[Gesture], list[Gesture]]
    wins: tuple[int, int]
    points: tuple[float, float]


class Ruleset:
    """The rules of a gesture game: its gestures, and which of them beats which.

    Get one from ``rpsls.load``. A ruleset never changes, so any number of matches can share it.
    Wherever a method takes a gesture, it also takes any text that ``gesture`` accepts.

    Example:
        >>> rules = rpsls.load("rpsls")
        >>> rules.judge("rock", "lizard").sentence
        'Rock crushes lizard'
        >>> rules.beats("Spock")
        ('rock', 'scissors')
    """

    def __init__(self, source: Source, table: WinTable) -> None:
        self._source = source
        self.table = table
        # Every round reads these, so they are kept close at hand and their bits are tested inline.
        self._gestures = table.gestures
        self._beaten = table.beaten

    @property
    def source(self) -> Source:
        """What the ruleset was read from, with its title, credit, background and warnings."""
        return self._source

    @property
    def name(self) -> str:
        """The ruleset's short name, such as "rpsls"."""
        return self._source.name

    @property
    def gestures(self) -> tuple[Gesture, ...]:
        """All the gestures, in display order."""
        return self._gestures

    @property
    def has_points(self) -> bool:
        """Whether any win earns something other than 1."""
        return self.table.has_points

    @property
    def payoffs(self) -> NDArray[np.float64]:
        """A read-only numpy array of what each gesture earns against each other one.

        ``payoffs[a.position, b.position]`` is the points that ``a`` wins from ``b``. It is negative
        where ``a`` loses, and 0 for a tie.

        Raises:
            RpslsError: If numpy is not installed.
        """
        return payoff_matrix(self.table)

    def gesture(self, text: str) -> Gesture:
        """Return the gesture that the text means.

        Args:
            text: A name, alias or emoji, or a prefix that fits only one gesture. Letter case,
                accents and surrounding spaces do not matter.

        Raises:
            AmbiguousMove: If the text could mean several gestures.
            IllegalMove: If it means none.
        """
        return self.table.lexicon.read(text)

    def judge(self, first: str, second: str) -> Verdict:
        """Return the result of one gesture against another.

        Raises:
            IllegalMove: If either gesture is unknown or ambiguous.

        Example:
            >>> rpsls.load("rpsls").judge("rock", "paper")
            Verdict(winner=1, sentence='Paper covers rock', points=1)
        """
        a, b = self.gesture(first), self.gesture(second)
        if self._beaten[a.position] >> b.position & 1:
            return Verdict(0, self.table.sentence(a, b), self.table.points(a, b))
        if self._beaten[b.position] >> a.position & 1:
            return Verdict(1, self.table.sentence(b, a), self.table.points(b, a))
        return Verdict(None, f"{a.label} ties with {b}", 0)

    def beats(self, gesture: str) -> tuple[Gesture, ...]:
        """Return the gestures that this one beats, in display order.

        Raises:
            IllegalMove: If the gesture is unknown or ambiguous.
        """
        # In a large ruleset, reading the mask's digits is much faster than testing each bit.
        mask = self._beaten[self.gesture(gesture).position]
        is_beaten = map("1".__eq__, reversed(f"{mask:b}"))
        return tuple(compress(self._gestures, is_beaten))

    def loses_to(self, gesture: str) -> tuple[Gesture, ...]:
        """Return the gestures that beat this one, in display order.

        Raises:
            IllegalMove: If the gesture is unknown or ambiguous.
        """
        position = self.gesture(gesture).position
        return tuple(
            other for other in self._gestures if self._beaten[other.position] >> position & 1
        )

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
        positions = [self.gesture(text).position for text in gestures]
        thrown_mask = beaten_mask = 0
        for position in set(positions):
            thrown_mask |= 1 << position
            beaten_mask |= self._beaten[position]
        return Items(
            person
            for person, position in enumerate(positions)
            if self._beaten[position] & thrown_mask and not beaten_mask >> position & 1
        )

    def describe(self) -> Iterator[str]:
        """Yield a sentence for every win.

        The file's own rules come first, in its order, and then the other wins of its cycle.
        """
        return (self.table.sentence(winner, loser) for winner, loser in self.table.in_order())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Ruleset):
            return NotImplemented
        return self is other or self._source == other._source

    def __hash__(self) -> int:
        return hash(self._gestures)

    def __repr__(self) -> str:
        return f"<Ruleset {self.name}>"

    # The rest is the Game protocol. Match calls these methods, so most programs never need to.

    def start(self, chance: Chance) -> Rounds:
        """Return the first state of an open-ended match. ``chance`` is not used."""
        return self.start_rounds(chance, Length())

    def start_rounds(self, chance: Chance, length: Length) -> Rounds:
        """Return the first state of a match of this length. ``chance`` is not used."""
        return Rounds(length, played=0, logs=([], []), wins=(0, 0), points=(0, 0))

    def to_move(self, state: Rounds) -> tuple[int, ...]:
        """Return both seats, since they choose at once, or none if the match is over."""
        return () if state.length.is_over(state.played, state.wins) else SEATS

    def view(self, state: Rounds, seat: int | None) -> GestureView:
        """Return the match as the seat sees it. A watcher (None) sees it from seat 0's side."""
        return GestureView(self, state, seat or 0)

    def moves(self, state: Rounds, seat: int) -> tuple[Gesture, ...]:
        """Return the seat's legal moves, which are always all the gestures."""
        return self._gestures

    def step(self, state: Rounds, moves: Mapping[int, Gesture], chance: Chance) -> Rounds:
        """Return the state after one round, given each seat's gesture."""
        length, played, logs, wins, points = state
        a, b = moves[0], moves[1]
        if self._beaten[a.position] >> b.position & 1:
            wins = (wins[0] + 1, wins[1])
            points = (points[0] + self.table.points(a, b), points[1])
        elif self._beaten[b.position] >> a.position & 1:
            wins = (wins[0], wins[1] + 1)
            points = (points[0], points[1] + self.table.points(b, a))
        logs = extended(logs[0], played, a), extended(logs[1], played, b)
        return Rounds(length, played + 1, logs, wins, points)

    def outcome(self, state: Rounds) -> Outcome | None:
        """Return how the match ended, or None if it is not over.

        Wins decide a best of N, and points decide a match with a fixed number of rounds.
        """
        if self.to_move(state):
            return None
        first, second = state.wins if state.length.best_of else state.points
        # Compare to 12 digits, so that 0.1 + 0.2 ties with 0.3.
        if f"{first:.12g}" == f"{second:.12g}":
            return Outcome(None, state.points)
        return Outcome(0 if first > second else 1, state.points)

    def points_so_far(self, state: Rounds) -> tuple[float, float]:
        """Return the points that each seat has won."""
        return state.points

    def read_move(self, view: GestureView, text: str) -> Gesture:
        """Return the gesture that the text means, as ``gesture`` does.

        Raises:
            IllegalMove: If the gesture is unknown or ambiguous.
        """
        return self.gesture(text)


class GestureView:
    """A gesture match as one seat sees it: the finished rounds and the score.

    Get one from ``Match.view``. A bot is given one for each move. It never changes, and it never
    holds a gesture from the round that is being played. A watcher's view is from seat 0's side.
    ``str(view)`` gives the last round and the score in words.

    Example:
        >>> match = rpsls.Match(rpsls.load("rpsls"))
        >>> match.submit(0, "rock")
        >>> match.submit(1, "paper")
        >>> view = match.view(1)
        >>> view.theirs[-1], view.wins
        ('rock', 1)
    """

    __slots__ = ("_rounds", "_ruleset", "_seat")

    def __init__(self, ruleset: Ruleset, rounds: Rounds, seat: int) -> None:
        self._ruleset = ruleset
        self._rounds = rounds
        self._seat = seat

    @property
    def ruleset(self) -> Ruleset:
        """The rules that the match is played by."""
        return self._ruleset

    @property
    def seat(self) -> int:
        """The seat whose view this is: 0 or 1."""
        return self._seat

    @property
    def mine(self) -> History[Gesture]:
        """This seat's past gestures, oldest first, as a read-only sequence."""
        return History(self._rounds.logs[self._seat], self._rounds.played)

    @property
    def theirs(self) -> History[Gesture]:
        """The opponent's past gestures, oldest first, as a read-only sequence."""
        return History(self._rounds.logs[1 - self._seat], self._rounds.played)

    @property
    def played(self) -> int:
        """The number of finished rounds, ties included."""
        return self._rounds.played

    @property
    def wins(self) -> int:
        """The number of rounds that this seat has won."""
        return self._rounds.wins[self._seat]

    @property
    def losses(self) -> int:
        """The number of rounds that this seat has lost."""
        return self._rounds.wins[1 - self._seat]

    @property
    def ties(self) -> int:
        """The number of rounds that were tied."""
        return self._rounds.played - sum(self._rounds.wins)

    @property
    def my_points(self) -> float:
        """The points that this seat has won."""
        return self._rounds.points[self._seat]

    @property
    def their_points(self) -> float:
        """The points that the opponent has won."""
        return self._rounds.points[1 - self._seat]

    @property
    def best_of(self) -> int | None:
        """The N of a best of N, or None for any other match."""
        return self._rounds.length.best_of

    @property
    def rounds(self) -> int | None:
        """The length of a match with a fixed number of rounds, or None for any other match."""
        return self._rounds.length.rounds

    def since(self, start: int) -> list[tuple[Gesture, Gesture]]:
        """Return this seat's gesture and the opponent's in each round from index ``start``."""
        logs = self._rounds.logs
        mine, theirs = logs[self._seat], logs[1 - self._seat]
        return [(mine[index], theirs[index]) for index in range(start, self._rounds.played)]

    def to_dict(self) -> dict[str, Any]:
        """Return the view as plain data, ready for JSON. The ruleset is given by its name."""
        return {
            "ruleset": self._ruleset.name,
            "mine": list(map(str, self.mine)),
            "theirs": list(map(str, self.theirs)),
            **{key: getattr(self, key) for key in _NUMBER_FIELDS},
        }

    def _key(self) -> tuple[object, ...]:
        return self._ruleset, self._seat, self._rounds.length, self.mine, self.theirs

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, GestureView):
            return NotImplemented
        return self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        return (
            f"GestureView(ruleset={self._ruleset!r}, seat={self._seat}, best_of={self.best_of}, "
            f"rounds={self.rounds}, mine={self.mine!r}, theirs={self.theirs!r})"
        )

    def __str__(self) -> str:
        score = f"Won {self.wins}, lost {self.losses}, tied {self.ties}."
        if self._ruleset.has_points:
            score += f" Points: {figure(self.my_points)} to {figure(self.their_points)}."
        if not self.played:
            return score
        mine, theirs = self.mine[-1], self.theirs[-1]
        verdict = self._ruleset.judge(mine, theirs)
        return f"{mine.label} against {theirs}. {verdict.sentence}\n{score}"
