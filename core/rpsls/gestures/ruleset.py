"""A gesture game: its ruleset, its state, and how that looks from a seat.

A ruleset makes views, and a view holds its ruleset, so the two share this module.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from rpsls._engine.chance import Chance
from rpsls._engine.game import SEATS, Length, Outcome
from rpsls._engine.history import History, extended
from rpsls._engine.text import figure
from rpsls.gestures.gesture import Gesture
from rpsls.gestures.wins import WinTable

_NUMBER_FIELDS = (
    "seat", "played", "wins", "losses", "ties", "my_points", "their_points", "best_of", "rounds",
)  # fmt: skip


class Rounds(NamedTuple):
    """A gesture game's whole state. Both seats know all of it; Match holds the locked move."""

    length: Length
    played: int
    #: Each seat's gestures. Later states append to the same lists, so read only the first
    #: ``played`` items.
    logs: tuple[list[Gesture], list[Gesture]]
    wins: tuple[int, int]
    points: tuple[float, float]


class Ruleset(WinTable):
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

    def __repr__(self) -> str:
        return f"<Ruleset {self.name}>"

    def __eq__(self, other: object) -> bool:
        # The pictures are not in the source's table, so that no record holds or names them.
        return (
            isinstance(other, Ruleset)
            and (self.source, self.gestures) == (other.source, other.gestures)
            and [*map(vars, self.gestures)] == [*map(vars, other.gestures)]
        )

    __hash__ = WinTable.__hash__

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
        return self.gestures

    def step(self, state: Rounds, moves: Mapping[int, Gesture], chance: Chance) -> Rounds:
        """Return the state after one round, given each seat's gesture."""
        length, played, logs, wins, points = state
        a, b = moves[0], moves[1]
        if self.grid[a.position][b.position]:
            wins = (wins[0] + 1, wins[1])
            points = (points[0] + self._points(a, b), points[1])
        elif self.grid[b.position][a.position]:
            wins = (wins[0], wins[1] + 1)
            points = (points[0], points[1] + self._points(b, a))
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

    def latest(self, count: int) -> Iterator[tuple[Gesture, Gesture]]:
        """Yield this seat's gesture and the opponent's in up to ``count`` rounds, newest first."""
        _, index, logs, _, _ = self._rounds
        mine, theirs = logs[self._seat], logs[1 - self._seat]
        while index and count:
            index -= 1
            count -= 1
            yield mine[index], theirs[index]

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
